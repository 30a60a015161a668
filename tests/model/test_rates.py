from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import random_model
from sixmascan.errors import UsageError
from sixmascan.model.rates import Background, HeldOut


@given(st.lists(st.integers(0, 999), min_size=1, max_size=300))
def test_the_finest_rate_that_a_refusal_names_calls_the_best_of_the_background(thousandths):
    background = Background.of(np.array(thousandths) / 1000)
    model = replace(random_model(), background=background)
    best_share = thousandths.count(max(thousandths)) / len(thousandths)
    with pytest.raises(UsageError, match=f"give {background.finest_rate:.2g} or more"):
        model.cut_at_fpr(best_share * 0.99)
    assert model.cut_at_fpr(float(f"{background.finest_rate:.2g}")) <= 1000 * max(thousandths)


def test_a_cut_with_few_held_out_calls_gets_the_precision_of_the_best_hundred():
    scores = np.int32([100, 200, 300])
    held_out = HeldOut("a test", scores, np.array([10.0, 28, 2]), np.array([900.0, 70, 0]))
    assert held_out.expected(100) == (1, 40 / 1010, "a test")
    assert held_out.expected(101) == (0.75, 0.3, "a test")
    assert held_out.expected(300) == (0.05, 0.3, "a test")
    assert held_out.expected(301) == (0, 0.3, "a test")


@pytest.mark.parametrize("sites", [2, 9, 58, 500])
def test_a_perfect_model_has_a_precision_of_one_however_few_its_held_out_sites(sites):
    scores = np.arange(1000 + sites, dtype=np.int32)
    is_site = (scores >= 1000).astype(float)
    held_out = HeldOut("a test", scores, is_site, 1 - is_site)
    assert {held_out.expected(cut).precision for cut in range(1000, 1001 + sites)} == {1}


def test_a_hundred_calls_give_a_precision_even_with_few_sites_among_them():
    held_out = HeldOut("a test", np.int32([100, 200]), np.array([95.0, 5]), np.array([1e4, 95]))
    assert held_out.expected(200) == (0.05, 0.05, "a test")
