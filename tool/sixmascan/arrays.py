"""What numpy lacks."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


def ranges(first: Integers | int, past: Integers) -> tuple[Integers, Integers]:
    """For every number of each range(first, past): the range's index, and the number."""
    sizes = np.maximum(past - first, 0)
    index = np.repeat(np.arange(len(sizes)), sizes)
    return index, np.arange(len(index)) + (first + sizes - np.cumsum(sizes))[index]


def aligned_empty(shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """An array that starts on a cache line, so that no vector in it straddles two."""
    size = np.dtype(dtype).itemsize * math.prod(shape)
    raw = np.empty(size + 64, np.uint8)
    skip = -raw.ctypes.data % 64
    return raw[skip : skip + size].view(dtype).reshape(shape)
