"""Counting a batch's scored adenines and calls between coordinates, and in equal bins.

Sites are in order, so a count is the difference of two searches: the work follows the number of
bins or regions, not of sites.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from sixmascan.arrays import ranges
from sixmascan.findings import Bins, Counts
from sixmascan.results import PAST_ANY_END, Sites

NO_BINS = Bins(*np.empty((4, 0), np.int64))
BINS_AT_ONCE = 1 << 16  # bounds memory where bins are small


def count_between(sites: Sites, piece: Counts, start: Counts, end: Counts) -> tuple[Counts, Counts]:
    """The scored adenines and the calls of each given piece, between these coordinates."""
    pieces = sites.pieces
    edges = np.clip([start, end], pieces.start[piece], pieces.end[piece])
    # In the centres' own type, or the search would first convert all of them.
    places = (edges + (pieces.at - pieces.start)[piece]).astype(np.int32)
    scored = np.searchsorted(sites.scored, places)
    calls = np.searchsorted(sites.centres[sites.call], places)
    return scored[1] - scored[0], calls[1] - calls[0]


def count_bins(sites: Sites, size: int) -> Iterator[Bins]:
    """In consecutive parts. A bin occurs once for each piece that has a site or a call in it."""
    pieces, size = sites.pieces, min(size, PAST_ANY_END)
    owners, numbers = ranges(pieces.start // size, (pieces.end - 1) // size + 1)
    for first in range(0, len(numbers), BINS_AT_ONCE):
        part = slice(first, first + BINS_AT_ONCE)
        piece, start = owners[part], numbers[part] * size
        scored, calls = count_between(sites, piece, start, start + size)
        used = scored + calls > 0
        yield Bins(*(column[used] for column in (pieces.record[piece], start, scored, calls)))


def join_bins(parts: Iterable[Bins], size: int) -> Bins:
    """Add up consecutive parts into bins of this size, which is a multiple of theirs."""
    record, start, scored, calls = map(np.concatenate, zip(NO_BINS, *parts, strict=True))
    start -= start % min(size, PAST_ANY_END)
    firsts = np.flatnonzero(np.diff(record, prepend=-1) | np.diff(start, prepend=-1))
    sums = (np.add.reduceat(column, firsts) for column in (scored, calls))
    return Bins(record[firsts], start[firsts], *sums)
