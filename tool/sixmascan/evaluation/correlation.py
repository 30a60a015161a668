"""Spearman's correlation, with its 95% confidence interval."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

_FEWEST_PAIRS = 5


def spearman(
    first: NDArray[np.float64], second: NDArray[np.float64]
) -> tuple[float, list[float]] | tuple[None, None]:
    """None if there are too few pairs, or if either side does not vary."""
    if len(first) < _FEWEST_PAIRS or not np.ptp(first) or not np.ptp(second):
        return None, None
    correlation = float(np.corrcoef(_ranks(first), _ranks(second))[0, 1])
    if abs(correlation) == 1:
        return correlation, [correlation, correlation]
    # Fisher's transformation, with Bonett and Wright's variance for ranks.
    error = math.sqrt((1 + correlation**2 / 2) / (len(first) - 3))
    half = NormalDist().inv_cdf(0.975) * error
    return correlation, [math.tanh(math.atanh(correlation) + x) for x in (-half, half)]


def _ranks(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Values that tie share the mean of their ranks."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2
