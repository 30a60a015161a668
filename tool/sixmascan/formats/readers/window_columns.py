"""Telling from a file's first lines where its windows, their names and their labels are.

Data sets head the column of windows `sequence`, `text`, `data` or not at all, so it is found by
what it holds.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sixmascan.errors import InputError, shown
from sixmascan.formats.readers.batches import Table
from sixmascan.formats.readers.table import Layout, split
from sixmascan.formats.readers.window_labels import SIGNS, label_of
from sixmascan.options import option
from sixmascan.progress import tell
from sixmascan.terms import WIDTH

_SEPARATORS = "\t,; "
_SEQUENCE = re.compile(r"(?i)(?=.*[ACGTUN]{10})[ACGTUNRYSWKMBDHVX-]+")
_ANY_BASES = re.compile(r"(?i)[ACGTUN]+")
_RUN_OF_BASES = re.compile(r"(?i)[ACGTUN]{10}")

_SEQUENCE_TITLE = re.compile(r"(?i)(dna[\W_]?)?(seq(uence)?s?|windows?)|text|data|dna|context")
_LABEL_TITLE = re.compile(r"(?i)(true[\W_]?)?(labels?|class(es)?)|targets?|y|truth")
# The first of these that a header has gives the names. pandas and R leave an index's title empty.
_NAME_TITLES = (
    re.compile(r"(?i)names?|headers?"),
    re.compile(r"(?i)((seq(uence)?|window|site|sample|record)[\W_]?)?(id|name)s?|identifier"),
    re.compile(r"(?i)index|idx|no\.?|number|unnamed: 0|"),
)
# Columns that may hold 1 and 0, or differ in every row, and yet are neither labels nor names.
_OTHER_TITLE = re.compile(
    r"(?i)strand|fold|split|set|(is[\W_]?)?(train|test).*|call|pred.*|score|chr(om.*)?|start|end"
)

Fields = list[str]


class Columns(NamedTuple):
    sequence: int
    name: int | None
    label: int | None


def is_fasta(table: Table) -> bool:
    """A table's names may begin with > too, but then its windows share their lines."""
    lines = [text.strip() for _, text in table.first_lines]
    first = next((at for at, line in enumerate(lines) if line.startswith(">")), None)
    if first is None:
        return False
    has_bases_below = any(line.isalpha() for line in lines[first:])
    return has_bases_below or not _separator(lines[first], _SEQUENCE)


def find_columns(table: Table, needs_labels: bool) -> tuple[Layout, Columns]:
    lines = [text for _, text in table.first_lines]
    if lines[0].startswith("@") and "".join(lines[2:3]).startswith("+"):
        raise InputError(table.path, "this seems to be FASTQ reads; give windows, such as FASTA")
    first, separator, pattern = _first_row(table)
    rows = [split(line, separator) for line in lines]
    above, rows = rows[:first], rows[first:]
    holding = [at for at, field in enumerate(rows[0]) if pattern.fullmatch(field)]
    header_at = _header_row(above, len(rows[0]), holding[0])
    header = [] if header_at is None else above[header_at]
    if header and len(rows[0]) == len(header) + 1 and not _is_titled(header, holding):
        header = ["", *header]  # R's write.table gives its row names no title
    sequence = _sequence_column(table, header, rows, holding)

    titles = []
    for at, (number, line) in enumerate(table.first_lines[:first]):
        if header_at is None:
            is_title = not _is_record(above[at], sequence)
        else:
            is_title = at < header_at and not _RUN_OF_BASES.search(line)
        if at == header_at:
            titles.append(line)
        elif is_title:
            tell(f"{table.path}: line {number}, {shown(line)}, is taken for a title")
            titles.append(line)
    rows = [split(line, separator) for line in lines if line not in titles]

    label = _titled(header, _LABEL_TITLE, sequence)
    if label is None and needs_labels:
        label = _untitled_label_column(table, header, rows, sequence)
    name = _name_column(header, rows, sequence, label)
    return Layout(separator, header, titles=titles), Columns(sequence, name, label)


def _separator(line: str, pattern: re.Pattern[str]) -> str | None:
    """The first that leaves a sequence as a field of its own."""
    return next((x for x in _SEPARATORS if any(map(pattern.fullmatch, split(line, x)))), None)


