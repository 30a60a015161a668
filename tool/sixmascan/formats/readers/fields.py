"""Cutting a block of lines into columns.

`Layout.fields` defines how a line is read. Most blocks are plain enough to be cut all at once,
which gives the same fields ten times quicker. pyarrow's CSV reader is no quicker than that, refuses
rows of unequal width, and aborts the process where it may not start a thread.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from sixmascan.formats.readers.cells import (
    Cells,
    bytes_of,
    cells_of,
    cut_into_cells,
    take,
    texts_of,
)
from sixmascan.formats.readers.table import Layout

Offsets = NDArray[np.intp]

_QUOTE = ord('"')
# How Unicode's other spaces begin in UTF-8. Spreadsheets pad cells with the first.
_WIDE_SPACES = (b"\xc2\xa0", b"\xc2\x85", b"\xe1\x9a", b"\xe2\x80", b"\xe2\x81", b"\xe3\x80")


def cut_columns(lines: Cells, layout: Layout, columns: Sequence[int]) -> list[Cells]:
    """Each line ends in a line feed. A row that lacks a column has an empty cell there."""
    return _cut_at_once(lines, layout, columns) or _cut_line_by_line(lines, layout, columns)


def _cut_line_by_line(lines: Cells, layout: Layout, columns: Sequence[int]) -> list[Cells]:
    rows = [layout.fields(text[:-1]) for text in texts_of(lines)]
    return [cells_of([row[at] if at < len(row) else "" for row in rows]) for at in columns]


def _cut_at_once(lines: Cells, layout: Layout, columns: Sequence[int]) -> list[Cells] | None:
    """None unless every space in the lines is ASCII, and every separator ends a field."""
    data, offsets = bytes_of(lines)
    data = data[offsets[0] : offsets[-1]]
    block = data.tobytes()
    has_quotes, has_spaces = _QUOTE in block, b" " in block
    if not block.isascii() and any(space in block for space in _WIDE_SPACES):
        return None
    if has_spaces and _is_padded(block, layout.separator, has_quotes):
        return None
    if layout.separator == " " and b"\t" in block:
        return None
    line_starts = offsets - offsets[0]
    starts = _field_starts(data, line_starts, layout.separator)
    first_fields = _first_fields(starts, line_starts)
    first, past_last = first_fields[:-1], first_fields[1:]
    if (past_last - first).min() < layout.required:
        return None
    if has_quotes and not _are_simply_quoted(data, starts):
        return None
    found = []
    for place in map(layout.place, columns):
        field = past_last if place is None else np.minimum(first + place, past_last)
        end = starts.take(np.minimum(field + 1, past_last)) - 1
        start = np.minimum(starts.take(field), end)
        if has_quotes:
            is_quoted = data.take(start) == _QUOTE
            start, end = start + is_quoted, end - is_quoted
        cells = _between(block, start, end)
        found.append(pc.ascii_trim_whitespace(cells) if has_spaces else cells)
    return found


def _field_starts(
    data: NDArray[np.uint8], line_starts: NDArray[np.int32], separator: str
) -> Offsets:
    """Where each field starts, and then the block's end. One byte lies between two fields."""
    is_start = np.empty(len(data) + 1, np.bool_)
    np.equal(data, ord(separator), out=is_start[1:])
    is_start[line_starts] = True
    return np.flatnonzero(is_start)


def _first_fields(starts: Offsets, line_starts: NDArray[np.int32]) -> Offsets:
    """The number of each line's first field. Lines of equal width need no search."""
    if_equal = np.arange(len(line_starts)) * (len(starts) // len(line_starts[1:]))
    if if_equal[-1] == len(starts) - 1 and (starts.take(if_equal) == line_starts).all():
        return if_equal
    return np.searchsorted(starts, line_starts)


def _between(block: bytes, start: Offsets, end: Offsets) -> Cells:
    with_gaps = cut_into_cells(block, np.column_stack([start, end]).ravel())
    return take(with_gaps, np.arange(0, len(with_gaps), 2))


def _is_padded(block: bytes, separator: str, has_quotes: bool) -> bool:
    """Whether spaces may hide where a field, or its opening quote, begins."""
    if separator != " " and not has_quotes:
        return False
    patterns = [b"\n ", separator.encode() + b" ", *[b" \n"] * (separator == " ")]
    return block.startswith(b" ") or any(pattern in block for pattern in patterns)


def _are_simply_quoted(data: NDArray[np.uint8], starts: Offsets) -> bool:
    """Whether each field that opens with a quote has one more, at its end."""
    fields = np.flatnonzero(data.take(starts[:-1]) == _QUOTE)
    quotes = np.append(np.flatnonzero(data == _QUOTE), len(data))
    opening = np.searchsorted(quotes, starts[fields])
    return bool((quotes[opening + 1] == starts[fields + 1] - 2).all())
