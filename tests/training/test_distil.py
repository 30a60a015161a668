from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from sklearn.base import clone

from helpers import random_windows
from labelled_data import motif_windows
from sixmascan import score_windows
from sixmascan.engine.layout import lay_out
from sixmascan.engine.leaves import fixed_point
from sixmascan.engine.scorer import first_layer
from sixmascan.evaluation.wording import model_lines
from sixmascan.labels.windows import Labelled
from sixmascan.model.encodings import encode
from sixmascan.model.file import to_bytes
from sixmascan.training import distil, teacher
from sixmascan.training.rounding import round_leaves
from sixmascan.training.settings import Settings
from sixmascan.training.stacking import Work
from sixmascan.training.train import train

TEST = motif_windows(600, seed=3, noise=0)


def distilled(labelled, steps, related=(), threads=1):
    """With fewer and shorter lessons than usual, to be quick."""
    with (
        patch.multiple(teacher, _FEWEST_STEPS=steps, _MOST_SITES=0),
        patch.multiple(distil, _TEACHERS=1, _MADE_UP_FOR_A_SITE=5),
    ):
        settings = Settings(trees=8, distil=True)
        return train([labelled], settings, related=related, work=Work(threads))


@pytest.fixture(scope="module")
def trained():
    contrary = motif_windows(400, seed=2, noise=0)
    contrary = replace(contrary, labels=~contrary.labels)
    return distilled(motif_windows(400, noise=0), 100, [contrary])


def test_it_learns_the_motif_beside_a_related_species_that_lacks_it(trained):
    assert np.mean((score_windows(TEST.windows, trained.model) >= 0.5) == TEST.labels) > 0.9


def test_rounded_students_score_as_their_libraries_do_from_one_byte_a_leaf(trained, cpu):
    outputs = trained.fitted.outputs(TEST.windows)
    assert (outputs.std(axis=0) > 0.1).all()
    assert np.abs(first_layer(trained.model, TEST.windows) - outputs).max() < 1e-5
    folds = [fold for learner in trained.model.learners for fold in learner.folds]
    assert {fixed_point(lay_out(fold).tables)[0].planes for fold in folds} == {1}


def test_a_network_cannot_pass_a_fold_s_labels_on_to_that_fold_s_trees():
    noise = Labelled("noise", random_windows(200), np.arange(200) % 2 == 0)
    result = distilled(noise, 100)
    assert np.ptp(result.fitted.outputs(noise.windows)) > 0.3
    assert result.evaluation.ranking.auc() < 0.62


def test_the_number_of_threads_changes_no_byte():
    one, three = (distilled(motif_windows(100), 5, threads=threads) for threads in (1, 3))
    assert to_bytes(one.model) == to_bytes(three.model)


@pytest.mark.parametrize("student", distil.students(0, trees=6, depth=4).values(), ids=type)
def test_rounding_moves_a_prediction_by_less_than_a_step_for_each_tree(student):
    features, margins = encode(TEST.windows, "splits"), np.where(TEST.labels, 3.1, -2.3)
    student = clone(student).fit(features, margins)
    before = student.predict(features)
    round_leaves(student)
    assert 0 < np.abs(student.predict(features) - before).max() < 6 * np.ptp(margins) / 254


@pytest.mark.parametrize("plan", [teacher.QUICK, teacher.THOROUGH])
def test_gradients_equal_finite_differences_of_the_loss(plan):
    rng = np.random.default_rng(0)
    start = teacher.Teacher.untrained(plan, 2, rng)
    network = teacher.Teacher(*([x.astype(float) for x in part] for part in vars(start).values()))
    windows, labels, weights = random_windows(9), rng.integers(2, size=(9, 1)), rng.random((9, 2))
    kept = rng.random((9, plan.filter_outputs[-1])) < 0.7

    def loss():
        margins = network.layers(windows, kept)[-1].output
        return (weights * (np.logaddexp(0, margins) - labels * margins)).sum()

    gradients, before = network.gradients(windows, labels, weights, kept), loss()
    for values, gradient in zip(network.weights + network.biases, gradients, strict=True):
        step = rng.normal(size=values.shape) * 1e-8
        values += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3)
        values -= step


def test_the_model_says_that_it_was_distilled(trained):
    assert "ranked, distilled, trees 8" in "\n".join(model_lines(trained.model))
