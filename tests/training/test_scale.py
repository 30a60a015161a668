import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import norm

from sixmascan.training.scale import rarity_scale

BACKGROUND = np.random.default_rng(0).normal(-3, 2, 2_000_000).astype(np.float32)
SCALE = rarity_scale(BACKGROUND)


def test_each_tenfold_step_in_rarity_adds_the_same_amount():
    scores = SCALE.score(norm.isf([1e-2, 1e-3, 1e-4], -3, 2))
    step = 0.49 / np.log10((BACKGROUND > 0).sum())
    assert np.diff(scores) == pytest.approx([step, step], abs=0.004)
    assert SCALE.score(BACKGROUND.max()) == pytest.approx(0.99, abs=0.001)


def test_a_half_and_the_scores_below_it_are_the_sigmoid_s():
    margins = np.linspace(-12, 0, 1001)
    assert SCALE.score(margins) == pytest.approx(expit(margins), abs=1e-6)


@given(st.integers(0, 1000), st.integers(10, 5000), st.sampled_from([1 / 256, 0.5, 4]))
def test_the_order_is_kept_among_tied_margins_and_past_the_rarest(seed, count, step):
    background = np.ceil(np.random.default_rng(seed).exponential(1, count) / step) * step
    margins = np.arange(-5, background.max() + 5, 1 / 64)
    scores = rarity_scale(background.astype(np.float32)).score(margins)
    assert (np.diff(np.rint(scores * 1e6)) > 0).all()
    assert scores[-1] < 1
