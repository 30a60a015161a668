"""Cascades against a walk of each tree, on a run of bases and on packed windows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.oracle import cascade_margins, random_cascade
from helpers import random_dna
from sixmascan.engine.scorer import Scorer, margins
from sixmascan.engine.sites import Search
from sixmascan.jit.backend import usable_cpus
from sixmascan.packed import unpack

SHAPES = [
    {"stages": 1},
    {"stages": 4, "depth": 5, "size": 0.49, "step": 2**-8},
    {"stages": 5, "depth": 6, "trees": 70, "size": 0.12, "step": 2**-10},
    {"depth": 9, "trees": 4},
]


def search(letters="ACGT"):
    """Among many C and G, a first stage cuts its windows out. Elsewhere it sweeps the bases."""
    bases = random_dna(1500, 1, letters) + "N" * 1100 + random_dna(1111, 2, letters)
    spans = np.array([[20, 700], [777, len(bases) - 20]])
    return Search(np.frombuffer(bases.encode(), np.uint8), spans)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_cascade_scores_as_a_walk_does(cpu, shape):
    model, sites = random_cascade(**shape), search()
    expected, unsure = cascade_margins(model.stages, unpack(sites.windows))
    assert unsure.mean() < 0.01
    assert abs(margins(model, sites.windows) - expected)[~unsure].max() < 1e-5
    scores = Scorer(model).score(sites).millionths / 1e6
    assert abs(scores - model.scale.score(expected))[~unsure].max() < 3e-6
    assert np.ptp(scores) > 0.1


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_every_cpu_gives_the_same_digits(monkeypatch, shape):
    model, scores = random_cascade(**shape), []
    for name in usable_cpus():
        monkeypatch.setenv("SIXMASCAN_CPU", name)
        scores.append(Scorer(model).score(search()).millionths.tolist())
    assert scores[:-1] == scores[1:]


@given(
    seed=st.integers(0, 1000),
    stages=st.integers(1, 5),
    size=st.sampled_from([0.5, 4]),  # with large leaves, many margins lie beyond the scale
    letters=st.sampled_from(["ACGT", "AT" + "CG" * 9]),
    rank=st.floats(0, 1),
    offset=st.sampled_from([0, 1]),
)
def test_calls_are_exactly_the_sites_that_reach_the_cut(
    cpu, seed, stages, size, letters, rank, offset
):
    scorer, sites = Scorer(random_cascade(seed, stages, size=size)), search(letters)
    every = scorer.score_packed(sites.windows).millionths
    cut = int(np.quantile(every, rank, method="nearest")) + offset
    called = np.flatnonzero(every >= cut)
    calls, packed = scorer.score(sites, cut), scorer.score_packed(sites.windows, cut)
    assert calls.centres.tolist() == sites.centres[called].tolist()
    assert packed.centres.tolist() == called.tolist()
    assert calls.millionths.tolist() == packed.millionths.tolist() == every[called].tolist()
    assert calls.windows.tolist() == packed.windows.tolist() == sites.windows[:, called].tolist()


def test_packed_windows_are_scored_alike_in_every_block(monkeypatch):
    model, windows = random_cascade(), search().windows
    whole = Scorer(model).score_packed(windows, 400_000), margins(model, windows)
    monkeypatch.setattr("sixmascan.engine.scorer._BLOCK", 100)
    np.testing.assert_equal(
        (Scorer(model).score_packed(windows, 400_000), margins(model, windows)), whole
    )
    assert Scorer(model).score_packed(windows[:, :0]).millionths.tolist() == []
