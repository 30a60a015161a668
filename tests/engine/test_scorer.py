"""The engine against a walk of each tree, on models of shapes that no library would make."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from engine.oracle import answers, walk
from helpers import random_forest, random_model, random_windows
from sixmascan import score_windows
from sixmascan.engine.scorer import Scorer, first_layer
from sixmascan.jit.backend import usable_cpus
from sixmascan.model import stack
from sixmascan.packed import pack

WINDOWS = random_windows(1300)


def outputs(model, windows):
    yes = answers(windows, model.tallies)
    means = [np.mean([expit(walk(x, yes)) for x in each.folds], axis=0) for each in model.learners]
    return np.column_stack(means)


def assert_scores(model, expected):
    np.testing.assert_allclose(score_windows(WINDOWS, model), expected, rtol=0, atol=3e-6)
    assert np.ptp(expected) > 0.01


@pytest.mark.parametrize(
    "shape",
    [
        *({"depth": depth} for depth in range(1, 8)),
        {"depth": 5, "trees": 333, "size": 0.1},
        {"depth": 11, "trees": 5, "grow": 0.9},
        {"depth": 60, "trees": 70, "grow": 0.5, "size": 0.2},
        {"depth": 3, "size": 4},
        {"depth": 3, "size": 12, "trees": 3},
        # Leaves of one byte, and ones that just miss it.
        *({"depth": depth, "size": 0.49, "step": 2**-8} for depth in range(1, 8)),
        {"depth": 6, "trees": 333, "size": 0.12, "step": 2**-10},
        {"depth": 6, "size": 0.5, "step": 2**-8, "grow": 1},
    ],
    ids=str,
)
def test_trees_of_any_shape_score_as_a_walk_does(cpu, shape):
    model = random_model(**shape)
    assert_scores(model, expit(outputs(model, WINDOWS) @ model.second.weights + model.second.bias))


def test_huge_leaves_do_not_wrap_around(cpu):
    model = random_model(trees=60, depth=2, size=1000)
    np.testing.assert_allclose(first_layer(model, WINDOWS), outputs(model, WINDOWS), atol=1e-3)


def test_tallies_count_their_terms(cpu):
    rng = np.random.default_rng(1)
    terms = np.where(rng.random((600, 5)) < 0.7, rng.integers(0, 287, (600, 5)), -1)
    tallies = np.column_stack([rng.integers(1, 6, 600), terms]).astype(np.int16)
    forests = tuple(random_forest(rng, 40, depth, 887) for depth in (4, 9))
    model = stack.Stack((stack.Learner("a", forests),), stack.Linear(np.ones(1), 0.0), tallies)
    assert_scores(model, expit(outputs(model, WINDOWS)[:, 0]))


@pytest.mark.parametrize("gamma", [0.05, 1.6, 40.0])
def test_rbf_series_equals_the_sum_of_its_gaussians(cpu, gamma):
    rng = np.random.default_rng(2)
    weights = rng.normal(size=300)
    rbf = stack.Rbf(rng.random((300, 3)), weights - weights.mean(), gamma, 0.3)
    model = replace(random_model(size=1.5), second=rbf)
    distances = ((first_layer(model, WINDOWS)[:, None] - rbf.vectors) ** 2).sum(axis=2)
    assert_scores(model, expit(np.exp(-gamma * distances) @ rbf.weights + rbf.bias))


def test_an_rbf_series_is_the_same_when_built_in_parts(monkeypatch):
    rng = np.random.default_rng(2)
    rbf = stack.Rbf(rng.random((300, 3)), rng.normal(size=300) / 9, 2.0, 0.0)
    model = replace(random_model(size=1.5), second=rbf)
    whole = Scorer(model).score_packed(pack(WINDOWS)).millionths
    monkeypatch.setattr("sixmascan.engine.rbf._VECTORS_AT_ONCE", 70)
    assert_scores(model, whole / 1e6)


def test_second_layer_trees_compare_exactly(cpu):
    rng, model = np.random.default_rng(3), random_model()
    first = first_layer(model, WINDOWS).astype(float)
    learner = rng.integers(0, 3, 90).astype(np.int16)
    threshold = first[np.arange(90), learner] + rng.choice([-1e-12, 0, 1e-12], 90)
    second = stack.Boosted(random_forest(rng, 30, 8, 90, 0.7), learner, threshold)
    expected = expit(walk(second.forest, first[:, learner] > threshold))
    assert_scores(replace(model, second=second), expected)


def random_vote(units=21):
    rng = np.random.default_rng(4)
    weights = [
        rng.normal(size=shape).astype(np.float32) for shape in ((40, 4, 4, units), units, units)
    ]
    members = [stack.Network(*weights, 0.5), *(random_forest(rng, size=2) for _ in range(4))]
    return stack.Stack(tuple(stack.Learner("x", (member,)) for member in members), stack.Vote())


def test_vote_counts_a_network_and_forests(cpu):
    model = random_vote()
    network, *forests = (learner.folds[0] for learner in model.learners)
    base = np.searchsorted(list(b"ACGT"), WINDOWS)
    hidden = network.hidden[np.arange(40), base[:, :-1], base[:, 1:]].sum(axis=1)
    margins = [(hidden + network.hidden_bias).clip(0) @ network.output + network.bias]
    margins += [walk(forest, answers(WINDOWS)) for forest in forests]
    assert_scores(model, (np.array(margins) > 0).mean(axis=0))


def test_every_cpu_gives_the_same_scores_to_the_last_digit(monkeypatch):
    model, scores = random_model(trees=100, depth=5), []
    for name in usable_cpus():
        monkeypatch.setenv("SIXMASCAN_CPU", name)
        scores.append(score_windows(WINDOWS, model).tolist())
    assert scores[:-1] == scores[1:]


@given(
    weights=st.none() | st.lists(st.floats(-6, 20) | st.just(0.0), min_size=3, max_size=3),
    bias=st.floats(-15, 5),
    rank=st.integers(0, len(WINDOWS) - 1) | st.integers(-9, -1),
    offset=st.sampled_from([0, 1]),
)
def test_early_exit_loses_no_call(cpu, weights, bias, rank, offset):
    model = random_vote()
    if weights:
        model = replace(random_model(size=3), second=stack.Linear(np.array(weights), bias))
    scorer = Scorer(model)
    every = scorer.score_packed(pack(WINDOWS))
    cut = int(np.sort(every.millionths)[rank]) + offset
    calls, called = scorer.score_packed(pack(WINDOWS), cut), every.millionths >= cut
    assert calls.centres.tolist() == every.centres[called].tolist()
    assert calls.millionths.tolist() == every.millionths[called].tolist()
    assert calls.windows.tolist() == every.windows[:, called].tolist()
