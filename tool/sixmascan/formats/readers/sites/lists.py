"""BED files of sites: a plain list, modkit's truth BED, or a table with named figures."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.formats.readers.batches import Batch, Table
from sixmascan.formats.readers.cells import distinct, matches
from sixmascan.formats.readers.sites.rows import (
    MAX_UNMETHYLATED_FRACTION,
    OTHER_MODIFICATION,
    SIX_MA,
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
}
_YES = re.compile(r"(?i)true|yes|pos(?:itive)?|meth(?:ylated)?|mod(?:ified)?")
_NO = re.compile(
    r"(?i)false|no|neg(?:ative)?|canonical"
    r"|(?:un|non|not)[\W_]?(?:meth(?:ylated)?|mod(?:ified)?|6ma|m6a)"
)
_NOT_MEASURED = re.compile(r"(?i)-?nan|n/?a|#n/a")
NAME_THE_COLUMNS = (
    "add a first line that names every column, such as `chrom start end percent` with the file's "
    "own separator: call the level `fraction` (0 to 1) or `percent`, and the number of reads "
    "`coverage`"
)


@dataclass(frozen=True)
class Columns:
    """Where a file has what, beyond chrom, start and end."""

    name: int | None
    strand: int | None
    named: dict[str, int]  # coverage, fraction or percent, if the header has them
    unexplained: list[int]

    @property
    def has_level(self) -> bool:
        return "fraction" in self.named or "percent" in self.named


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
    elif _STRAND in named.values() or all(map(_is_number, values[_STRAND] or {""})):
        strand = None
    name = None if _NAME in (strand, *named.values()) else _NAME
    # BED9 and BED12 go on with coordinates and a colour.
    is_standard = all(row[6:8] in (row[1:3], row[1:2] * 2, ["0", "0"]) for row in rows)
    others = range(3, min(width, 6) if is_standard else width)
    return Columns(name, strand, named, [at for at in others if at != strand])


def read_list(
    table: Table, layout: Layout, columns: Columns, filters: Filters
) -> Iterator[SiteRows]:
    path = table.path
    levels = {} if columns.has_level else {at: _Level() for at in columns.unexplained}
    wanted = {0, 1, 2, _NAME, columns.strand or 0, *columns.named.values(), *levels}
    for index, batch in enumerate(table.batches(layout, sorted(wanted))):
        if index == 0 and _NAME in levels and _are_values(batch):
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
                is_site = verdict == Verdict.METHYLATED
                level.add(looked_up(batch.columns[at], _level_of, np.float64)[is_site])
        yield SiteRows.of(batch, position, strand, verdict)
    for at, level in levels.items():
        if level.shows_unmethylated_rows():
            problem = (
                f"column {(layout.place(at) or 0) + 1} seems to hold a level of methylation, and "
                f"some rows have none; if so, {NAME_THE_COLUMNS}; if every row is a site, keep "
                "only the first three columns"
            )
            raise InputError(path, problem)


def _verdicts(batch: Batch, columns: Columns, filters: Filters, path: StrPath) -> Verdicts:
    def figure(what: str, highest: float) -> NDArray[np.float64]:
        if what not in columns.named:
            return np.full(len(batch), math.inf)
        return figures(batch.columns[columns.named[what]], what, highest, path, batch.lines)

    fraction = (
        figure("fraction", 1) if "fraction" in columns.named else figure("percent", 100) / 100
    )
    verdict = filters.verdicts(figure("coverage", math.inf), fraction)
    if columns.name is None:
        return verdict
    # In a table with levels, `-` is just an empty name.
    dash = Verdict.METHYLATED if columns.has_level else Verdict.UNMETHYLATED
    by_name = looked_up(batch.columns[_NAME], lambda x: dash if x == "-" else _of_name(x), np.uint8)
    return np.where(by_name == Verdict.METHYLATED, verdict, by_name)


def _of_name(name: str) -> Verdict:
    if SIX_MA.fullmatch(name):
        return Verdict.METHYLATED
    if _NO.fullmatch(name):
        return Verdict.UNMETHYLATED
    if name == "modified_base":
        return Verdict.UNIDENTIFIED
    is_other = OTHER_MODIFICATION.fullmatch(name) and not name.isdigit()
    return Verdict.OTHER if is_other else Verdict.METHYLATED


def _are_strands(texts: set[str]) -> bool:
    return bool(texts & {"+", "-"}) and texts <= {"+", "-", ".", "*"}


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[0-9.,]*[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?%?", text))


def _are_values(batch: Batch) -> bool:
    """Whether column 4 holds measurements, and not names or serial numbers."""
    texts, _ = distinct(batch.columns[_NAME])
    numbers = [text for text in texts if not _NOT_MEASURED.fullmatch(text) and text != "."]
    if not numbers or not all(map(_is_number, numbers)) or numbers == ["28871"]:
        return False
    are_serial = len(texts) == len(batch) >= 10 and matches(batch.columns[_NAME], r"^\d+$").all()
    return not are_serial


def _level_of(text: str) -> float:
    """NaN for text that is no level."""
    if _NO.fullmatch(text) or _NOT_MEASURED.fullmatch(text):
        return 0
    with suppress(ValueError):
        return float(text.replace(",", ".").removesuffix("%"))
    return 1 if _YES.fullmatch(text) else math.nan


class _Level:
    """What a column that nothing explains has held so far. It may be a level of methylation."""

    def __init__(self) -> None:
        self._lowest, self._highest = math.inf, -math.inf
        self._count = self._zeros = 0

    def add(self, values: NDArray[np.float64]) -> None:
        values = values[~np.isnan(values)]
        self._lowest = values.min(initial=self._lowest)
        self._highest = values.max(initial=self._highest)
        self._count += len(values)
        self._zeros += int(np.count_nonzero(values == 0))

    def shows_unmethylated_rows(self) -> bool:
        if self._lowest >= self._highest:
            return False
        if self._highest > 100:
            # BED's own scores run to 1000, and a list of calls may have low ones, but few of 0.
            return self._highest <= 1000 and self._zeros * 10 >= self._count
        whole = 1 if self._highest <= 1 else 100
        spans_both = (
            self._lowest <= whole * MAX_UNMETHYLATED_FRACTION and self._highest >= whole / 2
        )
        return self._zeros > 0 or spans_both
