"""The intervals against other implementations, and against how often they hold the truth."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score

from sixmascan.evaluation.figures import Evaluation, Negatives
from sixmascan.evaluation.intervals import auc_interval, auc_variance, mcc_interval, wilson
from sixmascan.evaluation.metrics import Ranking

SCORES = st.lists(st.sampled_from([0, 200_000, 500_000, 900_000, 10**6]), min_size=2, max_size=20)


def ranking_of(positives, negatives):
    """From millionths, without the million counts that `Ranking.of` goes through."""
    cuts = np.unique(np.concatenate([positives, negatives, [10**6 + 1]]))[::-1]
    true, false = (len(x) - np.searchsorted(np.sort(x), cuts) for x in (positives, negatives))
    return Ranking(cuts, true, false)


@given(st.integers(0, 200), st.integers(0, 200))
def test_a_share_has_the_interval_of_scipy(hits, misses):
    trials = hits + misses + 1
    expected = stats.binomtest(hits, trials).proportion_ci(method="wilson")
    assert wilson(hits / trials, trials) == pytest.approx(list(expected), abs=1e-12)


@given(SCORES, SCORES)
def test_the_variance_of_the_auc_is_delongs_over_all_pairs(positives, negatives):
    pairs = (np.sign(np.subtract.outer(positives, negatives)) + 1) / 2
    expected = sum(x.var(ddof=1) / len(x) for x in (pairs.mean(axis=0), pairs.mean(axis=1)))
    assert auc_variance(ranking_of(positives, negatives)) == pytest.approx(expected, abs=1e-12)


@given(SCORES, SCORES)
def test_every_figure_lies_in_an_interval_that_has_a_width(positives, negatives):
    ranking = ranking_of(positives, negatives)
    figures = Evaluation("", ranking, 900_000, Negatives.GENOME).as_json()
    ends = figures["intervals"]
    groups = [(figures, ends), (figures["default_cut"], ends.pop("default_cut"))]
    groups += zip(figures["top"], ends.pop("top"), strict=True)
    assert sum(len(intervals) for _, intervals in groups) == 7 + 2 + 3 * 2
    for values, intervals in groups:
        for key, (low, high) in intervals.items():
            assert -1 <= low <= values[key] + 1e-12 <= high + 2e-12 <= 1 + 2e-12
            assert high - low > 0.01


def test_a_perfect_result_on_thirty_windows_is_not_certain():
    ranking = ranking_of([900_000] * 30, [100_000] * 30)
    assert auc_interval(ranking) == pytest.approx([30 / (30 + 1.959964**2), 1])
    assert mcc_interval(ranking, 500_000)[0] < 0.9


@pytest.mark.parametrize(("share", "size"), [(0.5, 200), (0.05, 2000)])
def test_the_intervals_hold_the_truth_about_95_times_in_100(share, size):
    rng = np.random.default_rng(0)

    def sample(size):
        labels = rng.random(size) < share
        scores = rng.normal(425_000 + 150_000 * labels, 100_000).astype(int).clip(0, 10**6)
        return labels, scores

    labels, scores = sample(1_000_000)
    truth = {
        "auc": stats.norm.cdf(1.5 / 2**0.5),
        "mcc": np.corrcoef(labels, scores >= 500_000)[0, 1],
        "average_precision": average_precision_score(labels, scores),
        "acc": stats.norm.cdf(0.75),
    }
    held = []
    for labels, scores in (sample(size) for _ in range(600)):
        ranking = ranking_of(scores[labels], scores[~labels])
        ends = Evaluation("", ranking, negatives=Negatives.GENOME).as_json()["intervals"]
        held.append([ends[key][0] <= value <= ends[key][1] for key, value in truth.items()])
    coverage = dict(zip(truth, np.mean(held, axis=0), strict=True))
    assert coverage.pop("average_precision") > 0.92  # this one is known to err on the wide side
    assert coverage == pytest.approx(dict.fromkeys(coverage, 0.95), abs=0.03)
