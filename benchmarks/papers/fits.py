"""Fitting and predicting, with each result kept on disk so that a run can resume."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray

from sixmascan import score_windows
from sixmascan.labels.examples import stratified_folds
from sixmascan.model.encodings import Windows
from sixmascan.training.learners import Estimator
from sixmascan.training.stacking import (
    Features,
    FirstLayer,
    FittedStack,
    fit_first_layer,
)

Labels = NDArray[np.bool_]


def kept(folder: Path, fit: Callable[..., NDArray[Any]], *arguments: Any) -> NDArray[Any]:
    """`fit(*arguments)`, computed once. Other data or settings give another file."""
    path = folder / f"{fit.__name__}-{joblib.hash(arguments)}.npy"
    if not path.exists():
        unfinished = path.with_suffix(".unfinished.npy")
        np.save(unfinished, fit(*arguments))
        unfinished.replace(path)
    return np.load(path)


def calls(learner: Estimator, train: Features, labels: Labels, test: Features) -> Labels:
    return learner.fit(train, labels).predict(test).astype(bool)


def _first_layer(
    learners: dict[str, Estimator], train: Features, labels: Labels, seed: int
) -> FirstLayer:
    fold = stratified_folds(labels, seed)
    return fit_first_layer(learners, train, labels, fold)


def fold_outputs(
    learner: Estimator, train: Features, labels: Labels, test: Features, seed: int
) -> NDArray[np.float64]:
    """A first-layer learner's out-of-fold outputs, then its fold models' mean on the test rows."""
    layer = _first_layer({"": learner}, train, labels, seed)
    return np.append(layer.out_of_fold, layer.outputs(test))


def stack_scores(
    learners: dict[str, Estimator],
    second: Estimator,
    encoding: str,
    train: Features,
    labels: Labels,
    test: Windows,
    seed: int,
) -> NDArray[np.float64]:
    """Fit both layers, and score with the engine as `sixmascan scan` would."""
    first = _first_layer(learners, train, labels, seed)
    stack = FittedStack(encoding, first, second.fit(first.out_of_fold, labels))
    return score_windows(test, stack.to_model())
