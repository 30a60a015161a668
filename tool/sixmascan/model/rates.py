"""How often scores occur: among ordinary adenines, and among measured sites that were held out."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.model.checks import check_array, check_range, require
from sixmascan.terms import SCALE

SMALLEST_PRINTED_RATE = 1e-7
# A precision would be mostly chance, unless its calls are this many or hold this many sites.
_ENOUGH_CALLS, _ENOUGH_SITES = 100, 20


def _check_scores(scores: NDArray[np.int32], what: str) -> None:
    check_array(scores, np.int32, (None,), what)
    check_range(scores, 0, SCALE, what)
    require(len(scores) and (scores[:-1] < scores[1:]).all(), f"{what} are missing or out of order")


def _as_high(counts: NDArray[Any]) -> NDArray[np.float64]:
    """From the count at each of some ascending scores, the count at that score or above."""
    return np.cumsum(counts[::-1], dtype=np.float64)[::-1]


@dataclass(frozen=True, eq=False)
class Background:
    """How often each printed score occurs among adenines that the model was not fitted on."""

    scores: NDArray[np.int32]  # in millionths, ascending
    counts: NDArray[np.int32]
    least_rate: float = 0.0  # no score is said to be rarer than this

    def __post_init__(self) -> None:
        _check_scores(self.scores, "background scores")
        check_array(self.counts, np.int32, (len(self.scores),), "background counts")
        check_range(self.counts, 1, np.inf, "background counts")
        require(
            isinstance(self.least_rate, float) and 0 <= self.least_rate <= 1,
            "the background's least rate is no rate",
        )

    @classmethod
    def counted(cls, millionths: NDArray[np.integer], counts: NDArray[np.integer]) -> Background:
        """From scores in any order, which may repeat, and the adenines that have each."""
        scores, places = np.unique(millionths, return_inverse=True)
        least_rate = max(1 / int(counts.sum()), SMALLEST_PRINTED_RATE)
        totals = np.bincount(places, counts)
        return cls(scores.astype(np.int32), totals.astype(np.int32), least_rate)

    @classmethod
    def of(cls, scores: NDArray[np.float64]) -> Background:
        return cls.counted(np.rint(scores * SCALE).astype(int), np.ones(len(scores), int))

    @property
    def size(self) -> int:
        return int(self.counts.sum(dtype=np.int64))

    @property
    def finest_rate(self) -> float:
        """The share that its highest score has, rounded up to two digits."""
        rate = max(int(self.counts[-1]) / self.size, self.least_rate)
        decimals = 1 - math.floor(math.log10(rate))
        return math.ceil(round(rate * 10**decimals, 9)) / 10**decimals

    def shares(self) -> NDArray[np.float64]:
        """For each of `scores`, the share of the background that scores as high."""
        return _as_high(self.counts) / self.size

    def fpr(self, scores: Any) -> NDArray[np.float64]:
        """The share of the background that reaches each score, given in millionths."""
        shares = np.append(self.shares(), 0.0).clip(min=self.least_rate)
        return shares[np.searchsorted(self.scores, scores)]

    def cut(self, fpr: float) -> int:
        """The lowest printed score, in millionths, that at most this share reaches."""
        too_common = self.scores[self.shares() > fpr]
        return int(too_common[-1]) + 1 if len(too_common) else 0


class Expected(NamedTuple):
    """The yield of a cut. A figure that the model cannot know is None."""

    recall: float | None  # the share of measured sites that are called
    precision: float | None  # the share of calls that are measured sites
    measured_on: str | None  # the species, or else the files


UNKNOWN_YIELD = Expected(None, None, None)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """How sites scored that nothing was fitted on. Counts may be estimates from a sample."""

    measured_on: str
    scores: NDArray[np.int32]  # in millionths, ascending
    sites: NDArray[np.float64]  # the number with each score
    # The same for the other adenines of the sites' stretches. None if the sites came as windows,
    # since these do not say how rare sites are.
    others: NDArray[np.float64] | None

    def __post_init__(self) -> None:
        require(
            isinstance(self.measured_on, str) and self.measured_on.isprintable(),
            "the held-out sites have no source",
        )
        _check_scores(self.scores, "held-out scores")
        for counts in (self.sites,) if self.others is None else (self.sites, self.others):
            check_array(counts, np.float64, (len(self.scores),), "held-out counts")
            check_range(counts, 0, 1e15, "held-out counts")
            require(counts.sum() > 0, "held-out counts are missing")

    def expected(self, cut: int) -> Expected:
        """Where the cut leaves too few held-out calls, the precision is that of a looser one."""
        step = int(np.searchsorted(self.scores, cut))
        found = _as_high(self.sites)
        recall = float(found[step] / found[0]) if step < len(found) else 0.0
        if self.others is None:
            return Expected(recall, None, self.measured_on)
        calls = found + _as_high(self.others)
        # Loosening the cut until it held nearly every site would mostly add other adenines.
        is_enough = (calls >= _ENOUGH_CALLS) | (found >= min(_ENOUGH_SITES, found[0] / 2))
        step = min(step, int(is_enough.sum()) - 1)
        return Expected(recall, float(found[step] / calls[step]), self.measured_on)
