"""The checks that each part of a model makes of itself, so that the engine can trust it."""

from typing import Any

import numpy as np

from sixmascan.errors import ModelError

MAX_WEIGHT = 1e6


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ModelError(problem)


def check_array(array: object, dtype: type, shape: tuple[int | None, ...], what: str) -> None:
    require(
        isinstance(array, np.ndarray)
        and array.dtype == dtype
        and array.ndim == len(shape)
        and all(wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)),
        f"{what} have the wrong type or shape",
    )


def check_range(numbers: Any, low: float, high: float, what: str) -> None:
    array = np.asarray(numbers)
    require(
        array.dtype.kind in "iuf" and (not array.size or low <= array.min() <= array.max() <= high),
        f"{what} must lie between {low:g} and {high:g}",
    )


def check_bias(bias: object, limit: float = MAX_WEIGHT) -> None:
    require(isinstance(bias, float) and abs(bias) <= limit, f"a bias must lie within {limit:g}")
