"""The `ranked` recipe's model: stages of trees, each of which sees fewer sites than the last."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.model.base import Model
from sixmascan.model.checks import check_array, check_bias, check_range, require
from sixmascan.model.forest import LEAF, Forest
from sixmascan.terms import BASE_QUESTIONS, SCALE

MAX_STAGES = 8


@dataclass(frozen=True, eq=False)
class Stage:
    """A site goes through this stage if its margin so far is at least `entry`.

    The forest's margin is then added to the site's.
    """

    entry: float | None  # None in the first stage, which every site goes through
    forest: Forest

    def __post_init__(self) -> None:
        require(isinstance(self.forest, Forest), "a stage holds something other than trees")
        check_range(self.forest.question, LEAF, BASE_QUESTIONS - 1, "a forest's questions")
        if self.entry is not None:
            check_bias(self.entry)


@dataclass(frozen=True, eq=False)
class ScoreScale:
    """From a margin to a score: straight lines between the scores at evenly spaced margins.

    Margins beyond either end have the score at that end.
    """

    lowest_margin: float
    step: float
    scores: NDArray[np.float32]  # never falling

    def __post_init__(self) -> None:
        check_bias(self.lowest_margin)
        require(isinstance(self.step, float) and 1e-6 <= self.step <= 1e3, "the scale has no step")
        check_array(self.scores, np.float32, (None,), "the scale's scores")
        check_range(len(self.scores), 2, 1 << 16, "the number of the scale's scores")
        check_range(self.scores, 0, 1, "the scale's scores")
        require((np.diff(self.scores) >= 0).all(), "the scale's scores are out of order")

    @property
    def margins(self) -> NDArray[np.float64]:
        return self.lowest_margin + self.step * np.arange(len(self.scores))

    def score(self, margins: NDArray[np.floating]) -> NDArray[np.float64]:
        return np.interp(margins, self.margins, self.scores)


@dataclass(frozen=True, eq=False)
class Cascade(Model):
    """A site's margin starts at 0, and is final at the first stage that it does not enter.

    The early stages are gates: a few trees that dismiss most adenines.
    """

    stages: tuple[Stage, ...]
    scale: ScoreScale

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            isinstance(self.stages, tuple) and all(isinstance(x, Stage) for x in self.stages),
            "the model's stages are damaged",
        )
        check_range(len(self.stages), 1, MAX_STAGES, "the number of stages")
        require(
            [x.entry is None for x in self.stages] == [True] + [False] * (len(self.stages) - 1),
            "every stage but the first needs a margin to enter it",
        )
        require(isinstance(self.scale, ScoreScale), "the model has no scale")

    @property
    def highest_score(self) -> int:
        return math.ceil(float(self.scale.scores[-1]) * SCALE)
