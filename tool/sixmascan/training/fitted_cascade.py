"""A cascade while it is fitted stage by stage, and as LightGBM holds it afterwards."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.scorer import margins
from sixmascan.model.cascade import Cascade, Stage
from sixmascan.packed import Packed
from sixmascan.training.booster import Booster, features, round_leaves, to_forest
from sixmascan.training.scale import SIGMOID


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
                margin[rows] += stage.booster.predict(bases[rows], raw_score=True, num_threads=1)
            if len(rows) and shap:
                parts = stage.booster.predict(bases[rows], pred_contrib=True, num_threads=1)
                values[rows] += np.asarray(parts)[:, :-1]  # the last column is the mean
        return margin, values


class Gates:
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
