"""BED files of sites: a plain list, modkit's truth BED, or a table with named figures."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.formats.readers.batches import Batch, Table
from sixmascan.formats.readers.sites.levels import (
    NAME_THE_COLUMNS,
    PossibleLevel,
    are_values,
    is_number,
)
from sixmascan.formats.readers.sites.rows import (
    NO,
    OTHER_MODIFICATION,
    Filters,
    SiteRows,
    Verdict,
    Verdicts,
    figures,
    looked_up,
    positions,
    strands,
)
from sixmascan.formats.readers.table import Layout
from sixmascan.terms import StrPath

_NAME, _STRAND = 3, 5
_MAX_COLUMNS = 40  # that are searched for a level of methylation
_MODIFIED = r"(?:mod(?:ified|ification)?|meth(?:yl|ylated|ylation)?|6ma|m6a)"
_TITLES = {
    "coverage": r"(?:n?[\W_]?valid[\W_]?)?cov(?:erage)?|depth",
    "fraction": rf"(?:{_MODIFIED}[\W_]?)?frac(?:tion)?(?:[\W_]?{_MODIFIED})?",
    "percent": rf"(?:{_MODIFIED}[\W_]?)?(?:percent(?:age)?|pct)(?:[\W_]?{_MODIFIED})?",
    "permille": r"per[\W_]?mille",
}
_WHOLE = {"fraction": 1, "percent": 100, "permille": 1000}


@dataclass(frozen=True)
class Columns:
    """Where a file has what, beyond chrom, start and end."""

    name: int | None
    strand: int | None
    named: dict[str, int]  # the coverage and the level, if the header has them
    unexplained: list[int]

    @property
    def has_level(self) -> bool:
        return any(what in self.named for what in _WHOLE)


def find_columns(rows: list[list[str]], header: list[str]) -> Columns:
    """From a file's first rows, and its header in the same order."""
    named = {
        what: at
        for what, title in _TITLES.items()
        for at, text in reversed(list(enumerate(header)))
        if re.fullmatch(title, text, re.IGNORECASE)
    }
    width = min(max(map(len, rows)), _MAX_COLUMNS)
    values = [{row[at] for row in rows if at < len(row)} for at in range(max(width, _STRAND + 1))]
    # Those who write only a few columns put the strand wherever they like.
    stranded = [at for at in range(3, width) if _are_strands(values[at])]
    strand: int | None = _STRAND
    if _STRAND not in stranded and stranded and (values[_STRAND] != {"."} or header):
        strand = stranded[-1]
    elif _STRAND in named.values() or all(map(is_number, values[_STRAND] or {""})):
        strand = None
    name = None if _NAME in (strand, *named.values()) else _NAME
    # BED9 and BED12 go on with coordinates and a colour.
    is_standard = all(row[6:8] in (row[1:3], row[1:2] * 2, ["0", "0"]) for row in rows)
    others = range(3, min(width, 6) if is_standard else width)
    ignored = [at for at, text in enumerate(header) if text.lower() == "ignore"]
    explained = {strand, *named.values(), *ignored}
    return Columns(name, strand, named, [at for at in others if at not in explained])


def read_list(
    table: Table, layout: Layout, columns: Columns, filters: Filters
) -> Iterator[SiteRows]:
    path = table.path
    levels = {} if columns.has_level else {at: PossibleLevel() for at in columns.unexplained}
    wanted = {0, 1, 2, _NAME, columns.strand or 0, *columns.named.values(), *levels}
    for index, batch in enumerate(table.batches(layout, sorted(wanted))):
        if index == 0 and _NAME in levels and are_values(batch.columns[_NAME]):
            problem = (
                "this seems to be bedGraph or a coverage file, with a level of methylation in "
                f"column 4, so its rows may be unmethylated; {NAME_THE_COLUMNS}"
            )
            raise InputError(path, problem, int(batch.lines[0]))
        position = positions(batch, path)
        strand = np.zeros(len(batch), np.int8)
        if columns.strand is not None:
            strand = strands(batch.columns[columns.strand], path, batch.lines)
        verdict = _verdicts(batch, columns, filters, path)
        for at, level in levels.items():
            if at != _NAME:
                level.add(batch.columns[at], verdict == Verdict.METHYLATED)
        yield SiteRows.of(batch, position, strand, verdict)
    for at, level in levels.items():
        if level.shows_unmethylated_rows():
            problem = (
                f"column {(layout.place(at) or 0) + 1} seems to hold a level of methylation, by "
                f"which some rows are no sites; {NAME_THE_COLUMNS}"
            )
            raise InputError(path, problem)


def _verdicts(batch: Batch, columns: Columns, filters: Filters, path: StrPath) -> Verdicts:
    def figure(what: str, highest: float) -> NDArray[np.float64]:
        if what not in columns.named:
            return np.full(len(batch), math.inf)
        return figures(batch.columns[columns.named[what]], what, highest, path, batch.lines)

    level = next((what for what in _WHOLE if what in columns.named), "fraction")
    fraction = figure(level, _WHOLE[level]) / _WHOLE[level]
    verdict = filters.verdicts(figure("coverage", math.inf), fraction)
    if columns.name is None:
        return verdict
    # In a table with levels, `-` is just an empty name.
    dash = Verdict.METHYLATED if columns.has_level else Verdict.UNMETHYLATED
    by_name = looked_up(batch.columns[_NAME], lambda x: dash if x == "-" else _of_name(x), np.uint8)
    return np.where(by_name == Verdict.METHYLATED, verdict, by_name)


def _of_name(name: str) -> Verdict:
    if NO.fullmatch(name):
        return Verdict.UNMETHYLATED
    if name == "modified_base":
        return Verdict.UNIDENTIFIED
    return Verdict.OTHER if OTHER_MODIFICATION.fullmatch(name) else Verdict.METHYLATED


def _are_strands(texts: set[str]) -> bool:
    return bool(texts & {"+", "-"}) and texts <= {"+", "-", ".", "*"}
