"""The sites that are being scored, and the choice of those that go through a stage."""

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.bits import SPARE, set_bits
from sixmascan.engine.sites import BaseBits, Search
from sixmascan.packed import Packed
from sixmascan.terms import FLANK

PACKED_STRIDE = 64  # packed windows are read as a run of bases, with a window at every 64th

Indexes = NDArray[np.int32]


class Candidates:
    """Each site's centre among `bits`, and its total, which stages change in place."""

    def __init__(self, bits: BaseBits, count: int) -> None:
        """Room for so many, with their centres and totals still to be written."""
        # Taken as three blocks, this memory would go back to the system after every chunk, and
        # getting fresh pages costs more than a small model's trees do.
        self._centres, totals, self._chosen = np.empty((3, count + SPARE), np.int32)
        self.bits = bits
        self.centres: NDArray[np.int32] = self._centres[:count]
        self.totals: NDArray[np.float32] = totals[:count].view(np.float32)

    @classmethod
    def from_search(cls, search: Search) -> "Candidates":
        sites = cls(search.bits, search.count)
        search.list_centres(sites._centres)
        sites.totals.fill(0)
        return sites

    @classmethod
    def from_packed(cls, windows: Packed) -> "Candidates":
        sites = cls(np.ascontiguousarray(windows), windows.shape[1])
        sites.centres[:] = np.arange(FLANK, PACKED_STRIDE * windows.shape[1], PACKED_STRIDE)
        sites.totals.fill(0)
        return sites

    def keep_first(self, count: int) -> None:
        self.centres, self.totals = self.centres[:count], self.totals[:count]

    def everyone(self) -> Indexes:
        return np.arange(len(self.centres), dtype=np.int32)

    def reaching(self, least: float) -> Indexes:
        """Those whose total is at least so much."""
        reached = np.packbits(self.totals >= np.float32(least), bitorder="little")
        return set_bits(reached, self._chosen)
