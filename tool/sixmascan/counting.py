"""Counting sites in stretches of a genome, in time that follows the number of stretches.

The sequences are laid end to end on one line, so that one search serves all of them. A *place* is
a position on that line. *Edges* are ascending places that cut the line into *segments*: segment i
reaches from edge i to edge i + 1.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers, ranges
from sixmascan.results import PAST_ANY_END, Pieces, genome_places

ROOM = 2 * PAST_ANY_END  # for each sequence, as in `genome_places`
MOST_BINS = 100_000  # besides each sequence's first
_END_OF_LINE = 1 << 62

Centres = NDArray[np.int32]  # ascending, as in `Sites`


def edges_at(places: Iterable[Integers]) -> Integers:
    """Each of these places once, and both ends of the line."""
    return distinct(np.concatenate([np.array([0, _END_OF_LINE]), *places]))


def distinct(numbers: Integers) -> Integers:
    """As `np.unique`, which takes several times as long for millions of numbers."""
    ascending = np.sort(numbers)
    is_new = np.ones(len(ascending), bool)
    np.not_equal(ascending[1:], ascending[:-1], out=is_new[1:])
    return ascending[is_new]


def count_between(
    pieces: Pieces, piece: Integers, start: Integers, end: Integers, sets: Sequence[Centres]
) -> Integers:
    """How many sites of each set lie on each `piece` between these coordinates: [set, stretch].

    Sites are in order, so a count is the difference of two searches, however many there are.
    """
    bounds = np.clip([start, end], pieces.start[piece], pieces.end[piece])
    # In the centres' own type, or each search would first convert all of them.
    bounds = (bounds + (pieces.at - pieces.start)[piece]).astype(np.int32)
    return np.array([np.diff(np.searchsorted(x, bounds), axis=0)[0] for x in sets], np.int64)


class SegmentCounts:
    """Counts several sets of sites in each segment, so that overlapping spans cost nothing."""

    def __init__(self, edges: Integers, sets: int) -> None:
        self._edges = edges
        self.counts = np.zeros((sets, len(edges) - 1), np.int64)

    def count(
        self, pieces: Pieces, origins: Integers, sets: Sequence[Centres]
    ) -> tuple[Integers, Integers]:
        """What to `add` for a chunk. `origins` are the places where its pieces' sequences start."""
        edges = self._edges
        piece, segment = ranges(
            np.searchsorted(edges, origins + pieces.start, "right") - 1,
            np.searchsorted(edges, origins + pieces.end),
        )
        start, end = edges[segment] - origins[piece], edges[segment + 1] - origins[piece]
        return segment, count_between(pieces, piece, start, end, sets)

    def add(self, segment: Integers, found: Integers) -> None:
        for counts, more in zip(self.counts, found, strict=True):
            np.add.at(counts, segment, more)

    def in_spans(self, start: Integers, end: Integers, group: Integers, groups: int) -> Integers:
        """The totals for groups of spans that begin and end at edges, as [set, group]."""
        first, past = np.searchsorted(self._edges, start), np.searchsorted(self._edges, end)
        totals = np.zeros((len(self.counts), groups), np.int64)
        for total, counts in zip(totals, self.counts, strict=True):
            before = np.concatenate([[0], np.cumsum(counts)])
            np.add.at(total, group, before[past] - before[first])
        return totals


class Density(NamedTuple):
    """The bins that hold a site, in genome order."""

    bin_size: int
    record: Integers  # the sequence's number in the genome
    start: Integers
    counts: Integers  # [set, bin]


class GrowingBins:
    """Counts sets of sites in bins that grow tenfold whenever there are too many.

    That bounds its memory, though the genome's size is unknown until its end.
    """

    def __init__(self, sets: int) -> None:
        self._size, self._unjoined = 1, 0
        self._places, self._counts = [np.empty(0, np.int64)], [np.empty((sets, 0), np.int64)]

    def add(self, pieces: Pieces, sets: Sequence[Centres]) -> None:
        # Skips the sizes that `_join` is sure to refuse, since this chunk alone has too many bins.
        while len(sets[0]) // self._size - len(pieces.names) > MOST_BINS:
            self._size *= 10
        size = self._size
        piece, number = ranges(pieces.start // size, (pieces.end - 1) // size + 1)
        counts = count_between(pieces, piece, number * size, (number + 1) * size, sets)
        used = counts.any(axis=0)
        self._places.append(genome_places(pieces.record[piece], number * size)[used])
        self._counts.append(counts[:, used])
        self._unjoined += len(self._places[-1])
        if self._unjoined > MOST_BINS:
            self._join()

    def density(self) -> Density:
        self._join()
        record, start = np.divmod(self._places[0], ROOM)
        return Density(self._size, record, start, self._counts[0])

    def _join(self) -> None:
        places, counts = np.concatenate(self._places), np.hstack(self._counts)
        while True:
            places, counts = summed(places - places % ROOM % self._size, counts)
            if np.count_nonzero(np.diff(places // ROOM) == 0) <= MOST_BINS:
                break
            self._size *= 10
        self._places, self._counts, self._unjoined = [places], [counts], 0


def summed(keys: Integers, counts: Integers) -> tuple[Integers, Integers]:
    """The distinct keys in order, and for each the sum of its columns of `counts`."""
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return keys[order[firsts]], np.add.reduceat(counts[:, order], firsts, axis=1)
