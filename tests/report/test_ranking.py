import numpy as np
import pytest

from sixmascan.report.ranking import lower_bounds, ranked


def test_the_bound_is_that_of_the_exact_poisson_interval():
    # Garwood's lower limits for 0, 5, 10 and 100 events.
    bounds = lower_bounds(np.array([0, 5, 10, 100]), np.full(4, 1.0))
    assert 2 * bounds == pytest.approx([0, 1.6235, 4.7954, 81.364], rel=0.01)


def test_neither_length_nor_a_tiny_count_wins():
    genes = {"long": (100_000, 101), "3 bases": (2, 1), "tRNA": (35, 2), "rich": (1500, 10)}
    genes |= {"long and poor": (1_000_000, 900), "unscored": (0, 0)}
    scored, calls = np.array(list(genes.values())).T
    order = [list(genes)[x.row] for x in ranked(scored, calls, 0.001, 5)]
    assert order == ["rich", "long", "tRNA", "3 bases", "long and poor"]
