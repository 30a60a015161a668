import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

from sixmascan.evaluation.intervals import auc_variance
from sixmascan.evaluation.metrics import Ranking, balanced_metrics

SCORED = st.lists(
    st.tuples(st.booleans(), st.sampled_from([0, 0.2, 0.499999, 0.5, 0.500001, 0.9, 1])),
    min_size=2,
    max_size=30,
)


def split(scored):
    labels, scores = map(np.array, zip(*scored, strict=True))
    assume(labels.any() and not labels.all())
    return labels, scores


@given(SCORED)
def test_the_figures_are_those_of_scikit_learn(scored):
    labels, scores = split(scored)
    calls = scores >= 0.5
    assert balanced_metrics(labels, scores) == pytest.approx(
        {
            "sn": calls[labels].mean(),
            "sp": 1 - calls[~labels].mean(),
            "acc": (calls == labels).mean(),
            "mcc": metrics.matthews_corrcoef(labels, calls),
            "auc": metrics.roc_auc_score(labels, scores),
        }
    )
    expected = metrics.average_precision_score(labels, scores)
    assert Ranking.of(labels, scores).average_precision() == pytest.approx(expected)


@given(SCORED)
def test_no_cut_has_a_better_f1_than_the_chosen_one(scored):
    labels, scores = split(scored)

    def f1(cut):
        calls = scores >= cut
        return 2 * (calls & labels).sum() / (calls.sum() + labels.sum())

    chosen = Ranking.of(labels, scores).best_f1_cut() / 1e6
    assert f1(chosen) == pytest.approx(max(map(f1, scores)))


def test_the_top_share_counts_ties_at_its_edge_in_part():
    labels = [1, 0, 1, 1, 0, 0, 1, 0, 0, 0]
    ranking = Ranking.of(labels, [0.9, 0.8, 0.7, 0.7, 0.7, 0.7, 0.1, 0.1, 0.1, 0.1])
    assert ranking.at_top(0.2) == {"share": 0.2, "recall": 1 / 4, "precision": 1 / 2}
    assert ranking.at_top(0.4) == {"share": 0.4, "recall": 2 / 4, "precision": 2 / 4}


def test_a_sampled_window_counts_as_those_that_it_stands_for():
    weighted = Ranking.of([1, 0, 0, 0], [0.6, 0.7, 0.1, 0.9], stands_for=[1, 1, 3, 0])
    assert (weighted.negatives, weighted.auc()) == (4, 0.75)


@given(SCORED, st.sampled_from([0, 200_000, 500_000, 700_000, 10**6 + 1]))
def test_condensing_a_ranking_changes_no_figure(scored, cut):
    def figures(x):
        over_all_cuts = x.auc(), auc_variance(x), x.average_precision(), x.recall_at_fpr(0.3)
        return [*over_all_cuts, *x.at_top(0.3).values(), *x.confusion(cut)]

    ranking = Ranking.of(*split(scored))
    assert figures(ranking.condensed(cut)) == pytest.approx(figures(ranking))
