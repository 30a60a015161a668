"""A Bloom filter of the sites that a model was trained on.

It never misses a window that it holds, and takes about one in 2,000 of the others for its own.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.model.checks import check_array, require
from sixmascan.packed import Packed, fingerprints

_BYTES_A_SITE = 2
_BITS_SET_BY_A_SITE = 8  # part of the file format, as `fingerprints` is


@dataclass(frozen=True, eq=False)
class Sketch:
    bits: NDArray[np.uint8]

    def __post_init__(self) -> None:
        check_array(self.bits, np.uint8, (None,), "the training sites")
        require(len(self.bits), "the training sites are missing")

    @classmethod
    def of(cls, sites: Packed) -> Sketch:
        size = _BYTES_A_SITE * max(sites.shape[1], 512)
        is_set = np.zeros(8 * size, bool)
        for places in _places(sites, len(is_set)):
            is_set[places] = True
        return cls(np.packbits(is_set, bitorder="little"))

    def holds(self, windows: Packed) -> NDArray[np.bool_]:
        """Which of these windows was the model trained on, as sites?"""
        is_set = np.unpackbits(self.bits, bitorder="little").view(bool)
        return np.logical_and.reduce([is_set[places] for places in _places(windows, len(is_set))])


def _places(windows: Packed, size: int) -> Iterator[NDArray[np.uint64]]:
    start, stride = np.divmod(fingerprints(windows), np.uint64(1 << 32))
    for number in range(_BITS_SET_BY_A_SITE):
        yield (start + np.uint64(number) * stride) % np.uint64(size)
