"""Writing sites as rows of text, in a kernel: Python formats a million rows a second, at best."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.formats.writers.columns import FORMATS
from sixmascan.formats.writers.rows_kernel import NAME_STEP, write_rows
from sixmascan.formats.writers.text import tsv_cell
from sixmascan.jit.compiler import compiled
from sixmascan.jit.kernel import Arguments
from sixmascan.results import Sites
from sixmascan.terms import SCALE, WIDTH

_FPR_SCALE = 10**7
_LONGEST_CELL = {"chrom": 0, "start": 16, "end": 16, "window": WIDTH, "strand": 1, "call": 1}
_LONGEST_NUMBER = 9
_LARGEST_PART = 32 << 20
_SPARE = 64  # stores of whole vectors reach past the text
_FOUR_DIGITS = np.indices([10] * 4, np.uint8).reshape(4, -1).T.copy() + ord("0")


class Cells:
    """Texts that are written just as they are, so a user's text must have been through `tsv_cell`.

    Make it once, and use it for any number of batches.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        encoded = [text.encode(errors="surrogateescape") for text in texts]
        self.sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
        self.starts = np.concatenate([[0], np.cumsum(self.sizes)])
        self.text = np.frombuffer(b"".join(encoded) + bytes(NAME_STEP), np.uint8)


class TextColumn(NamedTuple):
    cells: Cells
    index: NDArray[np.integer]  # for each site, the number of its cell


class RowWriter:
    """`fpr` gives the share of background at scores in millionths, for formats that show it.

    `text_columns` names further columns at the end of each row. Each batch then comes with a
    `TextColumn` for each of them.
    """

    def __init__(
        self,
        format_: str,
        fpr: Callable[[NDArray[np.int32]], NDArray[np.float64]] | None,
        text_columns: Sequence[str] = (),
    ) -> None:
        columns, has_header = FORMATS[format_]
        self.header = ("\t".join([*columns, *text_columns]) + "\n").encode() if has_header else b""
        self._for_spreadsheets = format_ == "tsv"
        self._fpr = np.empty(0, np.int32)
        if fpr is None:
            columns = tuple("no_fpr" if column == "fpr" else column for column in columns)
        elif "fpr" in columns:
            self._fpr = np.rint(fpr(np.arange(SCALE + 1, dtype=np.int32)) * _FPR_SCALE).astype("i4")
        self._room = sum(_LONGEST_CELL.get(column, _LONGEST_NUMBER) + 1 for column in columns)
        self._room += len(text_columns)
        self._kernel = compiled(write_rows, columns, len(text_columns))

    def parts(self, sites: Sites, texts: Sequence[TextColumn] = ()) -> Iterable[memoryview]:
        """The rows. If long names would make them large, each part is made as it is taken."""
        if not len(sites):
            return []
        longest = max(map(len, sites.pieces.names)) + self._room
        longest += sum(int(cells.sizes[index].max()) for cells, index in texts)
        most = max(_LARGEST_PART // longest, 8)
        if len(sites) <= most:
            return [self.rows(sites, texts)]
        return (
            self.rows(sites.take(part), [TextColumn(cells, index[part]) for cells, index in texts])
            for part in np.array_split(np.arange(len(sites)), 8 * len(sites) // most)
        )

    def rows(self, sites: Sites, texts: Sequence[TextColumn] = ()) -> memoryview:
        pieces = sites.pieces
        names = Cells(map(tsv_cell, pieces.names) if self._for_spreadsheets else pieces.names)
        firsts = np.append(np.searchsorted(sites.centres, pieces.at.astype(np.int32)), len(sites))
        room = np.diff(firsts) @ (names.sizes + self._room)
        room += sum(cells.sizes[index].sum() for cells, index in texts)
        text = np.empty(room + _SPARE, np.uint8)
        arguments = Arguments(
            *(0, text, _FOUR_DIGITS, len(pieces.names)),
            *(names.text, names.starts, firsts, pieces.start - pieces.at),
            *(sites.centres, sites.millionths, *sites.bits, sites.cut, self._fpr),
            *(x for cells, index in texts for x in (cells.text, cells.starts, index.astype("i4"))),
        )
        self._kernel(arguments)
        return text[: arguments.array[0]].data
