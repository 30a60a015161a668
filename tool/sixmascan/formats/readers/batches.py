"""Reading a text table in batches of rows, in bounded memory and on one thread."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.formats.readers.cells import (
    Cells,
    cells_of,
    cut_into_cells,
    matches,
    take,
    texts_of,
)
from sixmascan.formats.readers.fields import cut_columns
from sixmascan.formats.readers.sniff import describe_foreign
from sixmascan.formats.readers.source import Source, open_binary
from sixmascan.formats.readers.table import (
    MAX_LINE,
    MAX_LINES_ABOVE,
    NO_ROW,
    Layout,
    NumberedLine,
    Shape,
    find_layout,
)
from sixmascan.progress import advance
from sixmascan.terms import StrPath

BLOCK_BYTES = 1 << 19  # larger blocks spend a quarter of their time on page faults

_BOM = "\ufeff".encode()
_COMMENTS_KEPT = 1000
# Quick tests that pass every line which is no row, and few others. NO_ROW decides on those.
_FIRST_BYTES = np.ones(256, np.bool_)
_FIRST_BYTES[ord("$") : 127] = False
_FIRST_BYTES[list(b",;tbs")] = True
_MAY_BE_NO_ROW = r'^(?:[\x00- ,;"\x7f-\xff]*(?:$|#)|"?(?:track|browser|sep=))'


@dataclass(frozen=True, eq=False)
class Batch:
    """Some rows of a table, at least one. No cell has quotes or spaces around it."""

    columns: dict[int, Cells]  # those that were asked for; empty cells where a row is too short
    lines: NDArray[np.int64]  # each row's line in the file, from 1
    _texts: Cells
    _layout: Layout

    def __len__(self) -> int:
        return len(self.lines)

    def fields(self, row: int) -> list[str]:
        """All the fields of one row. This is slow, and meant for wording an error."""
        return self._layout.fields(texts_of(self._texts[row : row + 1])[0][:-1])


class Table:
    """An open text file. Look at its first lines, then take its lines or its batches, once."""

    def __init__(self, source: Source) -> None:
        self.path = source.path
        self.comments: list[str] = []  # the skipped lines above the first of `first_lines`
        self.first_lines: list[NumberedLine] = []  # up to MAX_LINES_ABOVE that hold something
        self._blocks = self._read(source)
        taken = []
        for numbers, texts in self._blocks:
            taken.append((numbers, texts))
            wanted = MAX_LINES_ABOVE - len(self.first_lines)
            self.first_lines += islice(_numbered(numbers, texts[:wanted]), wanted)
            if len(self.first_lines) == MAX_LINES_ABOVE:
                break
        self._blocks = chain(taken, self._blocks)

    def layout(self, shape: Shape) -> Layout:
        """Find the separator and the header from the first lines."""
        return find_layout(self.first_lines, shape, self.path)

    def lines(self) -> Iterator[NumberedLine]:
        """Every line that holds something, one by one."""
        for numbers, texts in self._blocks:
            yield from _numbered(numbers, texts)

    def line_blocks(self) -> Iterator[tuple[NDArray[np.int64], Cells]]:
        """The same lines in blocks: their numbers, and their texts, each with its line feed."""
        return self._blocks

    def batches(self, layout: Layout, columns: Sequence[int]) -> Iterator[Batch]:
        """The rows, with these of the layout's columns. Faulty rows are for the caller to find."""
        titles = cells_of([title + "\n" for title in layout.titles])
        for numbers, texts in self._blocks:
            if layout.titles:
                # Joined files repeat their header.
                numbers, texts = _without(numbers, texts, _rows_among(texts, titles))
            if len(numbers):
                found = cut_columns(texts, layout, columns)
                yield Batch(dict(zip(columns, found, strict=True)), numbers, texts, layout)

    def _read(self, source: Source) -> Iterator[tuple[NDArray[np.int64], Cells]]:
        """For each block, the lines that hold something, with their line ends."""
        count, is_at_top = 0, True
        for block in _blocks(source):
            data = np.frombuffer(block, np.uint8)
            offsets = np.append(0, np.flatnonzero(data == ord("\n")) + 1)
            for row in np.flatnonzero(np.diff(offsets) > MAX_LINE + 1)[:1].tolist():
                problem = f"the line has over {MAX_LINE:,} bytes, so this is not a table"
                raise InputError(self.path, problem, count + row + 1)
            texts = cut_into_cells(block, offsets)
            rows = np.flatnonzero(_FIRST_BYTES[data[offsets[:-1]]])
            rows = rows[matches(take(texts, rows), _MAY_BE_NO_ROW)]
            skipped = {
                row: text for row, text in _numbered(rows, take(texts, rows)) if NO_ROW.match(text)
            }
            if is_at_top:
                self.comments += (x for at, (row, x) in enumerate(skipped.items()) if at == row)
                del self.comments[:-_COMMENTS_KEPT]
                is_at_top = len(skipped) == len(texts)
            numbers = np.arange(count + 1, count + 1 + len(texts))
            count += len(texts)
            if len(skipped) < len(texts):
                yield _without(numbers, texts, list(skipped))


@contextmanager
def open_table(path: StrPath) -> Iterator[Table]:
    with open_binary(path) as source:
        yield Table(source)


def _blocks(source: Source) -> Iterator[bytes]:
    """Whole lines, each ending in a line feed."""
    data, rest = source.read(max(BLOCK_BYTES, 1024)), b""
    if foreign := describe_foreign(data):
        raise InputError(source.path, foreign)
    task = "reading " + ("standard input" if source.path == "-" else os.path.basename(source.path))
    while data or rest:
        advance(task, source.consumed, source.size)
        # A carriage return at the very end waits, since its line feed may come next.
        end = max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1
        if end:
            block, rest = b"".join([rest, memoryview(data)[:end]]), data[end:]
        elif data and len(rest) <= MAX_LINE:
            block, rest = b"", rest + data
        else:
            block, rest = rest + b"\n", b""
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if block:
            # Joining files leaves a byte-order mark at the start of any line.
            yield block.replace(_BOM, b"") if _BOM[:1] in block else block
        data = source.read(BLOCK_BYTES)


def _numbered(numbers: NDArray[np.int64], texts: Cells) -> Iterator[NumberedLine]:
    return zip(numbers[: len(texts)].tolist(), (x[:-1] for x in texts_of(texts)), strict=True)


def _rows_among(texts: Cells, wanted: Cells) -> list[int]:
    return pc.indices_nonzero(pc.is_in(texts, wanted)).to_pylist()


def _without(
    numbers: NDArray[np.int64], texts: Cells, rows: list[int]
) -> tuple[NDArray[np.int64], Cells]:
    if not rows:
        return numbers, texts
    kept = np.delete(np.arange(len(numbers)), rows)
    return numbers[kept], take(texts, kept)
