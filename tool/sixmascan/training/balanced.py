"""A cascade for when there is no genome, and only labelled windows to tell apart.

What matters then is the side of 0 that a margin lies on, and not the order of the best windows. So
the trees are fitted by log loss: to the labels, and to the teacher's odds for made-up windows.
"""

import numpy as np
from scipy.special import expit

from sixmascan.labels.examples import Examples
from sixmascan.packed import pack
from sixmascan.training.booster import fit_booster
from sixmascan.training.fitted_cascade import FittedCascade, Gates
from sixmascan.training.lessons import made_up
from sixmascan.training.teacher import Teacher

_GATE_TREES, _GATE_RATE = 28, 0.4
_NEGATIVES_PAST_THE_GATE = 0.7
_DEPTH = 6
_LABEL_WEIGHT = 1.5  # where a made-up window has 1


def fit_balanced(
    teacher: Teacher, labelled: Examples, trees: int, lesson: int, seed: int, threads: int
) -> FittedCascade:
    """`lesson` is the number of windows to make up."""
    rng, real, labels = np.random.default_rng(seed), pack(labelled.windows), labelled.labels
    # Each label has half of the weight, so that 0 is the cut for balanced classes.
    shares = labelled.weights / (2 * np.bincount(labels, labelled.weights)[labels.astype(int)])
    middles, ends = (real[:, rng.choice(len(labels), lesson, p=shares)] for _ in range(2))
    invented = made_up(middles, ends, rng)
    windows = np.hstack([real, invented])
    chances = np.append(labels, expit(teacher.margins(invented, threads)))
    weights = np.append(_LABEL_WEIGHT * len(labels) * shares, np.ones(lesson))

    gates = Gates()

    def add_stage(count: int, rate: float) -> None:
        rows = gates.admits(windows)
        booster = fit_booster(
            windows[:, rows],
            chances[rows],
            weights[rows],
            count,
            _DEPTH,
            f"fitting stage {len(gates.fitted) + 1} of 2",
            start=gates.margins(windows[:, rows]),
            objective="cross_entropy",
            learning_rate=rate,
            lambda_l2=5.0,
            feature_fraction_bynode=0.5,
            seed=seed,
        )
        gates.add(booster)

    add_stage(min(_GATE_TREES, trees), _GATE_RATE)
    negatives = real[:, ~labels]
    gates.admit_best(negatives, round(_NEGATIVES_PAST_THE_GATE * negatives.shape[1]))
    add_stage(trees, min(0.18 * (300 / trees) ** 0.3, _GATE_RATE))
    return FittedCascade(gates.fitted)
