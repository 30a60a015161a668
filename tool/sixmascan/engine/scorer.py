"""Turning a model into steps, and running them on sites."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.comparisons import answer_tallies, answer_thresholds
from sixmascan.engine.curves import above_zero, add_output, sigmoid
from sixmascan.engine.network import run_network
from sixmascan.engine.program import Program
from sixmascan.engine.rbf import sum_rbf
from sixmascan.engine.rows import answer_bases
from sixmascan.engine.sites import Search, take_packed
from sixmascan.engine.steps import MARGIN, Step, drop_below
from sixmascan.engine.trees import sum_forest
from sixmascan.jit.values import Value
from sixmascan.model.base import Model
from sixmascan.model.cascade import Cascade
from sixmascan.model.forest import Forest
from sixmascan.model.stack import Boosted, Linear, Network, Rbf, Stack, Vote
from sixmascan.packed import Packed, pack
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
        self._model, self._cut = model, cut
        if isinstance(model, Cascade):
            self._stages = _cascade_stages(model)
            return
        assert isinstance(model, Stack)
        second = model.second
        if isinstance(second, Linear | Vote):
            self._program = Program(_weighted_stages(model, second, cut), _OUTPUTS + 1)
        else:
            steps = _first_layer(model) + _second_layer(second)
            self._program = Program([steps], _OUTPUTS + len(model.learners))

    def score(self, search: Search, cut: int = 0) -> Scored:
        columns, windows, millionths = self.score_packed(search.windows, cut)
        return Scored(search.centres[columns], windows, millionths)

    def score_packed(self, windows: Packed, cut: int = 0) -> Scored:
        """In the result, `centres` has each window's column among those given."""
        if isinstance(self._model, Cascade):
            centres = np.arange(windows.shape[1], dtype=np.int32)
            scores = self._model.scale.score(_margins(self._model, self._stages, windows)) * SCALE
        else:
            centres, windows, channels = self._program.run(take_packed(windows), windows.shape[1])
            scores = channels[_SCORE]
        millionths = np.rint(scores).astype(np.int32)
        kept = np.flatnonzero(millionths >= max(cut, self._cut))
        return Scored(centres[kept], windows.take(kept, axis=1), millionths[kept])


@lru_cache(16)
def scorer_for(model: Model) -> Scorer:
    """A scorer that is kept for the next call with this model."""
    return Scorer(model)


def margins(model: Cascade, windows: Packed) -> NDArray[np.float32]:
    """Each window's final margin, before the scale turns it into a score."""
    return _margins(model, _cascade_stages(model), windows)


def _unchanged(x: Value) -> Value:
    return x


def _cascade_stages(model: Cascade) -> list[Program]:
    programs = []
    for stage in model.stages:
        steps = [answer_bases()]
        for weight, forest in zip(stage.weights.tolist(), stage.forests, strict=True):
            steps += [sum_forest(forest, BASE_QUESTIONS)]
            steps += [add_output(_unchanged, MARGIN, forest.bias, weight, _SCORE)]
        programs.append(Program([steps], _OUTPUTS))
    return programs


def _margins(model: Cascade, programs: list[Program], windows: Packed) -> NDArray[np.float32]:
    found, chosen = np.zeros(windows.shape[1], np.float32), np.arange(windows.shape[1])
    for stage, program in zip(model.stages, programs, strict=True):
        if stage.entry is not None:
            chosen = chosen[found[chosen] >= np.float64(stage.entry)]
        added = program.run(take_packed(windows.take(chosen, axis=1)), len(chosen)).channels[_SCORE]
        found[chosen] = found[chosen] * stage.carry + stage.bias + added
    return found


def first_layer(model: Stack, windows: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Each learner's output, as [window, learner], for checked windows of upper-case letters."""
    program = Program([_first_layer(model)], _OUTPUTS + len(model.learners))
    return program.run(take_packed(pack(windows)), len(windows)).channels[_OUTPUTS:].T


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
