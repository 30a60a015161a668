"""The N best sites of a scan, kept in memory that follows N."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers
from sixmascan.packed import Packed
from sixmascan.results import Pieces, Sites

CALLS_IN_A_BATCH = 1 << 14


class Candidates(NamedTuple):
    """Sites in genome order. The last axis of each array has an item for each."""

    record: Integers
    start: Integers
    bits: Packed
    millionths: NDArray[np.int32]


class TopSink:
    """Of sites with equal scores, the earlier in the genome is the better."""

    def __init__(self, count: int) -> None:
        self._wanted = count
        none = np.empty(0, np.int64)
        self._parts = [Candidates(none, none, np.empty((2, 0), np.uint64), np.empty(0, np.int32))]
        self._held = 0
        # A later site must score at least this to be among the best. It rises as the scan goes.
        self.lowest_useful_score = 0

    def prepare(self, sites: Sites) -> Candidates:
        best = sites.take(_best(sites.millionths, self._wanted))
        return Candidates(best.record, best.start, best.bits, best.millionths)

    def add(self, candidates: Candidates) -> None:
        if len(candidates.start):
            self._parts.append(candidates)
            self._held += len(candidates.start)
        # Choosing takes time that follows N, so it waits until an eighth as many again have come.
        if self._held >= self._wanted + self._wanted // 8 and len(self._parts) > 1:
            self.lowest_useful_score = int(self.best().millionths.min()) + 1

    def best(self) -> Candidates:
        joined = Candidates._make(
            np.concatenate(x, axis=-1) for x in zip(*self._parts, strict=True)
        )
        self._parts.clear()
        rows = _best(joined.millionths, self._wanted)
        best = Candidates._make(column.take(rows, axis=-1) for column in joined)
        self._parts, self._held = [best], len(rows)
        return best

    def calls(self, names: list[str], cut: int) -> Iterator[Sites]:
        """The best sites as batches in genome order, with a piece of one base for each."""
        best = self.best()
        for first in range(0, len(best.start), CALLS_IN_A_BATCH):
            part = Candidates._make(x[..., first : first + CALLS_IN_A_BATCH].copy() for x in best)
            at = np.arange(len(part.start))
            part_names = [names[record] for record in part.record.tolist()]
            pieces = Pieces(part_names, part.record, part.start, part.start + 1, at)
            yield Sites(pieces, at.astype(np.int32), part.bits, part.millionths, cut)


def _best(scores: NDArray[np.int32], count: int) -> NDArray[np.intp]:
    """The ascending indexes of so many of the highest scores. Among ties, the first are taken."""
    if len(scores) <= count:
        return np.arange(len(scores))
    lowest = np.partition(scores, -count)[-count]
    chosen = scores > lowest
    chosen[np.flatnonzero(scores == lowest)[: count - np.count_nonzero(chosen)]] = True
    return np.flatnonzero(chosen)
