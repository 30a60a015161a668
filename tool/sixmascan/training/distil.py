"""A first layer whose trees are fitted to networks' scores rather than to the labels.

Sites are few, and trees learn little from each. A network can score any number of made-up windows,
from which trees of the same size learn most of what it knows.
"""

from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np
from lightgbm import LGBMRegressor
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingRegressor
from xgboost import XGBRegressor

from sixmascan.model.encodings import Windows, encode
from sixmascan.terms import FLANK, WIDTH
from sixmascan.training.examples import Examples
from sixmascan.training.learners import Estimator, lightgbm, xgboost
from sixmascan.training.rounding import round_leaves
from sixmascan.training.stacking import FOLDS, Fit, Work
from sixmascan.training.teacher import Plan, fit_teacher, mutated

_TEACHERS = 2  # for each fold
_MADE_UP_FOR_A_SITE, _MOST_MADE_UP = 30, 350_000
_MUTATIONS = np.where(np.arange(WIDTH) == FLANK, 0, 0.06)
_LONGEST_ARM = 12  # of the piece that two windows exchange
_EASY_WEIGHT = 0.01


def students(seed: int, trees: int, depth: int) -> dict[str, Estimator]:
    """With no noise in their targets, they can take long steps."""
    boosting = {"learning_rate": min(0.4 * (300 / trees) ** 0.3, 0.7), "max_depth": depth}
    return {
        "xgboost": xgboost(
            seed, XGBRegressor, n_estimators=trees, colsample_bynode=0.3, **boosting
        ),
        "histogram-boosting": HistGradientBoostingRegressor(
            max_iter=trees,
            max_leaf_nodes=None,
            max_features=0.3,
            l2_regularization=1.0,
            early_stopping=False,
            random_state=seed,
            **boosting,
        ),
        "lightgbm": lightgbm(
            seed,
            LGBMRegressor,
            n_estimators=trees,
            num_leaves=2**depth,
            feature_fraction_bynode=0.3,
            reg_lambda=1.0,
            **boosting,
        ),
    }


def teach(
    plan: Plan,
    own: Examples,
    related: Sequence[Examples],
    encoding: str,
    shift: float,
    seed: int,
    work: Work,
) -> Fit:
    """Fit each fold's networks without that fold, and return how to fit a student to them.

    `shift` is what a margin needs to suit balanced classes.
    """
    others = [x.windows[x.labels] for x in related if x.labels.any()]
    rng = np.random.default_rng(seed)
    lessons = [_lesson(own.take(own.fold != fold), rng) for fold in range(FOLDS)]

    def score(fold: int, number: int) -> NDArray[np.float32]:
        teacher = fit_teacher(plan, own.take(own.fold != fold), others, (seed, fold, number))
        return teacher.margins(lessons[fold])

    scores = work.run([partial(score, *x) for x in product(range(FOLDS), range(_TEACHERS))])

    def fit(student: Estimator, fold: int) -> None:
        windows, margins = lessons[fold], np.mean(scores[fold * _TEACHERS :][:_TEACHERS], axis=0)
        # The order of the windows that look like sites matters far more than that of the others.
        weights = expit(margins + shift - 1) + _EASY_WEIGHT
        student.fit(encode(windows, encoding), margins, sample_weight=weights)
        round_leaves(student)

    return fit


def _lesson(rows: Examples, rng: np.random.Generator) -> Windows:
    """The negatives, and made-up windows: a site's middle between other ends, slightly changed."""
    sites = rows.take(rows.labels)
    count = min(_MADE_UP_FOR_A_SITE * len(sites), _MOST_MADE_UP)
    middles, ends = (
        sites.windows[rng.choice(len(sites), count, p=sites.weights / sites.weights.sum())]
        for _ in range(2)
    )
    ends[::2] = rows.windows[rng.integers(len(rows), size=len(ends[::2]))]
    left, right = rng.integers(_LONGEST_ARM, size=(2, count, 1))
    offset = np.arange(WIDTH) - FLANK
    joined = np.where((-left <= offset) & (offset <= right), middles, ends)
    return np.concatenate([rows.windows[~rows.labels], mutated(joined, _MUTATIONS, rng)])
