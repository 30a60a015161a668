"""Writing sites as rows of text, in a kernel: Python formats a million rows a second, at best."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.formats.writers.columns import FORMATS
from sixmascan.formats.writers.text import tsv_cell
from sixmascan.jit.arguments import (
    Bytes,
    Int32s,
    Int64s,
    Integer,
    ListOfBytes,
    ListOfInt32s,
    ListOfInt64s,
)
from sixmascan.jit.compiler import run
from sixmascan.jit.kernel import MANY, Kernel
from sixmascan.jit.text import COPY_STEP, FOUR_DIGITS, Coordinates, Text
from sixmascan.jit.values import BIT, I8, I32, I64, Value
from sixmascan.jit.window import on_minus, own_strand
from sixmascan.results import Sites
from sixmascan.terms import BASE_OF_BITS, SCALE, WIDTH

_FPR_SCALE = 10**7
_LONGEST_CELL = {"chrom": 0, "start": 12, "end": 12, "window": WIDTH, "strand": 1, "call": 1}
_LONGEST_NUMBER = 9
_LARGEST_PART = 32 << 20
_SPARE = 64  # stores of whole vectors reach past the text


class Cells:
    """Texts that are written just as they are, so a user's text must have been through `tsv_cell`.

    Make it once, and use it for any number of batches.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        encoded = [text.encode(errors="surrogateescape") for text in texts]
        sizes = np.array([0, *map(len, encoded)], np.int64)
        self.starts, self.sizes = sizes.cumsum(), sizes[1:]
        self.text = np.frombuffer(b"".join(encoded) + bytes(COPY_STEP), np.uint8)


@dataclass(frozen=True)
class TextColumn:
    cells: Cells
    index: NDArray[np.integer]  # for each site, the number of its cell

    @property
    def sizes(self) -> NDArray[np.int64]:
        return self.cells.sizes.take(self.index)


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
        self._columns, self._text_columns = columns, len(text_columns)

    def parts(self, sites: Sites, texts: Sequence[TextColumn] = ()) -> Iterable[memoryview]:
        """The rows. If long names would make them large, each part is made as it is taken."""
        if not len(sites):
            return []
        longest = max(map(len, sites.pieces.names)) + self._room
        longest += sum(int(column.sizes.max()) for column in texts)
        most = max(_LARGEST_PART // longest, 8)
        if len(sites) <= most:
            return [self.rows(sites, texts)]
        return (
            self.rows(sites.take(part), [TextColumn(x.cells, x.index[part]) for x in texts])
            for part in np.array_split(np.arange(len(sites)), 8 * len(sites) // most)
        )

    def rows(self, sites: Sites, texts: Sequence[TextColumn] = ()) -> memoryview:
        pieces = sites.pieces
        names = Cells(map(tsv_cell, pieces.names) if self._for_spreadsheets else pieces.names)
        firsts = sites.centres.searchsorted(pieces.at.astype(np.int32))
        firsts = np.concatenate([firsts, [len(sites)]])
        room = (firsts[1:] - firsts[:-1]) @ (names.sizes + self._room)
        room += sum(column.sizes.sum() for column in texts)
        text = np.empty(room + _SPARE, np.uint8)
        length = run(
            _write_rows,
            self._columns,
            self._text_columns,
            len(sites) >= MANY,
            output=text,
            four_digits=FOUR_DIGITS,
            pieces=len(pieces.names),
            names=names.text,
            name_starts=names.starts,
            firsts=firsts,
            shifts=pieces.start - pieces.at,
            centres=sites.centres,
            scores=sites.millionths,
            strong=sites.bits[0],
            keto=sites.bits[1],
            cut=sites.cut,
            fpr=self._fpr,
            cell_texts=[column.cells.text for column in texts],
            cell_starts=[column.cells.starts for column in texts],
            cell_indexes=[np.ascontiguousarray(column.index, np.int32) for column in texts],
        )
        return text[:length].data


def _write_rows(
    k: Kernel,
    columns: tuple[str, ...],
    text_columns: int,
    many: bool,
    *,
    output: Bytes,
    four_digits: Bytes,
    pieces: Integer,
    names: Bytes,
    name_starts: Int64s,
    firsts: Int64s,
    shifts: Int64s,
    centres: Int32s,
    scores: Int32s,
    strong: Int64s,
    keto: Int64s,
    cut: Integer,
    fpr: Int32s,
    cell_texts: ListOfBytes,
    cell_starts: ListOfInt64s,
    cell_indexes: ListOfInt32s,
) -> Value:
    """Each piece has a name, its first site, and a shift from centres to coordinates."""
    k.optimised = many
    text = Text(k, output, four_digits)
    coordinates = Coordinates(text)
    with k.loop(0, pieces) as piece:
        name, name_size = names + name_starts[piece], name_starts[piece + 1] - name_starts[piece]
        shift = shifts[piece]
        with k.loop(firsts[piece], firsts[piece + 1]) as site:
            start, score = centres[site].to(I64) + shift, scores[site].to(I64)
            plus = start.like(ord("+"))
            cells: dict[str, Callable[[], None]] = {
                "chrom": lambda: text.copy(name, name_size),
                "start": lambda: coordinates.write(start),
                "end": lambda: coordinates.write(start + 1),
                "strand": lambda: text.put(on_minus(keto[site]).choose(plus + 2, plus), 1),
                "score": lambda: text.fraction(score, 6),
                "thousandths": lambda: text.small_number((score.to(I32) + 500) // 1000),
                "fpr": lambda: text.fraction(fpr[score].to(I64), 7),
                "no_fpr": lambda: text.literal(b"NA"),
                "call": lambda: text.put((score >= cut).to(I8) + ord("0"), 1),
                "window": lambda: text.put(_letters(k, strong[site], keto[site]), WIDTH),
            }
            for number, column in enumerate(columns):
                if number:
                    text.literal(b"\t")
                cells[column]()
            for number in range(text_columns):
                text.literal(b"\t")
                cell = cell_starts[number] + cell_indexes[number][site]
                text.copy(cell_texts[number] + cell[0], cell[1] - cell[0])
            text.literal(b"\n")
    return text.length.now


def _letters(k: Kernel, strong: Value, keto: Value) -> Value:
    is_strong, is_keto = (bits.view(BIT.times(64)) for bits in own_strand(strong, keto))
    letter = [k.constant(I8.times(64), ord(base)) for base in BASE_OF_BITS]
    return is_keto.choose(
        is_strong.choose(letter[3], letter[2]), is_strong.choose(letter[1], letter[0])
    )
