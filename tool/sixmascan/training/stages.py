"""Fitting a cascade's stages to a teacher, each on the windows that get as far as that stage."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from sixmascan.engine.scorer import margins
from sixmascan.model.cascade import Cascade, Stage
from sixmascan.packed import Packed
from sixmascan.progress import advance
from sixmascan.training.booster import (
    Booster,
    features,
    fit_booster,
    refit_leaves,
    round_leaves,
    to_forest,
)
from sixmascan.training.lessons import made_up
from sixmascan.training.scale import SIGMOID
from sixmascan.training.teacher import Teacher

_LOWEST_TARGET = -6.0  # trees are not spent on the order of windows that are plainly no sites
_EASY_WEIGHT = 0.1
_SITES_AMONG_PARENTS = 0.25  # of made-up windows; the others are ordinary adenines
_TRIES = 4  # to make up enough windows that reach a stage


class StagePlan(NamedTuple):
    share: float  # of ordinary adenines that enter it
    trees: int
    depth: int
    windows: int  # to learn from
    refit: bool = False  # its leaves all together, which pays where the trees are few


@dataclass(frozen=True, eq=False)
class FittedStage:
    entry: float | None
    booster: Booster


@dataclass(frozen=True, eq=False)
class FittedCascade:
    """The stages as LightGBM holds them. This predicts without the engine."""

    stages: list[FittedStage]

    def to_model(self) -> Cascade:
        return Cascade(tuple(Stage(x.entry, to_forest(x.booster)) for x in self.stages), SIGMOID)

    def margins(self, windows: Packed) -> NDArray[np.float64]:
        return self._run(windows, shap=False)[0]

    def shap_values(self, windows: Packed) -> NDArray[np.float64]:
        """What each position adds to each window's margin, over the stages that it enters."""
        return self._run(windows, shap=True)[1]

    def _run(self, windows: Packed, shap: bool) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        bases = features(windows)
        margin, values, rows = np.zeros(len(bases)), np.zeros(bases.shape), np.arange(len(bases))
        for stage in self.stages:
            rows = rows if stage.entry is None else rows[margin[rows] >= stage.entry]
            if len(rows):
                margin[rows] += stage.booster.predict(bases[rows], num_threads=1)
            if len(rows) and shap:
                parts = stage.booster.predict(bases[rows], pred_contrib=True, num_threads=1)
                values[rows] += np.asarray(parts)[:, :-1]  # the last column is the mean
        return margin, values


class _Lesson(NamedTuple):
    windows: Packed
    targets: NDArray[np.float32]  # the teacher's margins


def fit_stages(
    teacher: Teacher,
    plans: Sequence[StagePlan],
    sites: Packed,
    ordinary: Packed,
    seed: int,
    threads: int,
) -> FittedCascade:
    """`sites` repeat by their weights, and `ordinary` is a fair sample of other adenines."""
    rng = np.random.default_rng(seed)
    gates, everything = _Gates(), ordinary.shape[1]
    lesson = _Lesson(np.empty((2, 0), np.uint64), np.empty(0, np.float32))
    unused = np.ones(everything, bool)  # the ordinary adenines that are in no lesson yet
    for number, plan in enumerate(plans, 1):
        if number > 1:
            gates.admit_best(ordinary, round(plan.share * everything))
            entering = gates.admits(ordinary)
            ordinary, unused = ordinary[:, entering], unused[entering]
            entering = gates.admits(lesson.windows)
            lesson = _Lesson(lesson.windows[:, entering], lesson.targets[entering])

        lacking = max(plan.windows - len(lesson.targets), 0)
        real = rng.permutation(np.flatnonzero(unused))[: lacking // 2]
        unused[real] = False
        invented = _admitted_inventions(lacking - len(real), sites, ordinary, gates, rng)
        new = np.hstack([ordinary[:, real], invented])
        targets = teacher.margins(new, threads).clip(min=_LOWEST_TARGET)
        lesson = _Lesson(np.hstack([lesson.windows, new]), np.append(lesson.targets, targets))
        task = f"fitting stage {number} of {len(plans)}"
        gates.add(_fit_stage(lesson, gates, plan, task, seed))
    return FittedCascade(gates.fitted)


class _Gates:
    """The stages so far, and the margin that a window needs after them to enter the next."""

    def __init__(self) -> None:
        self.fitted: list[FittedStage] = []
        self.entry: float | None = None
        self._stages: list[Stage] = []
        self._model: Cascade | None = None
        self._finest_step = 1.0

    def add(self, booster: Booster) -> None:
        self._finest_step = min(self._finest_step, round_leaves(booster))
        self.fitted.append(FittedStage(self.entry, booster))
        self._stages.append(Stage(self.entry, to_forest(booster)))
        self._model = Cascade(tuple(self._stages), SIGMOID)

    def margins(self, windows: Packed) -> NDArray[np.float32]:
        if self._model is None:
            return np.zeros(windows.shape[1], np.float32)
        return margins(self._model, np.ascontiguousarray(windows))

    def admit_best(self, windows: Packed, count: int) -> None:
        """Set the next entry, so that about this many of the windows reach it."""
        found = np.sort(self.margins(windows))[::-1]
        lowest = float(found[min(count, len(found) - 1)])
        # Halfway between two margins that can occur, so that no rounding decides who enters.
        entry = lowest - self._finest_step / 2
        self.entry = entry if self.entry is None else max(entry, self.entry)

    def admits(self, windows: Packed) -> NDArray[np.bool_]:
        return self.margins(windows) >= (-np.inf if self.entry is None else self.entry)


def _admitted_inventions(
    count: int, sites: Packed, ordinary: Packed, gates: _Gates, rng: np.random.Generator
) -> Packed:
    def parents() -> Packed:
        drawn = [x[:, rng.integers(x.shape[1], size=count)] for x in (sites, ordinary) if x.size]
        return np.where(rng.random(count) < _SITES_AMONG_PARENTS, drawn[0], drawn[-1])

    found = np.empty((2, 0), np.uint64)
    for _ in range(_TRIES):
        if found.shape[1] < count:
            windows = made_up(parents(), parents(), rng)
            found = np.hstack([found, windows[:, gates.admits(windows)]])
    return found[:, :count]


def _fit_stage(lesson: _Lesson, gates: _Gates, plan: StagePlan, task: str, seed: int) -> Booster:
    """Its trees learn what the stages before it got wrong."""

    def show(state: Any) -> None:
        advance(task, state.iteration + 1, plan.trees, "trees")

    so_far = gates.margins(lesson.windows)
    # The order of the better windows matters most, since the next stage or the user takes those.
    better = np.maximum(lesson.targets, so_far) - np.median(lesson.targets)
    errors, weights = lesson.targets - so_far, expit(better) + _EASY_WEIGHT
    booster = fit_booster(
        lesson.windows,
        errors,
        weights,
        plan.trees,
        plan.depth,
        [show],
        # With no noise in its targets, a booster can take long steps.
        learning_rate=min(0.4 * (300 / plan.trees) ** 0.3, 0.8),
        lambda_l2=1.0,
        seed=seed,
    )
    if plan.refit:
        refit_leaves(booster, lesson.windows, errors, weights)
    return booster
