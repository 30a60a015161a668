"""Regions in sorted order, for finding those that touch a chunk. There may be millions."""

from collections.abc import Iterator

import numpy as np

from sixmascan.arrays import Integers, ranges
from sixmascan.formats.readers.regions import RegionTable
from sixmascan.results import PAST_ANY_END, Pieces, genome_places

REGIONS_AT_ONCE = 1 << 17


class Selection:
    """The union of some regions, each made wider by `margin` on both sides.

    The sequences that they name lie end to end on one axis, so that one search serves them all.
    `starts` and `ends` are places on that axis. Each is sorted by itself, which changes neither
    the union nor the number of regions that cover any base.
    """

    def __init__(self, regions: RegionTable, margin: int = 0) -> None:
        self._numbers = {name: i for i, name in enumerate(regions.names)}
        self.starts, self.ends = spans = np.empty((2, len(regions)), np.int64)
        for rows, start, end in places_in_blocks(regions):
            spans[:, rows] = start - margin, end + margin
        spans.sort()
        # The union is stretches with gaps between them. Each begins with one of these regions.
        begins = np.concatenate([[True], self.starts[1:] > self.ends[:-1], [True]])
        self._firsts = np.arange(len(begins), dtype=np.int32)[begins]

    def __len__(self) -> int:
        """The number of stretches."""
        return len(self._firsts) - 1

    def origins(self, pieces: Pieces) -> Integers:
        """Where each piece's sequence starts. Those that no region names lie before all others."""
        firsts = np.flatnonzero(np.diff(pieces.record, prepend=-1))
        numbers = [self._numbers.get(pieces.names[i], -1) for i in firsts.tolist()]
        origins = genome_places(np.array(numbers, np.int64), 0)
        return np.repeat(origins, np.diff(firsts, append=len(pieces.record)))

    def within(self, pieces: Pieces) -> Pieces:
        """The parts of the pieces that are selected."""
        origins, firsts = self.origins(pieces), self._firsts
        ended = np.searchsorted(self.ends, origins + pieces.start, "right").astype(np.int32)
        begun = np.searchsorted(self.starts, origins + pieces.end).astype(np.int32)
        piece, stretch = ranges(
            np.searchsorted(firsts, ended, "right") - 1, np.searchsorted(firsts, begun)
        )
        whole, origins = pieces.take(piece), origins[piece]
        start = np.maximum(self.starts[firsts[stretch]] - origins, whole.start)
        end = np.minimum(self.ends[firsts[stretch + 1] - 1] - origins, whole.end)
        return whole._replace(start=start, end=end, at=whole.at + start - whole.start)


def places_in_blocks(regions: RegionTable) -> Iterator[tuple[slice, Integers, Integers]]:
    """Some rows at a time, with the places of their starts and of their ends."""
    for first in range(0, len(regions), REGIONS_AT_ONCE):
        rows = slice(first, first + REGIONS_AT_ONCE)
        start, end = (
            genome_places(regions.chrom[rows], column[rows].clip(max=PAST_ANY_END))
            for column in (regions.start, regions.end)
        )
        yield rows, start, end
