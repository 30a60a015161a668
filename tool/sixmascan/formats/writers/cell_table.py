"""Writing TSV whose every row has text of its own, a column at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sixmascan.formats.readers.cells import (
    Cells,
    bytes_of,
    cells_of,
    cut_into_cells,
    matches,
    take,
    texts_of,
)
from sixmascan.formats.writers.text import tsv_cell

MISSING = "NA"
_LONGEST_SEQUENCE_SHOWN = 200


def fixed_cells(letters: NDArray[np.uint8]) -> Cells:
    """A cell for each row of ASCII codes."""
    count, width = letters.shape
    return cut_into_cells(letters.tobytes(), np.arange(count + 1) * width)


def chosen_cells(texts: Sequence[str], index: NDArray[Any]) -> Cells:
    return take(cells_of(texts), index.astype(np.int32))


def decimal_cells(numbers: NDArray[np.integer[Any]], decimals: int) -> Cells:
    """Numbers from 0 to 1, given in units of their last decimal. A negative one is missing."""
    letters = np.full((len(numbers), decimals + 2), ord("."), np.uint8)
    rest = numbers.clip(min=0).astype(np.uint32)
    for place in [*range(decimals + 1, 1, -1), 0]:
        tens = rest // 10
        letters[:, place], rest = rest - 10 * tens + ord("0"), tens
    return with_texts(fixed_cells(letters), numbers < 0, MISSING)


def safe_cells(cells: Cells) -> Cells:
    """A user's texts, as `tsv_cell` writes each. Only those that it might change go through it."""
    rows = matches(cells, r'^[^0-9A-Za-z]|["\t]')
    return with_texts(cells, rows, list(map(tsv_cell, texts_of(take(cells, np.flatnonzero(rows))))))


def window_cells(windows: NDArray[np.uint8], faulty: NDArray[np.bool_], given: Cells) -> Cells:
    """The windows, but for a faulty record the start of its sequence as it was `given`."""
    texts = texts_of(take(given, np.flatnonzero(faulty)))
    most = _LONGEST_SEQUENCE_SHOWN
    shown = [text[:most] + "..." if len(text) > most else text or "." for text in texts]
    return with_texts(fixed_cells(windows), faulty, shown)


def with_texts(cells: Cells, rows: NDArray[np.bool_], texts: str | Sequence[str]) -> Cells:
    """With one text in all the marked rows, or a text for each."""
    if not rows.any():
        return cells
    others = cells_of([texts] if isinstance(texts, str) else texts)
    index = np.arange(len(cells))
    index[rows] = len(cells) + np.arange(len(others))
    return take(pa.concat_arrays([cells, others]), index)


def tsv_rows(columns: Sequence[Cells]) -> memoryview:
    tabs, nothing = (np.full((len(columns[0]), width), ord("\t"), np.uint8) for width in (1, 0))
    rows = pc.binary_join_element_wise(*columns, fixed_cells(nothing), fixed_cells(tabs))
    # The empty last column left a tab at the end of each row, in the place of its line end.
    data, offsets = bytes_of(rows)
    text = data[: offsets[-1]].copy()
    text[offsets[1:] - 1] = ord("\n")
    return text.data
