"""A column of a table as a pyarrow array of text, and the ways between it and numpy.

pyarrow's own `array`, `scalar` and `to_numpy` import pandas wherever it is installed, which takes
half a second and 50 MB. These functions go through the arrays' buffers instead.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

# A pyarrow string array with no nulls. It holds the file's bytes, which need not be valid UTF-8.
Cells = Any


def cells_of(texts: Sequence[str]) -> Cells:
    encoded = [text.encode(errors="surrogateescape") for text in texts]
    return cut_into_cells(b"".join(encoded), np.cumsum([0, *map(len, encoded)]))


def cut_into_cells(data: bytes, offsets: NDArray[np.integer[Any]]) -> Cells:
    """Cell i is `data[offsets[i]:offsets[i + 1]]`."""
    buffers = [None, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def texts_of(cells: Cells) -> list[str]:
    return [x.decode(errors="surrogateescape") for x in cells.view(pa.binary()).to_pylist()]


def bytes_of(cells: Cells) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """The reverse of `cut_into_cells`."""
    _, offsets, data = cells.buffers()
    return (
        np.frombuffer(data or b"", np.uint8),
        np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset),
    )


def to_numpy(array: Any, dtype: type[Any]) -> NDArray[Any]:
    """A pyarrow array of numbers or booleans, with no nulls. The result is read-only."""
    if not len(array):
        return np.empty(0, dtype)
    array = array.cast(pa.uint8() if dtype is np.bool_ else pa.from_numpy_dtype(dtype))
    size = np.dtype(dtype).itemsize
    return np.frombuffer(array.buffers()[1], dtype, len(array), size * array.offset)


def from_numpy(values: NDArray[Any]) -> Any:
    """A pyarrow array of the same numbers."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def take(cells: Cells, rows: NDArray[np.integer[Any]]) -> Cells:
    return cells.take(from_numpy(rows))


def matches(cells: Cells, pattern: str) -> NDArray[np.bool_]:
    """Whether each cell holds a match of an RE2 pattern. Each byte counts as one character."""
    return to_numpy(pc.match_substring_regex(cells.view(pa.binary()), pattern), np.bool_)


def distinct(cells: Cells) -> tuple[list[str], NDArray[np.int32]]:
    """The different texts in order of first appearance, and each cell's index among them."""
    data, offsets = bytes_of(cells)
    sizes = np.diff(offsets)
    if len(cells) and (sizes == sizes[0]).all():
        # Most batches of a sorted file have one name throughout, which this finds without hashing.
        text = data[offsets[0] : offsets[-1]].tobytes()
        if text == text[: sizes[0]] * len(cells):
            return texts_of(cells[:1]), np.zeros(len(cells), np.int32)
    encoded = cells.dictionary_encode()
    return texts_of(encoded.dictionary), to_numpy(encoded.indices, np.int32)
