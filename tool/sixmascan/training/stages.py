"""A cascade for genomes: each stage is fitted to a teacher, on the windows that get that far."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from sixmascan.packed import Packed
from sixmascan.training.booster import Booster, fit_booster, refit_leaves
from sixmascan.training.fitted_cascade import FittedCascade, Gates
from sixmascan.training.lessons import made_up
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
    gates, everything = Gates(), ordinary.shape[1]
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


def _admitted_inventions(
    count: int, sites: Packed, ordinary: Packed, gates: Gates, rng: np.random.Generator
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


def _fit_stage(lesson: _Lesson, gates: Gates, plan: StagePlan, task: str, seed: int) -> Booster:
    """Its trees learn what the stages before it got wrong."""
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
        task,
        # With no noise in its targets, a booster can take long steps.
        learning_rate=min(0.4 * (300 / plan.trees) ** 0.3, 0.8),
        lambda_l2=1.0,
        seed=seed,
    )
    if plan.refit:
        refit_leaves(booster, lesson.windows, errors, weights)
    return booster
