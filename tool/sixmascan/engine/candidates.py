"""The sites that are being scored."""

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.bits import set_bits
from sixmascan.engine.sites import BaseBits, Search
from sixmascan.jit.cpu import LARGEST_BATCH
from sixmascan.packed import Packed
from sixmascan.terms import FLANK

PACKED_STRIDE = 64  # packed windows are read as a run of bases, with a window at every 64th


class Candidates:
    """Each site has a centre among `bits`, and a total, which stages change in place.

    Where the sites were chosen from other candidates, `origins` has each one's index among those.
    """

    def __init__(self, bits: BaseBits, count: int) -> None:
        """Room for so many, and for the rest of the last batch. Nothing is written yet."""
        # Taken as three blocks, this memory would go back to the system after every chunk, and
        # getting fresh pages costs more than a small model's trees do.
        self._room = np.empty((3, count + LARGEST_BATCH), np.int32)
        self.bits = bits
        self.keep_first(count)

    def keep_first(self, count: int) -> None:
        self.centres: NDArray[np.int32] = self._room[0, :count]
        self.totals: NDArray[np.float32] = self._room[1, :count].view(np.float32)
        self.origins: NDArray[np.int32] = self._room[2, :count]

    def __len__(self) -> int:
        return len(self.centres)

    @classmethod
    def from_search(cls, search: Search) -> "Candidates":
        sites = cls(search.bits, search.count)
        search.list_centres(sites._room[0])
        sites.totals.fill(0)
        return sites

    @classmethod
    def from_packed(cls, windows: Packed) -> "Candidates":
        sites = cls(np.ascontiguousarray(windows), windows.shape[1])
        sites.centres[:] = np.arange(FLANK, PACKED_STRIDE * len(sites), PACKED_STRIDE)
        sites.totals.fill(0)
        return sites

    def reaching(self, least: float) -> "Candidates":
        """Those whose total is at least so much."""
        reached = self.totals >= np.float32(least)
        chosen = Candidates(self.bits, int(np.count_nonzero(reached)))
        origins = set_bits(np.packbits(reached, bitorder="little"), chosen._room[2]).astype(np.intp)
        chosen.centres[:], chosen.totals[:] = self.centres[origins], self.totals[origins]
        return chosen

    def take_totals_from(self, chosen: "Candidates") -> None:
        self.totals[chosen.origins.astype(np.intp)] = chosen.totals
