"""The scored adenines and the calls in each region."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers, ranges
from sixmascan.findings import Counts, RegionCounts
from sixmascan.formats.readers.regions import RegionTable
from sixmascan.results import Sites
from sixmascan.scanning.bins import count_between
from sixmascan.scanning.regions import Axis

_REGIONS_AT_ONCE = 1 << 18

Gaps = tuple[Integers, Counts, Counts]  # the edge that ends each gap, its adenines and its calls


class RegionSink:
    """Counts in the gaps between neighbouring edges of regions, so that overlaps cost nothing."""

    def __init__(self, regions: RegionTable) -> None:
        self._axis = Axis(regions)
        self._edges = self._axis.spans(regions).ravel()
        self._edges.sort()
        # No region holds more sites than it has bases, so short regions need only small numbers.
        kind = np.min_scalar_type(int((regions.end - regions.start).max()))
        self._counts: NDArray[np.unsignedinteger] = np.zeros((2, len(self._edges)), kind)

    def prepare(self, sites: Sites) -> Gaps:
        pieces, edges = sites.pieces, self._edges
        origins = self._axis.origins(pieces)
        piece, edge = ranges(
            np.searchsorted(edges, origins + pieces.start, "right"),
            np.searchsorted(edges, origins + pieces.end) + 1,
        )
        start, end = edges[edge - 1] - origins[piece], edges[edge] - origins[piece]
        return edge, *count_between(sites, piece, start, end)

    def add(self, gaps: Gaps) -> None:
        edge, *found = gaps
        for counts, more in zip(self._counts, found, strict=True):
            np.add.at(counts, edge, more.astype(counts.dtype))

    def counts(self, regions: RegionTable) -> RegionCounts:
        """Call it once, with the finished scan's regions: these know where each sequence ends."""
        # A running total may wrap around, and the difference between two is still right.
        before = np.cumsum(self._counts, axis=1, dtype=self._counts.dtype, out=self._counts)
        counts = np.empty((2, len(regions)), np.int64)
        for first in range(0, len(regions), _REGIONS_AT_ONCE):
            rows = slice(first, first + _REGIONS_AT_ONCE)
            start, end = map(self._edge_at, self._axis.spans(regions, rows))
            counts[:, rows] = before[:, end] - before[:, start]
        del self._edges, self._counts, before  # with millions of regions, these are large
        chrom = np.array(regions.names, object)[regions.chrom]
        return RegionCounts(chrom, regions.start, regions.end, _Names(regions), *counts)

    def _edge_at(self, places: Integers) -> Integers:
        """Searching in order is several times quicker, since it stays within the cache."""
        order, edge = np.argsort(places), np.empty_like(places)
        edge[order] = np.searchsorted(self._edges, places[order])
        return edge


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
