"""Which genes' spans hold a place, in memory that does not grow with how much they overlap."""

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers, ranges
from sixmascan.genes.structure import Spans


class Cover:
    def __init__(self, spans: Spans) -> None:
        self.spans = spans.where(np.argsort(spans.start))
        self._reach = np.maximum.accumulate(self.spans.end)  # of each span and those before it

    def holds(self, places: Integers) -> NDArray[np.bool_]:
        first, past = self._near(places)
        return first < past

    def owners(self, places: Integers) -> tuple[Integers, Integers]:
        """Pairs of an index into `places`, which ascend, and the owner of a span that holds it."""
        first, past = self._near(places)
        first[1:] = np.maximum(first[1:], past[:-1])  # so that each span is taken once
        owner, start, end = self.spans.where(ranges(first, past)[1])
        span, place = ranges(np.searchsorted(places, start), np.searchsorted(places, end))
        return place, owner[span]

    def _near(self, places: Integers) -> tuple[Integers, Integers]:
        """For each place, a range of spans outside of which none holds it."""
        first = np.searchsorted(self._reach, places, "right")
        return first, np.searchsorted(self.spans.start, places, "right")
