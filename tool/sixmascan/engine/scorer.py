"""Turning a model into steps, and running them on sites."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.comparisons import answer_tallies, answer_thresholds
from sixmascan.engine.curves import above_zero, add_output, sigmoid
from sixmascan.engine.network import run_network
from sixmascan.engine.program import Program
from sixmascan.engine.rbf import sum_rbf
from sixmascan.engine.rows import answer_bases
from sixmascan.engine.sites import Search, whole_windows
from sixmascan.engine.steps import MARGIN, Step, drop_below
from sixmascan.engine.trees import sum_forest
from sixmascan.model.base import Model
from sixmascan.model.forest import Forest
from sixmascan.model.stack import Boosted, Linear, Network, Rbf, Stack, Vote
from sixmascan.terms import BASE_QUESTIONS, SCALE

# The channels after MARGIN: the score, then the weighted total of the first layer or, for a second
# layer that needs them apart, each learner's output.
_SCORE, _OUTPUTS = 1, 2


class Scored(NamedTuple):
    centres: NDArray[np.int32]
    windows: NDArray[np.uint64]
    millionths: NDArray[np.int32]


class Scorer:
    """A model as machine code. With a cut, it gives only the sites that score as much or more."""

    def __init__(self, model: Model, cut: int = 0) -> None:
        assert isinstance(model, Stack)
        self._cut = cut
        second = model.second
        if isinstance(second, Linear | Vote):
            self._program = Program(_weighted_stages(model, second, cut), _OUTPUTS + 1)
        else:
            steps = _first_layer(model) + _second_layer(second)
            self._program = Program([steps], _OUTPUTS + len(model.learners))

    def score(self, search: Search) -> Scored:
        centres, windows, channels = self._program.run(search, search.most, bool(self._cut))
        millionths = np.rint(channels[_SCORE]).astype(np.int32)
        if not self._cut:
            return Scored(centres, windows, millionths)
        kept = np.flatnonzero(millionths >= self._cut)
        return Scored(centres[kept], windows.take(kept, axis=1), millionths[kept])


def first_layer(model: Stack, windows: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Each learner's output, as [window, learner], for checked windows of upper-case letters."""
    program = Program([_first_layer(model)], _OUTPUTS + len(model.learners))
    return program.run(whole_windows(windows), len(windows)).channels[_OUTPUTS:].T


def _answers(model: Stack) -> list[Step]:
    return (
        [answer_bases(), answer_tallies(model.tallies)] if len(model.tallies) else [answer_bases()]
    )


def add_fold(model: Stack, fold: Forest | Network, weight: float, channel: int) -> list[Step]:
    link = above_zero if isinstance(model.second, Vote) else sigmoid
    questions = BASE_QUESTIONS + len(model.tallies)
    margin = sum_forest(fold, questions) if isinstance(fold, Forest) else run_network(fold)
    return [margin, add_output(link, MARGIN, fold.bias, weight, channel)]


def _first_layer(model: Stack) -> list[Step]:
    steps = _answers(model)
    for channel, learner in enumerate(model.learners, _OUTPUTS):
        for fold in learner.folds:
            steps += add_fold(model, fold, 1 / len(learner.folds), channel)
    return steps


def _second_layer(second: Rbf | Boosted) -> list[Step]:
    if isinstance(second, Rbf):
        steps, bias = [sum_rbf(second, _OUTPUTS)], second.bias
    else:
        channels = _OUTPUTS + second.learner.astype(np.int32)
        answers = answer_thresholds(channels, second.threshold)
        steps, bias = [answers, sum_forest(second.forest, len(channels))], second.forest.bias
    return [*steps, add_output(sigmoid, MARGIN, bias, float(SCALE), _SCORE)]


def _weighted_stages(model: Stack, second: Linear | Vote, cut: int) -> list[list[Step]]:
    """Stages with exact early exit, for a score that rises with a weighted sum of the fold models.

    Each fold model gives at most 1. After each, a site is dropped if it would miss the cut even
    with the best that the remaining ones can give.
    """
    # Two millionths, and the slack below, are more than rounding to floats can add to a score.
    least_score = min(cut, SCALE) - 2
    if isinstance(second, Vote):
        weights = [SCALE / len(model.learners)] * len(model.learners)
        total, needed, last = _SCORE, float(least_score), []
    else:
        weights, total = second.weights.tolist(), _OUTPUTS
        odds = least_score / (SCALE - least_score)
        needed = math.log(odds) - second.bias if odds > 0 else -math.inf
        needed -= 1e-4 * abs(second.bias)
        last = [add_output(sigmoid, total, second.bias, float(SCALE), _SCORE)]
    needed -= 1e-4 * sum(map(abs, weights))

    folds = [
        (weight / len(learner.folds), fold)
        for weight, learner in zip(weights, model.learners, strict=True)
        for fold in learner.folds
        if weight
    ]
    # Those that can rule out the most for their cost go first. The order, and so the rounding,
    # does not depend on the cut.
    folds.sort(key=lambda pair: -abs(pair[0]) / cost(pair[1]))
    best_rest, worst_so_far = sum(max(weight, 0) for weight, _ in folds), 0.0
    answers, stages = _answers(model), []
    steps: list[Step] = []
    for weight, fold in folds:
        if worst_so_far < needed - best_rest and steps:
            stages.append([*answers, *steps, drop_below(total, needed - best_rest)])
            steps = []
        steps += add_fold(model, fold, weight, total)
        best_rest -= max(weight, 0)
        worst_so_far += min(weight, 0)
    return [*stages, [*answers, *steps, *last]]


def cost(fold: Forest | Network) -> int:
    """Roughly, in nodes."""
    return len(fold.question) if isinstance(fold, Forest) else fold.hidden.size
