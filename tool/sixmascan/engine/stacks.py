"""Scoring with a `Stack`. After the last stage, a site's total is its score in millionths."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.answers import answer_tallies, answer_thresholds
from sixmascan.engine.candidates import Candidates
from sixmascan.engine.links import above_zero, add_output, sigmoid
from sixmascan.engine.network import run_network
from sixmascan.engine.rbf import sum_rbf
from sixmascan.engine.sites import Search
from sixmascan.engine.stages import Stage
from sixmascan.engine.steps import OUTPUTS, TOTAL, Step
from sixmascan.engine.trees import sum_forest
from sixmascan.model.forest import Forest
from sixmascan.model.stack import Boosted, Learner, Linear, Network, Rbf, Stack, Vote
from sixmascan.terms import BASE_QUESTIONS, SCALE

# Stages, each with the total that a site needs after it to stay in the running.
Plan = list[tuple[Stage, float]]


class StackScorer:
    def __init__(self, model: Stack) -> None:
        self._plan: Callable[[int], Plan]
        if isinstance(model.second, Linear | Vote):
            self._plan = lru_cache(4)(_WeightedSum(model, model.second).plan)
            return
        steps = _tally_steps(model)
        for channel, learner in enumerate(model.learners, OUTPUTS):
            steps += _learner_steps(model, learner, channel)
        stage = Stage(steps + _second_layer(model.second), OUTPUTS + len(model.learners))
        self._plan = lambda cut: [(stage, cut - 1)]

    def score_search(self, search: Search, cut: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        return self.score(Candidates.from_search(search), cut)

    def score(self, sites: Candidates, cut: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The centres and scores of the sites that may reach the cut."""
        for stage, least in self._plan(cut):
            sites = stage.run(sites, least)
            if not len(sites):
                break
        return sites.centres, np.rint(sites.totals, out=sites.totals).astype(np.int32)


def learner_stage(model: Stack, learner: Learner) -> Stage:
    """A stage that leaves one learner's output as each site's total."""
    return Stage(_tally_steps(model) + _learner_steps(model, learner, TOTAL))


def _tally_steps(model: Stack) -> list[Step]:
    return [answer_tallies(model.tallies)] if len(model.tallies) else []


def _fold_steps(
    model: Stack, fold: Forest | Network, weight: float, channel: int, carry: float = 1
) -> list[Step]:
    link = above_zero if isinstance(model.second, Vote) else sigmoid
    questions = BASE_QUESTIONS + len(model.tallies)
    margin = sum_forest(fold, questions) if isinstance(fold, Forest) else run_network(fold)
    return [margin, add_output(link, weight, target=channel, carry=carry)]


def _learner_steps(model: Stack, learner: Learner, channel: int) -> list[Step]:
    """The first fold replaces what the channel held, and the others add to it."""
    return [
        step
        for number, fold in enumerate(learner.folds)
        for step in _fold_steps(model, fold, 1 / len(learner.folds), channel, min(number, 1))
    ]


def _second_layer(second: Rbf | Boosted) -> list[Step]:
    if isinstance(second, Rbf):
        steps = [sum_rbf(second)]
    else:
        channels = OUTPUTS + second.learner.astype(np.int32)
        answers = answer_thresholds(channels, second.threshold)
        steps = [answers, sum_forest(second.forest, len(channels))]
    return [*steps, add_output(sigmoid, SCALE)]


class _WeightedSum:
    """Exact early exit, for a score that rises with a weighted sum of the fold models.

    Each fold model gives at most 1. After each, a site is dropped if it would miss the cut even
    with the best that the remaining ones can give.
    """

    def __init__(self, model: Stack, second: Linear | Vote) -> None:
        self._second, self._first_steps = second, _tally_steps(model)
        if isinstance(second, Vote):
            weights = [SCALE / len(model.learners)] * len(model.learners)
            self._last_steps = []
        else:
            weights = second.weights.tolist()
            self._last_steps = [add_output(sigmoid, SCALE, bias=second.bias, source=TOTAL, carry=0)]
        folds = [
            (weight / len(learner.folds), fold)
            for weight, learner in zip(weights, model.learners, strict=True)
            for fold in learner.folds
            if weight
        ]
        # Those that can rule out the most for their cost go first. The order, and so the rounding,
        # does not depend on the cut.
        folds.sort(key=lambda pair: -abs(pair[0]) / _cost(pair[1]))
        self._folds = [(weight, _fold_steps(model, fold, weight, TOTAL)) for weight, fold in folds]

    def plan(self, cut: int) -> Plan:
        needed = self._sum_needed(cut)
        best_rest, worst_so_far = sum(max(weight, 0) for weight, _ in self._folds), 0.0
        plan: Plan = []
        steps: list[Step] = []
        for weight, fold_steps in self._folds:
            if worst_so_far < needed - best_rest and steps:
                plan.append((Stage(self._first_steps + steps), needed - best_rest))
                steps = []
            steps += fold_steps
            best_rest -= max(weight, 0)
            worst_so_far += min(weight, 0)
        return [*plan, (Stage(self._first_steps + steps + self._last_steps), cut - 1)]

    def _sum_needed(self, cut: int) -> float:
        # Two millionths, and the slack, are more than rounding to floats can add to a score.
        least_score = min(cut, SCALE) - 2
        slack = 1e-4 * sum(abs(weight) for weight, _ in self._folds)
        if isinstance(self._second, Vote):
            return least_score - slack
        odds, bias = least_score / (SCALE - least_score), self._second.bias
        return math.log(odds) - bias - 1e-4 * abs(bias) - slack if odds > 0 else -math.inf


def _cost(fold: Forest | Network) -> int:
    """Roughly, in nodes."""
    return len(fold.question) if isinstance(fold, Forest) else fold.hidden.size
