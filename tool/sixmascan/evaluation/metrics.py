"""How well scores separate 6mA from other adenines. Needs no learner.

Scores have six decimals, so a count for each score holds any number of sites in fixed memory.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sixmascan.terms import SCALE

BALANCED_CUT = SCALE // 2
TOP_SHARES = (0.01, 0.001, 0.0001)


def count_scores(scores: ArrayLike, weights: ArrayLike | None = None) -> NDArray[Any]:
    """How often each printed score occurs, from 0 to 1 in millionths."""
    millionths = np.rint(np.asarray(scores, np.float64) * SCALE).astype(np.intp)
    return np.bincount(millionths, weights, minlength=SCALE + 1)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Each score that occurs, highest first, with the windows that score as much or more."""

    cuts: NDArray[np.int64]  # in millionths; the first is above every score
    true: NDArray[np.int64]
    false: NDArray[np.int64]

    @classmethod
    def of_counts(cls, positives: NDArray[Any], negatives: NDArray[Any]) -> "Ranking":
        cuts = np.flatnonzero(positives + negatives)[::-1]
        true, false = (
            np.rint(np.append(0, np.cumsum(counts[cuts]))).astype(np.int64)
            for counts in (positives, negatives)
        )
        return cls(np.append(SCALE + 1, cuts), true, false)

    @classmethod
    def of(cls, labels: ArrayLike, scores: ArrayLike, stands_for: ArrayLike = 1) -> "Ranking":
        """`stands_for` is the number of windows that each one was sampled from."""
        labels, weights = np.asarray(labels, bool), np.asarray(stands_for)
        return cls.of_counts(*(count_scores(scores, rows * weights) for rows in (labels, ~labels)))

    def condensed(self, *cuts: int) -> "Ranking":
        """With each run of scores that only negatives have as one step, which saves memory.

        Every figure over all cuts stays the same, and so do those at the cuts that are given.
        """
        has_sites = np.diff(self.true) > 0
        kept = np.append(has_sites, True) | np.append(True, has_sites)
        kept[[self.step_of(cut) for cut in cuts]] = True
        return Ranking(self.cuts[kept], self.true[kept], self.false[kept])

    def step_of(self, cut: int) -> int:
        """The last step whose windows all reach the cut."""
        return int(np.count_nonzero(self.cuts[1:] >= cut))

    @property
    def positives(self) -> int:
        return int(self.true[-1])

    @property
    def negatives(self) -> int:
        return int(self.false[-1])

    @property
    def recall(self) -> NDArray[np.float64]:
        return self.true / self.positives

    @property
    def precision(self) -> NDArray[np.float64]:
        return self.true / np.maximum(self.true + self.false, 1)

    @property
    def fpr(self) -> NDArray[np.float64]:
        return self.false / self.negatives

    def auc(self) -> float:
        recall = self.recall
        return min(float(np.sum(np.diff(self.fpr) * (recall[1:] + recall[:-1]) / 2)), 1.0)

    def average_precision(self) -> float:
        return float(np.sum(np.diff(self.recall) * self.precision[1:]))

    def confusion(self, cut: int) -> tuple[int, int, int, int]:
        """The true positives, false positives, false negatives and true negatives of a cut."""
        step = self.step_of(cut)
        tp, fp = int(self.true[step]), int(self.false[step])
        return tp, fp, self.positives - tp, self.negatives - fp

    def at_cut(self, cut: int) -> dict[str, float]:
        tp, fp, fn, tn = self.confusion(cut)
        spread = math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
        return {
            "sn": tp / self.positives,
            "sp": tn / self.negatives,
            "acc": (tp + tn) / (self.positives + self.negatives),
            "mcc": (tp * tn - fp * fn) / spread if spread else 0.0,
            "precision": tp / max(tp + fp, 1),
            "calls": tp + fp,
        }

    def at_top(self, share: float) -> dict[str, float]:
        """Among exactly this share of the windows. Those that tie at its edge count in part."""
        taken = max(share * (self.positives + self.negatives), 1)
        found = float(np.interp(taken, self.true + self.false, self.true))
        return {"share": share, "recall": found / self.positives, "precision": found / taken}

    def recall_at_fpr(self, fpr: float) -> float:
        """Of the cut that exactly this share of the negatives reach. Ties count in part."""
        return float(np.interp(fpr * self.negatives, self.false, self.true)) / self.positives

    def best_f1_cut(self) -> int:
        """Midway between the lowest score that the best F1 calls and the highest that it leaves."""
        step = int(np.argmax(self.true / (self.true + self.false + self.positives)))
        return int(self.cuts[step : step + 2].sum() + 1) // 2 if step + 1 < len(self.cuts) else 0


def balanced_metrics(labels: ArrayLike, scores: ArrayLike) -> dict[str, float]:
    """The papers' five figures: `sn`, `sp`, `acc` and `mcc` at a cut of 0.5, and `auc`."""
    return paper_metrics(Ranking.of(labels, scores))


def paper_metrics(ranking: Ranking) -> dict[str, float]:
    at_half = ranking.at_cut(BALANCED_CUT)
    return {**{key: at_half[key] for key in ("sn", "sp", "acc", "mcc")}, "auc": ranking.auc()}
