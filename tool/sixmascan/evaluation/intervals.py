"""95% confidence intervals for the figures of an evaluation.

Each is Wilson's interval, which stays between 0 and 1 and keeps a width at a perfect result. A
figure that is no plain share uses the number of trials that would give a share its variance.
"""

import math
from statistics import NormalDist

import numpy as np

from sixmascan.evaluation.metrics import Ranking

Interval = list[float]  # the lower and the upper end, as JSON holds them

_Z = NormalDist().inv_cdf(0.975)


def wilson(share: float, trials: float) -> Interval:
    if not trials:
        return [0.0, 1.0]
    extra = _Z**2 / trials
    middle = (share + extra / 2) / (1 + extra)
    half = math.sqrt(extra * max(share * (1 - share), 0) + extra**2 / 4) / (1 + extra)
    # Rounding must not leave a share of 0 or 1 outside its own interval.
    return [max(min(middle - half, share), 0.0), min(max(middle + half, share), 1.0)]


def auc_variance(ranking: Ranking) -> float:
    """DeLong's estimate: the spread of each window's own share of pairs in the right order."""
    auc, variance = ranking.auc(), 0.0
    for reaching, others_above, mean in (
        (ranking.true, ranking.fpr, 1 - auc),
        (ranking.false, ranking.recall, auc),
    ):
        count = float(reaching[-1])
        placements = (others_above[1:] + others_above[:-1]) / 2  # a tie counts as half
        squares = float(np.sum(np.diff(reaching) * (placements - mean) ** 2))
        variance += squares / (count * max(count - 1, 1))
    return variance


def auc_interval(ranking: Ranking) -> Interval:
    return _with_variance(ranking.auc(), auc_variance(ranking), ranking)


def mcc_interval(ranking: Ranking, cut: int) -> Interval:
    """By the delta method: each window moves the MCC by the slope for its cell of the table."""
    tp, fp, fn, tn = ranking.confusion(cut)
    called, uncalled, positives, negatives = tp + fp, tn + fn, tp + fn, tn + fp
    if not called or not uncalled:
        return [-1.0, 1.0]
    mcc, spread = ranking.at_cut(cut)["mcc"], math.sqrt(called * uncalled * positives * negatives)
    variance = sum(
        count * (opposite / spread - mcc / 2 * (1 / row + 1 / column)) ** 2
        for count, opposite, row, column in (
            (tp, tn, called, positives),
            (fp, -fn, called, negatives),
            (fn, -fp, uncalled, positives),
            (tn, tp, uncalled, negatives),
        )
    )
    return [2 * end - 1 for end in _with_variance((mcc + 1) / 2, variance / 4, ranking)]


def _with_variance(share: float, variance: float, ranking: Ranking) -> Interval:
    # A perfect result, or scores that all tie, show no variance. The rarer label then decides.
    if variance < 1e-24 or not 1e-12 < share < 1 - 1e-12:
        return wilson(share, min(ranking.positives, ranking.negatives))
    return wilson(share, share * (1 - share) / variance)
