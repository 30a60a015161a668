"""The lines and fields of a text table, as people, spreadsheets and R save it."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sixmascan.errors import InputError
from sixmascan.terms import StrPath

MAX_LINE = 1 << 20
MAX_LINES_ABOVE = 50  # titles and the header, above the first row

_SEPARATORS = "\t,; "
# Empty rows, comments (a spreadsheet's #N/A is none), UCSC's settings, and Excel's hint.
NO_ROW = re.compile(
    r"""[\s,;"\x1a]*(?:$|\#(?!N/A|REF!|VALUE!|NAME\?))
    |"?(?:track|browser)(?:[\s,;]+"?[A-Za-z]|\s*$)
    |"?sep=.?"?$""",
    re.VERBOSE,
)

NumberedLine = tuple[int, str]


@dataclass(frozen=True)
class Shape:
    """What a reader expects of a table."""

    titles: tuple[str, ...]  # for each column, a pattern for its name in a header
    required: int  # the first columns, which every row has
    fits: Callable[[list[str]], bool]  # whether these fields are a row
    is_title: Callable[[list[str]], bool]  # whether they are surely no row, even a faulty one
    # Given the first row's fields by their names in the header: a reason to refuse the table.
    fault_in_header: Callable[[dict[str, str]], str | None] = lambda _named: None


@dataclass(frozen=True)
class Layout:
    """How one file's lines are cut into columns. `Layout("\\t")` takes them as they stand."""

    separator: str
    header: Sequence[str] = ()  # empty unless it names the shape's required columns
    order: Sequence[int | None] = ()  # where the shape's columns are; the others stay in place
    titles: Sequence[str] = ()  # the lines above the first row, the header among them
    shape: Shape | None = None  # if given, a row that is too short may have another separator

    @property
    def required(self) -> int:
        return self.shape.required if self.shape else 1

    def place(self, column: int) -> int | None:
        """Which of a line's fields holds this column, if any does."""
        return self.order[column] if column < len(self.order) else column

    def fields(self, line: str) -> list[str]:
        fields = split(line, self.separator)
        if self.order:
            named = ["" if at is None or at >= len(fields) else fields[at] for at in self.order]
            return named + fields[len(named) :]
        if self.shape and len(fields) < self.required and (other := _fitting(line, [], self.shape)):
            return other[0].fields(line)
        return fields


def find_layout(lines: list[NumberedLine], shape: Shape, path: StrPath) -> Layout:
    """The layout of the first line that is a row. Faulty rows above it are not among its titles."""
    for index, (number, line) in enumerate(lines):
        if layouts := _fitting(line, lines[:index], shape):
            if problem := _fault_in_header(line, layouts, shape):
                raise InputError(path, problem, number)
            titles, is_below_header = [], False
            for _, text in lines[:index]:
                fields = split(text, layouts[0].separator)
                is_header = bool(_order(fields, shape))
                if is_header or (not is_below_header and _is_title(fields, shape)):
                    titles.append(text)
                is_below_header |= is_header
            return replace(layouts[0], titles=titles, shape=shape)
    return _layout_of_faulty_rows(lines, shape)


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


def _fitting(line: str, above: list[NumberedLine], shape: Shape) -> list[Layout]:
    """The ways to read `line` as a row, all with the first separator that gives any."""
    for separator in _separators(line, shape):
        layouts = _layouts(split(line, separator), separator, above, shape)
        if fitting := [layout for layout in layouts if shape.fits(layout.fields(line))]:
            return fitting
    return []


def _layouts(
    row: list[str], separator: str, above: list[NumberedLine], shape: Shape
) -> Iterator[Layout]:
    for _, line in reversed(above):
        header = split(line, separator)
        if order := _order(header, shape):
            in_place = all(at == column for column, at in enumerate(order))
            yield Layout(separator, header, () if in_place else order)
            if len(row) == len(header) + 1 and row[0].isdigit():
                # R's write.table numbers the rows, in a column that its header leaves out.
                shifted = [None if at is None else at + 1 for at in order]
                yield Layout(separator, ["", *header], shifted)
            return
    yield Layout(separator)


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


def _fault_in_header(line: str, layouts: list[Layout], shape: Shape) -> str | None:
    if len(layouts) > 1:
        return (
            "the row has one more column than the header, so its first may be a row number; "
            "name every column (in R, write with row.names=FALSE)"
        )
    names = (name.lower() for name in layouts[0].header)
    return shape.fault_in_header(dict(zip(names, split(line, layouts[0].separator), strict=False)))


def _layout_of_faulty_rows(lines: list[NumberedLine], shape: Shape) -> Layout:
    """Where no line is a row, the layout that makes the error fall on the nearest thing to one."""
    titles, layouts = [], {}
    for index, (_, line) in enumerate(lines):
        separator = max(_separators(line, shape), key=lambda x: min(line.count(x), shape.required))
        fields = split(line, separator)
        if _order(fields, shape):
            titles.append(line)
        else:
            *_, layouts[line] = _layouts(fields, separator, lines[:index], shape)
    for line, layout in layouts.items():
        if not _is_title(layout.fields(line), shape):
            return replace(layout, titles=titles)
        titles.append(line)
    headers = [line for line in titles if line not in layouts]
    return replace(next(iter(layouts.values()), Layout("\t")), titles=headers)


def _is_title(fields: list[str], shape: Shape) -> bool:
    return shape.is_title(fields) and not fields[0].startswith(">")  # FASTA, given by mistake