def _first_row(table: Table) -> tuple[int, str, re.Pattern[str]]:
    """The first line that has a sequence, its separator, and the pattern that found it."""
    for pattern in (_SEQUENCE, _ANY_BASES):
        for at, (_, line) in enumerate(table.first_lines):
            if separator := _separator(line, pattern):
                return at, separator, pattern
    raise InputError(
        table.path,
        "no sequences were found; give FASTA, one window a line, or a table with a column of "
        f"windows. To score places in a genome, use {option('sixmascan.scan')}",
    )


def _header_row(above: Sequence[Fields], width: int, sequence: int) -> int | None:
    """The nearest line with a title that is known, or else one that can only be titles."""
    nearest_first = range(len(above))[::-1]
    known = (_SEQUENCE_TITLE, _LABEL_TITLE)
    for at in nearest_first:
        if len(above[at]) <= width + 1 or not any(above[at][width:]):
            has_title = any(x.fullmatch(field) for x in known for field in above[at])
            if has_title and not _RUN_OF_BASES.search("".join(above[at])):
                return at
    for at in nearest_first:
        fields = above[at]
        if len(fields) == width > 1 and all(fields[1:]) and not _is_record(fields, sequence):
            return at
    return None


def _is_record(fields: Fields, sequence: int) -> bool:
    """Whether a line above the first good row is a faulty row, which must not be lost."""
    text = fields[sequence] if sequence < len(fields) else None
    if text is None:
        return bool(_RUN_OF_BASES.search(" ".join(fields)))
    is_missing = text.lower() in ("", ".", "-", "n/a", "nan", "none", "null")
    has_label = any(_is_label(field) for field in fields[:sequence] + fields[sequence + 1 :])
    return bool(
        _RUN_OF_BASES.search(text)
        or _ANY_BASES.fullmatch(text)
        or (is_missing and (has_label or sum(map(bool, fields)) > 1))
    )


def _is_label(text: str) -> bool:
    return label_of(text) is not None


def _titled(header: Fields, title: re.Pattern[str], *taken: int | None) -> int | None:
    named = (at for at, text in enumerate(header) if at not in taken and title.fullmatch(text))
    return next(named, None)


def _is_titled(header: Fields, holding: Sequence[int]) -> bool:
    return any(at < len(header) and _SEQUENCE_TITLE.fullmatch(header[at]) for at in holding)


def _column(rows: Sequence[Fields], at: int) -> list[str]:
    return [row[at] if at < len(row) else "" for row in rows]


def _sequence_column(table: Table, header: Fields, rows: list[Fields], holding: list[int]) -> int:
    tests: list[Callable[[int], bool]] = [
        lambda _: True,
        lambda at: _is_titled(header, [at]),
        lambda at: len(rows[0][at]) >= WIDTH,
    ]
    for test in tests:
        if len(passing := list(filter(test, holding))) == 1:
            return passing[0]
    problem = "several columns hold sequences; head the one with the windows `sequence`"
    raise InputError(table.path, problem, table.first_lines[-len(rows)][0])


def _untitled_label_column(table: Table, header: Fields, rows: list[Fields], sequence: int) -> int:
    """The one column that holds labels. + and - do not count, since they may be strands."""
    counts = {
        at: sum(_is_label(text) and text not in SIGNS for text in _column(rows, at))
        for at in range(max(map(len, rows)))
        if at != sequence and not (at < len(header) and _OTHER_TITLE.fullmatch(header[at]))
    }
    best = [at for at, count in counts.items() if count == max(counts.values()) > len(rows) / 3]
    if len(best) == 1 or (sequence == 0 and 1 in best):
        if best[0] < len(header):
            tell(f"{table.path}: the labels are taken from the column {shown(header[best[0]])}")
        return best[0]
    found = "several columns may be the labels" if best else "no column of labels was found"
    raise InputError(
        table.path,
        f"{found}; head a column of 1 and 0 `label`, or give one file to {option('positives')} "
        f"and another to {option('negatives')}",
    )


def _name_column(
    header: Fields, rows: list[Fields], sequence: int, label: int | None
) -> int | None:
    for title in _NAME_TITLES:
        at = _titled(header, title, sequence, label)
        if at is not None and any(_column(rows, at)):
            return at
    first = _column(rows, 0)
    is_other = bool(header) and bool(_OTHER_TITLE.fullmatch(header[0]))
    if 0 in (sequence, label) or is_other or all(_is_label(text) for text in first):
        return None
    # Under an unknown title, a column that repeats itself is more likely a group than a name.
    return 0 if not header or len(set(first)) == len(first) else None
