"""Counting a scan's scored adenines and calls, in bins and in regions.

Sites are in order, so a count is the difference of two searches: the work follows the number of
bins or regions, not of sites.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from sixmascan.arrays import ranges
from sixmascan.findings import Bins, Counts, RegionCounts
from sixmascan.formats.readers.regions import Regions
from sixmascan.results import Sites
from sixmascan.scanning.regions import TO_THE_END, Line

NO_BINS = Bins(*np.empty((4, 0), np.int64))
BINS_AT_ONCE = 1 << 16  # bounds memory where bins are small


def count_bins(sites: Sites, size: int) -> Iterator[Bins]:
    """In consecutive parts. A bin occurs once for each piece of the batch that has a site in it."""
    pieces, size = sites.pieces, min(size, TO_THE_END)
    owners, numbers = ranges(pieces.start // size, (pieces.end - 1) // size + 1)
    for first in range(0, len(numbers), BINS_AT_ONCE):
        part = slice(first, first + BINS_AT_ONCE)
        piece, start = owners[part], numbers[part] * size
        scored, calls = _count(sites, piece, start, start + size)
        yield Bins(*(x[scored > 0] for x in (pieces.record[piece], start, scored, calls)))


def join_bins(parts: Iterable[Bins], size: int) -> Bins:
    """Add up consecutive parts into bins of this size, which is a multiple of theirs."""
    record, start, scored, calls = map(np.concatenate, zip(NO_BINS, *parts, strict=True))
    start -= start % min(size, TO_THE_END)
    firsts = np.flatnonzero(np.diff(record, prepend=-1) | np.diff(start, prepend=-1))
    sums = (np.add.reduceat(column, firsts) for column in (scored, calls))
    return Bins(record[firsts], start[firsts], *sums)


class BinTally:
    """Gives each bin once, as soon as it is whole."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.last = NO_BINS  # the next batch may add to it

    def add(self, sites: Sites) -> Iterator[Bins]:
        for part in count_bins(sites, self._size):
            bins = join_bins([self.last, part], self._size)
            self.last = Bins(*(column[-1:] for column in bins))
            yield Bins(*(column[:-1] for column in bins))


class RegionTally:
    """Counts between neighbouring edges of regions, so that overlaps cost nothing."""

    def __init__(self, regions: Regions) -> None:
        self._line = Line(regions)
        self._edges = np.unique(np.concatenate([self._line.start, self._line.end]))
        # The scored adenines and the calls between each edge and the one before it.
        self._counts = np.zeros((2, len(self._edges)), np.int64)

    def add(self, sites: Sites) -> None:
        pieces, edges = sites.pieces, self._edges
        origins = self._line.origins(pieces.names)
        piece, edge = ranges(
            np.searchsorted(edges, origins + pieces.start, "right"),
            np.searchsorted(edges, origins + pieces.end) + 1,
        )
        found = _count(sites, piece, edges[edge - 1] - origins[piece], edges[edge] - origins[piece])
        for counts, more in zip(self._counts, found, strict=True):
            np.add.at(counts, edge, more)

    def counts(self, regions: Regions) -> RegionCounts:
        """`regions` is the finished scan's, which knows where each sequence ends."""
        before = np.cumsum(self._counts, axis=1)
        start, end = (np.searchsorted(self._edges, x) for x in (self._line.start, self._line.end))
        scored, calls = before[:, end] - before[:, start]
        return RegionCounts(regions.chrom, regions.start, regions.end, regions.name, scored, calls)


def _count(sites: Sites, piece: Counts, start: Counts, end: Counts) -> Iterator[Counts]:
    """The scored adenines, then the calls, of each piece between these coordinates."""
    pieces = sites.pieces
    edges = np.clip([start, end], pieces.start[piece], pieces.end[piece])
    # In the centres' own type, or the search would first convert all of them.
    places = (edges + (pieces.at - pieces.start)[piece]).astype(np.int32)
    for centres in (sites.scored, sites.centres[sites.call]):
        low, high = np.searchsorted(centres, places)
        yield high - low
