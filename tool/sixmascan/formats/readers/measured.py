"""Measured sites: BED, modkit's bedMethyl, or the GFF of PacBio's ipdSummary."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError, UsageError, shown
from sixmascan.formats.readers.bed import BED, interval, is_gff, whole_number
from sixmascan.formats.readers.table import Line, Row, read_lines, read_rows, split
from sixmascan.terms import StrPath

METHYLATED, UNMETHYLATED, UNCERTAIN = 1, 0, -1
MAX_UNMETHYLATED_FRACTION = 0.05

_STRANDS = {"+": 1, "-": -1, ".": 0, "": 0, "*": 0, "?": 0}
# modkit's letter or ChEBI number for a modification, then perhaps a motif and an offset in it.
_MODIFICATION = re.compile(r"([A-Za-z]|\d+)(?:,[A-Za-z]+,\d+)?")
_ADENINE_CODES = ("a", "A", "28871")
_ADENINE_TYPES = ("m6a", "6ma")

# What became of a row, in the words that are printed, and the state that it gives the position.
_SITE = "methylated"
_CLEAR = "unmethylated"
_THIN = "with too little coverage"
_PARTIAL = "with too small a methylated fraction"
_UNTYPED = "modified, but not identified as 6mA"
_OTHER = "of other modifications"
_STATES = {
    _SITE: METHYLATED,
    _CLEAR: UNMETHYLATED,
    **dict.fromkeys((_THIN, _PARTIAL, _UNTYPED), UNCERTAIN),
}

# Line, chrom, position, strand and verdict.
_Entry = tuple[int, str, int, str, str]


@dataclass(frozen=True, eq=False)
class Measured:
    """A row for each position that the file tells of, in input order; positions may repeat."""

    names: list[str]
    chrom: NDArray[np.int32]  # an index into `names`
    position: NDArray[np.int64]  # 0-based
    strand: NDArray[np.int8]  # 1, -1, or 0 for unknown
    state: NDArray[np.int8]  # METHYLATED, UNMETHYLATED or UNCERTAIN
    line: NDArray[np.int64]
    format: str  # "BED", "bedMethyl" or "GFF"
    source: StrPath
    counts: dict[str, int]  # rows, by what became of them


@dataclass(frozen=True)
class _Filter:
    min_coverage: float
    min_fraction: float

    def verdict(self, coverage: float | None, fraction: float | None) -> str:
        if coverage is not None and coverage < self.min_coverage:
            return _THIN
        return _PARTIAL if fraction is not None and fraction < self.min_fraction else _SITE


def read_measured(path: StrPath, min_coverage: int = 10, min_fraction: float = 0.5) -> Measured:
    """Read at least one methylated site. The filters apply where the file gives the figures."""
    if min_coverage < 0 or not 0 <= min_fraction <= 1:
        raise UsageError("--min-coverage must be 0 or more, and --min-fraction from 0 to 1")
    kind, entries = _entries(path, _Filter(min_coverage, min_fraction))
    names: dict[str, int] = {}
    counts: Counter[str] = Counter()
    # Typed arrays, because a pileup has a row for every adenine of the genome.
    chroms, positions, strands, states, lines = (array(code) for code in "iqbbq")
    for line, chrom, position, strand, verdict in entries:
        counts[verdict] += 1
        if verdict == _OTHER:
            continue
        if strand not in _STRANDS:
            raise InputError(path, f"the strand {shown(strand)} is not +, - or .", line)
        chroms.append(names.setdefault(chrom, len(names)))
        positions.append(position)
        strands.append(_STRANDS[strand])
        states.append(_STATES[verdict])
        lines.append(line)
    if not counts[_SITE]:
        found = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())
        remedy = "check the file"
        if counts[_THIN] or counts[_PARTIAL]:
            remedy = "lower --min-coverage or --min-fraction"
        raise InputError(path, f"the file has no 6mA site (rows: {found or 'none'}); {remedy}")
    return Measured(
        names=list(names),
        chrom=np.asarray(chroms),
        position=np.asarray(positions),
        strand=np.asarray(strands),
        state=np.asarray(states),
        line=np.asarray(lines),
        format=kind,
        source=path,
        counts={verdict: counts[verdict] for verdict in (*_STATES, _OTHER) if counts[verdict]},
    )


def _entries(path: StrPath, wanted: _Filter) -> tuple[str, Iterator[_Entry]]:
    lines = read_lines(path)
    first_lines = list(islice(lines, 1))
    lines = chain(first_lines, lines)
    if any(is_gff(split(text, "\t")) for _, text in first_lines):
        return "GFF", _gff(lines, path, wanted)
    rows = read_rows(lines, BED, path)
    first_rows = list(islice(rows, 1))
    rows = chain(first_rows, rows)
    if any(_is_bedmethyl(fields) for _, fields in first_rows):
        return "bedMethyl", _bedmethyl(rows, path, wanted)
    return "BED", _bed(rows, path)


def _bed(rows: Iterator[Row], path: StrPath) -> Iterator[_Entry]:
    for line, fields in rows:
        # Those who write only four or five columns put the strand last.
        strands = fields[5:6] or [field for field in fields[3:] if field in ("+", "-")] or ["."]
        if len(fields) in (4, 5) and re.fullmatch(r"\d+\.\d+", fields[3]):
            problem = (
                "this seems to be bedGraph, which lists unmethylated bases too; give the "
                "bedMethyl file, or only the methylated rows in three or six columns"
            )
            raise InputError(path, problem, line)
        yield line, fields[0], _position(fields, path, line), strands[0], _SITE


def _bedmethyl(rows: Iterator[Row], path: StrPath, wanted: _Filter) -> Iterator[_Entry]:
    for line, fields in rows:
        position = _position(fields, path, line)
        figures = _figures(fields)
        code = _MODIFICATION.fullmatch(fields[3]) if len(figures) >= 2 else None
        if code is None and (len(figures) < 2 or fields[3].lower() not in _ADENINE_TYPES):
            problem = (
                "not a bedMethyl row, which has a modification code such as `a` in column 4, "
                "coverage in 10 and percent in 11; for a list of sites, keep six columns"
            )
            raise InputError(path, problem, line)
        verdict = _OTHER
        if code is None or code[1] in _ADENINE_CODES:
            coverage = whole_number(figures[0], "coverage", path, line)
            fraction = round(_number(figures[1], "percent", 100, path, line) / 100, 12)
            verdict = wanted.verdict(coverage, fraction) if coverage else _THIN
            if verdict == _PARTIAL and fraction <= MAX_UNMETHYLATED_FRACTION:
                verdict = _CLEAR
        yield line, fields[0], position, fields[5], verdict


def _gff(lines: Iterator[Line], path: StrPath, wanted: _Filter) -> Iterator[_Entry]:
    for line, text in lines:
        fields = split(text, "\t")
        if not is_gff(fields):
            raise InputError(path, "not a GFF row, which has nine columns between tabs", line)
        start, end = (whole_number(field, "position", path, line) for field in fields[3:5])
        verdict = _UNTYPED if fields[2] == "modified_base" else _OTHER
        if fields[2].lower() in _ADENINE_TYPES:
            given = dict(re.findall(r"(\w+)=([^;]*)", "".join(fields[8:])))
            coverage, fraction = (
                _number(given[key], key, high, path, line) if key in given else None
                for key, high in (("coverage", math.inf), ("frac", 1))
            )
            verdict = wanted.verdict(coverage, fraction)
        if verdict != _OTHER and not 0 < start == end:
            problem = f"{start} to {end} is not one base; in GFF, both are its position from 1"
            raise InputError(path, problem, line)
        yield line, fields[0], start - 1, fields[6], verdict


def _figures(fields: list[str]) -> list[str]:
    """The columns from the tenth on, which older modkit separates with spaces."""
    return " ".join(fields[9:11]).split()


def _is_bedmethyl(fields: list[str]) -> bool:
    """Errs towards yes: a pileup taken for a list of sites would call every adenine methylated."""
    # A one-base BED12 row ends with its one block, of size 1, at 0.
    if len(fields) < 10 or [field.rstrip(",") for field in fields[9:]] == ["1", "1", "0"]:
        return False
    return fields[6][:1].isdigit() or bool(_MODIFICATION.fullmatch(fields[3]))


def _position(fields: list[str], path: StrPath, line: int) -> int:
    start, end = interval(fields, path, line)
    if end != start + 1:
        remedy = "subtract 1 from starts that count from 1" if end == start else "give sites"
        problem = f"{start} to {end} is not one base (BED's end is its start plus 1); {remedy}"
        raise InputError(path, problem, line)
    return start


def _number(text: str, what: str, high: float, path: StrPath, line: int) -> float:
    try:
        number = float(text.replace(",", ".") if high < math.inf else text)
    except ValueError:
        number = math.nan
    if not 0 <= number <= high:
        limits = f"from 0 to {high}" if high < math.inf else "of 0 or more"
        raise InputError(path, f"the {what} {shown(text)} is not a number {limits}", line)
    return number
