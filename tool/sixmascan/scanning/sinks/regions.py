"""The scored adenines and the calls in each region."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers, ranges
from sixmascan.counting import count_between
from sixmascan.formats.readers.regions import RegionTable
from sixmascan.results import RegionCounts, Sites
from sixmascan.scanning.selection import Selection, places_in_blocks

Gaps = tuple[Integers, Integers]  # the edge that ends each gap; their adenines and their calls


class RegionSink:
    """A region's count is the number before its end, less the number before its start.

    So the time follows the number of regions, however much they overlap.
    """

    def __init__(self, regions: RegionTable, selection: Selection) -> None:
        self._selection = selection
        # No region holds more sites than it has bases, so short regions need only small numbers.
        # These wrap around as they are added up, and the difference between two is still right.
        self._kind = np.min_scalar_type(int((regions.end - regions.start).max()))
        self._sides = [_Edges(x, self._kind) for x in (selection.starts, selection.ends)]

    def prepare(self, sites: Sites) -> list[Gaps]:
        origins = self._selection.origins(sites.pieces)
        return [side.count(sites, origins) for side in self._sides]

    def add(self, gaps: list[Gaps]) -> None:
        for side, of_side in zip(self._sides, gaps, strict=True):
            side.add(of_side)

    def counts(self, regions: RegionTable) -> RegionCounts:
        """Call it once, with the finished scan's regions: these know where each sequence ends."""
        starts, ends = self._sides
        starts.add_up()
        ends.add_up()
        counts = np.empty((2, len(regions)), np.int32 if self._kind.itemsize < 4 else np.int64)
        for rows, start, end in places_in_blocks(regions):
            counts[:, rows] = ends.before(end) - starts.before(start)
        return RegionCounts(_Chroms(regions), regions.start, regions.end, _Names(regions), *counts)


class _Edges:
    """Sorted places, with the scored adenines and the calls in the gap before each."""

    def __init__(self, places: Integers, kind: np.dtype[Any]) -> None:
        self._places = places
        self._counts: NDArray[Any] = np.zeros((2, len(places)), kind)

    def count(self, sites: Sites, origins: Integers) -> Gaps:
        pieces, places = sites.pieces, self._places
        piece, edge = ranges(
            np.searchsorted(places, origins + pieces.start, "right"),
            np.minimum(np.searchsorted(places, origins + pieces.end) + 1, len(places)),
        )
        start = np.where(edge > 0, places[edge - 1] - origins[piece], 0)
        end, counted = places[edge] - origins[piece], [sites.scored, sites.centres[sites.call]]
        return edge, count_between(pieces, piece, start, end, counted)

    def add(self, gaps: Gaps) -> None:
        edge, found = gaps
        for counts, more in zip(self._counts, found, strict=True):
            np.add.at(counts, edge, more.astype(counts.dtype))

    def add_up(self) -> None:
        """From the counts in each gap, to those of all the gaps so far."""
        for counts in self._counts:
            np.cumsum(counts, dtype=counts.dtype, out=counts)

    def before(self, places: Integers) -> NDArray[Any]:
        """Searching in order is several times quicker, since it stays within the cache."""
        order, edge = np.argsort(places), np.empty_like(places)
        edge[order] = np.searchsorted(self._places, places[order])
        return self._counts.take(edge, axis=1)


class _Chroms(Sequence[str]):
    """The regions' sequences, without a list of millions."""

    def __init__(self, regions: RegionTable) -> None:
        self._names, self._chrom = np.array(regions.names, object), regions.chrom

    def __len__(self) -> int:
        return len(self._chrom)

    def __getitem__(self, index: Any) -> Any:
        return self._names[self._chrom[index]]


class _Names(Sequence[str]):
    """The regions' own names, which become Python strings only as they are asked for."""

    def __init__(self, regions: RegionTable) -> None:
        self._label, self._rows = regions.label, range(len(regions))

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self[index : index + 1][0]
        rows, names = self._rows[index], []
        # Typed regions follow those of the BED file, and have no label.
        if rows.start < len(self._label):
            from sixmascan.formats.readers.cells import texts_of

            for cells in self._label[rows.start : rows.stop].chunks:
                names += [name or "." for name in texts_of(cells)]
        return names + ["."] * (len(rows) - len(names))
