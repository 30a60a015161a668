"""Ranking genes or regions by their calls, so that neither length nor a tiny count wins."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers

_Z = NormalDist().inv_cdf(0.975)


class Ranked(NamedTuple):
    row: int
    scored: int
    calls: int
    expected: float  # the calls at the whole scan's rate
    lower_bound: float


def lower_bounds(calls: Integers, expected: NDArray[np.floating]) -> NDArray[np.float64]:
    """The lower end of the calls' 95% Poisson interval (Byar's formula), over `expected` + 1.

    Without the 1, a single call in a gene of three bases would still rank first.
    """
    count = calls.clip(min=1)
    fewest = calls * (1 - 1 / (9 * count) - _Z / (3 * np.sqrt(count))) ** 3
    return np.asarray(fewest / (expected + 1))


def ranked(scored: Integers, calls: Integers, rate: float, most: int) -> list[Ranked]:
    """Those with more calls than expected come first, since length alone raises the others."""
    # There may be millions of regions. Those with no call all tie, so a few stand for them.
    rows = np.union1d(np.flatnonzero(calls), np.arange(min(most, len(calls))))
    scored, calls = scored[rows], calls[rows]
    expected = scored * rate
    bounds = lower_bounds(calls, expected)
    best = np.lexsort((-bounds, calls <= expected))[:most]
    return list(map(Ranked, *(x[best].tolist() for x in (rows, scored, calls, expected, bounds))))
