"""Writing sites as rows of text, in a kernel: Python formats a million rows a second, at best."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from sixmascan.formats.writers.columns import FORMATS
from sixmascan.formats.writers.rows_kernel import NAME_STEP, write_rows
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


class RowWriter:
    """`fpr` gives the share of background at scores in millionths, for formats that show it."""

    def __init__(
        self, format_: str, fpr: Callable[[NDArray[np.int32]], NDArray[np.float64]] | None
    ) -> None:
        columns, has_header = FORMATS[format_]
        self.header = ("\t".join(columns) + "\n").encode() if has_header else b""
        self._fpr = np.empty(0, np.int32)
        if fpr is None:
            columns = tuple("no_fpr" if column == "fpr" else column for column in columns)
        elif "fpr" in columns:
            self._fpr = np.rint(fpr(np.arange(SCALE + 1, dtype=np.int32)) * _FPR_SCALE).astype("i4")
        self._room = sum(_LONGEST_CELL.get(column, _LONGEST_NUMBER) + 1 for column in columns)
        self._kernel = compiled(write_rows, columns)

    def parts(self, sites: Sites) -> Iterable[memoryview]:
        """The rows. If long names would make them large, each part is made as it is taken."""
        if not len(sites):
            return []
        most = _LARGEST_PART // (max(map(len, sites.pieces.names)) + self._room)
        if len(sites) <= most:
            return [self.rows(sites)]
        parts = np.array_split(np.arange(len(sites)), 8 * len(sites) // most)
        return (self.rows(sites.take(rows)) for rows in parts)

    def rows(self, sites: Sites) -> memoryview:
        pieces = sites.pieces
        joined = "\t".join([*pieces.names, ""]).encode(errors="surrogateescape")
        names = np.frombuffer(joined + bytes(NAME_STEP), np.uint8)
        name_starts = np.concatenate([[0], np.flatnonzero(names == ord("\t")) + 1])
        firsts = np.append(np.searchsorted(sites.centres, pieces.at.astype(np.int32)), len(sites))
        room = np.diff(firsts) @ (np.diff(name_starts) + self._room)
        text = np.empty(room + _SPARE, np.uint8)
        arguments = Arguments(
            *(0, text, _FOUR_DIGITS, len(pieces.names)),
            *(names, name_starts, firsts, pieces.start - pieces.at),
            *(sites.centres, sites.millionths, *sites.bits, sites.cut, self._fpr),
        )
        self._kernel(arguments)
        return text[: arguments.array[0]].data
