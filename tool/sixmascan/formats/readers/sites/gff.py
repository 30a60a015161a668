"""The GFF that PacBio's ipdSummary writes."""

import math
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.formats.readers.batches import Batch, Table
from sixmascan.formats.readers.bed import whole_numbers
from sixmascan.formats.readers.cells import matches, take
from sixmascan.formats.readers.sites.rows import (
    Filters,
    SiteRows,
    Verdict,
    figures,
    looked_up,
    strands,
)
from sixmascan.formats.readers.table import Layout
from sixmascan.terms import StrPath

_TYPE, _START, _END, _STRAND, _ATTRIBUTES = 2, 3, 4, 6, 8
_TYPES = {
    "m6a": Verdict.METHYLATED,
    "6ma": Verdict.METHYLATED,
    "modified_base": Verdict.UNIDENTIFIED,
}


def read_gff(table: Table, filters: Filters) -> Iterator[SiteRows]:
    path = table.path
    for batch in table.batches(Layout("\t"), [0, _TYPE, _START, _END, _STRAND, _ATTRIBUTES]):
        cells, lines = batch.columns, batch.lines
        for row in np.flatnonzero(~matches(cells[_STRAND], r"^[-+.?]$"))[:1].tolist():
            problem = "this is not a GFF row, which has nine columns between tabs; remove it"
            raise InputError(path, problem, int(lines[row]))
        start, end = (whole_numbers(cells[at], "position", path, lines) for at in (_START, _END))
        verdict = looked_up(cells[_TYPE], lambda x: _TYPES.get(x.lower(), Verdict.OTHER), np.uint8)
        is_faulty = (verdict != Verdict.OTHER) & ((start == 0) | (start != end))
        for row in np.flatnonzero(is_faulty)[:1].tolist():
            problem = (
                f"{start[row]} to {end[row]} is not one base; both must be its position from 1"
            )
            raise InputError(path, problem, int(lines[row]))
        is_called = verdict == Verdict.METHYLATED
        coverage = _attribute(batch, is_called, "coverage", math.inf, path)
        fraction = _attribute(batch, is_called, "frac", 1, path)
        verdict[is_called] = filters.verdicts(coverage, fraction)[is_called]
        # ipdSummary saw a modification in every row that it wrote, however small the fraction.
        verdict[verdict == Verdict.UNMETHYLATED] = Verdict.PARTIAL
        verdict[verdict == Verdict.THIN] = Verdict.THIN_METHYLATED
        yield SiteRows.of(batch, start - 1, strands(cells[_STRAND], path, lines), verdict)


def _attribute(
    batch: Batch, wanted: NDArray[np.bool_], key: str, highest: float, path: StrPath
) -> NDArray[np.float64]:
    """The figure in the wanted rows that have it, and infinity in the others."""
    pattern = rf"(?:^|[; ]){key}=(?P<value>[^;]*)"
    rows = np.flatnonzero(wanted & matches(batch.columns[_ATTRIBUTES], pattern))
    texts = pc.extract_regex(take(batch.columns[_ATTRIBUTES], rows), pattern).field(0)
    numbers = np.full(len(batch), math.inf)
    numbers[rows] = figures(texts, key, highest, path, batch.lines[rows])
    return numbers
