"""Fitting a stack's two layers. What is fitted here predicts with the libraries alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from sixmascan.labels.examples import FOLDS
from sixmascan.model.encodings import Windows, encode
from sixmascan.model.stack import Stack
from sixmascan.training.convert import to_model
from sixmascan.training.jobs import one_thread, run_jobs
from sixmascan.training.learners import Estimator

Features = NDArray[np.float32]
Outputs = NDArray[np.float64]  # [window, learner]


def probability(estimator: Estimator, features: Any) -> NDArray[np.float64]:
    """The estimator's probability of 6mA."""
    return estimator.predict_proba(features)[:, 1].astype(np.float64)


@dataclass(frozen=True, eq=False)
class FirstLayer:
    """Each learner's fold models."""

    folds: dict[str, tuple[Estimator, ...]]
    # For each training window, the outputs of the fold models that did not see it.
    out_of_fold: Outputs

    def outputs(self, features: Features) -> Outputs:
        """Each learner's mean over its fold models."""
        with one_thread():
            return np.column_stack(
                [
                    np.mean([probability(x, features) for x in estimators], axis=0)
                    for estimators in self.folds.values()
                ]
            )


def fit_first_layer(
    learners: Mapping[str, Estimator],
    features: Features,
    labels: NDArray[np.bool_],
    fold: NDArray[np.int8],
    threads: int = 1,
) -> FirstLayer:
    """Fit a copy of each learner for each fold, and score that fold's features with it."""
    out_of_fold = np.empty((len(fold), len(learners)))

    def job(column: int, learner: Estimator, number: int) -> Estimator:
        estimator, held = clone(learner), fold == number
        # Learners that draw columns at random should not draw the same ones in each fold.
        estimator.set_params(random_state=(learner.random_state or 0) + number)
        # Tree learners read a column at a time.
        estimator.fit(np.asfortranarray(features[~held]), labels[~held])
        out_of_fold[held, column] = probability(estimator, features[held])
        return estimator

    jobs = [partial(job, i, x, n) for i, x in enumerate(learners.values()) for n in range(FOLDS)]
    fitted = run_jobs(jobs, threads, "fitting the first layer")
    folds = {name: tuple(fitted[i * FOLDS :][:FOLDS]) for i, name in enumerate(learners)}
    return FirstLayer(folds, out_of_fold)


@dataclass(frozen=True, eq=False)
class FittedStack:
    encoding: str
    first: FirstLayer
    second: Estimator  # fitted on `first.out_of_fold`

    def outputs(self, windows: Windows) -> Outputs:
        return self.first.outputs(encode(windows, self.encoding))

    def combine(self, outputs: Outputs) -> NDArray[np.float64]:
        return probability(self.second, outputs)

    def predict(self, windows: Windows) -> NDArray[np.float64]:
        return self.combine(self.outputs(windows))

    @property
    def folds(self) -> dict[str, tuple[Estimator, ...]]:
        return self.first.folds

    def to_model(self) -> Stack:
        return to_model(self.folds, self.encoding, self.second)


@dataclass(frozen=True, eq=False)
class FittedVote:
    encoding: str
    folds: dict[str, tuple[Estimator, ...]]  # one estimator each, fitted on every window

    def outputs(self, windows: Windows) -> Outputs:
        features = encode(windows, self.encoding)
        with one_thread():
            votes = [voter.predict(features) for (voter,) in self.folds.values()]
        return np.column_stack(votes).astype(np.float64)

    def combine(self, outputs: Outputs) -> NDArray[np.float64]:
        return outputs.mean(axis=1)

    def predict(self, windows: Windows) -> NDArray[np.float64]:
        return self.combine(self.outputs(windows))

    def to_model(self) -> Stack:
        return to_model(self.folds, self.encoding, None)


Fitted = FittedStack | FittedVote
