"""Lines and fields of a text table, as people, spreadsheets and R save it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from sixmascan.errors import InputError
from sixmascan.formats.readers.sniff import describe_foreign
from sixmascan.formats.readers.source import Rejoined, open_binary
from sixmascan.terms import StrPath

MAX_LINE = 1 << 20
MAX_LINES_ABOVE = 50  # titles and the header, above the first row

_BLOCK = 1 << 18
_SEPARATORS = "\t,; "
# Empty rows, comments (a spreadsheet's #N/A is none), UCSC's settings, and Excel's hint.
_NO_ROW = re.compile(
    r"""[\s,;"\x1a]*(?:$|\#(?!N/A|REF!|VALUE!|NAME\?))
    |"?(?:track|browser)(?:[\s,;]+"?[A-Za-z]|\s*$)
    |"?sep=.?"?$""",
    re.VERBOSE,
)

Line = tuple[int, str]
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Shape:
    """What a reader expects of a table."""

    titles: tuple[str, ...]  # for each column, a pattern for its name in a header
    required: int  # the first columns, which every row has
    fits: Callable[[list[str]], bool]  # whether these fields are a row
    is_title: Callable[[list[str]], bool]  # whether they are surely no row, even a faulty one
    # Shown the header's names and the first row, to refuse what only they give away.
    objection: Callable[[dict[str, str]], str | None] = lambda _named: None


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: list[str]  # empty unless it names the required columns
    order: list[int | None] | None  # where each of the shape's columns is; None for in place

    def fields(self, line: str) -> list[str]:
        fields = split(line, self.separator)
        if self.order is None:
            return fields
        named = ["" if at is None or at >= len(fields) else fields[at] for at in self.order]
        return named + fields[len(named) :]


def read_lines(path: StrPath) -> Iterator[Line]:
    """The lines that hold something, with their numbers."""
    with open_binary(path) as source:
        data = source.read(_BLOCK)
        if foreign := describe_foreign(data):
            raise InputError(path, foreign)
        text = io.TextIOWrapper(
            io.BufferedReader(Rejoined(data, source), _BLOCK), "utf-8", "surrogateescape"
        )
        count, rest = 0, ""
        while (block := text.read(_BLOCK)) or rest:
            # Joining files leaves a byte-order mark at the start of any line.
            *lines, rest = (rest + (block or "\n")).replace("\ufeff", "").split("\n")
            for number, line in enumerate(lines, count + 1):
                if not _NO_ROW.match(line):
                    yield number, line
            count += len(lines)
            if len(rest) > MAX_LINE:
                problem = f"the line has over {MAX_LINE:,} characters, so this is not a table"
                raise InputError(path, problem, count + 1)


def read_rows(lines: Iterator[Line], shape: Shape, path: StrPath) -> Iterator[Row]:
    """The fields of each row, in the shape's order. Faulty rows are for the caller to refuse."""
    above: list[Line] = []
    for number, line in islice(lines, MAX_LINES_ABOVE):
        layouts = _fitting(line, above, shape)
        if layouts:
            break
        above.append((number, line))
    else:
        yield from _faulty(above, shape)
        return
    layout = layouts[0]
    below_header = False
    for at, text in above:
        fields = split(text, layout.separator)
        if _order(fields, shape):
            below_header = True
        elif below_header or not _is_title(fields, shape):
            yield at, layout.fields(text)
    if problem := _objection(line, layouts, shape):
        raise InputError(path, problem, number)
    headers = {text for _, text in above}  # joined files repeat them
    for at, text in chain([(number, line)], lines):
        if text not in headers:
            fields = layout.fields(text)
            if len(fields) < shape.required and (other := _fitting(text, [], shape)):
                fields = other[0].fields(text)
            yield at, fields


def split(line: str, separator: str) -> list[str]:
    """A line's fields, without the quotes and spaces around them."""
    if separator == " ":
        line = line.strip(" ")
        if '"' not in line:
            return re.split(" *\t *| +", line)
    elif '"' not in line and " " not in line and line.isascii():
        return line.split(separator)
    fields = line.split(separator)
    with suppress(csv.Error):  # a quote that does not enclose a field is part of it
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    return [field.strip() for field in fields]


def _separators(line: str, shape: Shape) -> list[str]:
    """What may separate a line's fields, the likeliest first."""
    line = line.strip(" ")
    # Where tabs make enough columns, a space or a comma lies within a field: "1 500" is one number.
    if line.rstrip().count("\t") >= shape.required - 1:
        return ["\t"]
    # The first to occur, since later columns may hold lists, as BED12's do.
    return sorted(_SEPARATORS, key=lambda separator: (line + separator).index(separator))


def _fitting(line: str, above: list[Line], shape: Shape) -> list[_Layout]:
    """The ways to read `line` as a row, all with the first separator that gives any."""
    for separator in _separators(line, shape):
        layouts = _layouts(split(line, separator), separator, above, shape)
        if fitting := [layout for layout in layouts if shape.fits(layout.fields(line))]:
            return fitting
    return []


def _layouts(row: list[str], separator: str, above: list[Line], shape: Shape) -> Iterator[_Layout]:
    for _, line in reversed(above):
        header = split(line, separator)
        if order := _order(header, shape):
            in_place = all(at == column for column, at in enumerate(order))
            yield _Layout(separator, header, None if in_place else order)
            if len(row) == len(header) + 1 and row[0].isdigit():
                # R's write.table numbers the rows, in a column that its header leaves out.
                shifted = [None if at is None else at + 1 for at in order]
                yield _Layout(separator, ["", *header], shifted)
            return
    yield _Layout(separator, [], None)


def _order(header: list[str], shape: Shape) -> list[int | None] | None:
    """Where a header puts the shape's columns; None unless it names all the required ones."""
    order: list[int | None] = []
    for title in shape.titles:
        named = (at for at, name in enumerate(header) if re.fullmatch(title, name, re.IGNORECASE))
        order.append(next((at for at in named if at not in order), None))
    if None in order[: shape.required]:
        return None
    if order[: shape.required] == list(range(shape.required)):
        # The usual order holds for the columns that go by other names.
        return [i if at is None and i not in order else at for i, at in enumerate(order)]
    return order


def _objection(line: str, layouts: list[_Layout], shape: Shape) -> str | None:
    if len(layouts) > 1:
        return (
            "the row has one more column than the header, so its first may be a row number; "
            "name every column (in R, write with row.names=FALSE)"
        )
    names = (name.lower() for name in layouts[0].header)
    return shape.objection(dict(zip(names, split(line, layouts[0].separator), strict=False)))


def _faulty(lines: list[Line], shape: Shape) -> Iterator[Row]:
    """Lines of which none is a row, those first that come nearest to one. Headers are left out."""
    rows = []
    for index, (number, line) in enumerate(lines):
        separator = max(_separators(line, shape), key=lambda x: min(line.count(x), shape.required))
        fields = split(line, separator)
        if not _order(fields, shape):
            *_, layout = _layouts(fields, separator, lines[:index], shape)
            rows.append((number, layout.fields(line)))
    yield from sorted(rows, key=lambda row: _is_title(row[1], shape))


def _is_title(fields: list[str], shape: Shape) -> bool:
    return shape.is_title(fields) and not fields[0].startswith(">")  # FASTA, given by mistake
