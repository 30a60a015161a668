"""The sink that keeps some of a genome's windows, for training."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.packed import NO_WINDOWS, Packed, on_own_strand
from sixmascan.results import Sites


class Sample(NamedTuple):
    windows: Packed  # each with A at its centre
    tags: NDArray[np.int8]  # a number for each, which the chooser gave it

    @property
    def size(self) -> int:
        return len(self.tags)

    def take(self, rows: NDArray[np.bool_]) -> "Sample":
        return Sample(self.windows.compress(rows, axis=1), self.tags[rows])

    @staticmethod
    def joined(parts: Sequence["Sample"]) -> "Sample":
        return Sample(*map(np.hstack, zip(NO_SAMPLE, *parts, strict=True)))


NO_SAMPLE = Sample(NO_WINDOWS, np.empty(0, np.int8))

# For a batch: a tag for each site and, for each sample, the sites that belong in it.
Chooser = Callable[[Sites], tuple[NDArray[np.int8], Sequence[NDArray[np.bool_]]]]


class SampleSink:
    """Draws several samples in one pass. Each is a list of parts, in genome order."""

    def __init__(self, choose: Chooser, samples: int) -> None:
        self._choose = choose
        self.samples: list[list[Sample]] = [[] for _ in range(samples)]

    def prepare(self, sites: Sites) -> list[Sample]:
        tags, choices = self._choose(sites)
        return [
            Sample(on_own_strand(sites.bits.compress(chosen, axis=1)), tags[chosen])
            for chosen in choices
        ]

    def add(self, batch: list[Sample]) -> None:
        for parts, part in zip(self.samples, batch, strict=True):
            if part.size:
                parts.append(part)
