import numpy as np
import pytest

from helpers import random_windows
from sixmascan.packed import pack, unpack
from sixmascan.training.lessons import made_up
from sixmascan.training.network import DROPOUT_SIZE, Network


def test_gradients_equal_finite_differences_of_the_loss():
    rng = np.random.default_rng(0)
    start = Network.untrained(2, rng)
    network = Network(*([x.astype(float) for x in part] for part in vars(start).values()))
    windows, labels, weights = random_windows(9), rng.integers(2, size=(9, 1)), rng.random((9, 2))
    kept = rng.random((9, DROPOUT_SIZE)) < 0.7

    def loss():
        margins = network.run(windows, kept)[-1].output
        return (weights * (np.logaddexp(0, margins) - labels * margins)).sum()

    gradients, before = network.gradients(windows, labels, weights, kept), loss()
    for values, gradient in zip(network.weights + network.biases, gradients, strict=True):
        step = rng.normal(size=values.shape) * 1e-8
        values += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3)
        values -= step


def test_a_made_up_window_has_one_parent_s_middle_and_the_other_s_ends():
    middles, ends = random_windows(4000, 1), random_windows(4000, 2)
    children = unpack(made_up(pack(middles), pack(ends), np.random.default_rng(0)))
    assert (children[:, 20] == ord("A")).all()
    assert (children == ends)[:, [0, 8, 32, 40]].mean() == pytest.approx(1 - 3 / 64, abs=0.01)
    assert (children == middles)[:, [19, 21]].mean() > 0.85
