"""Fitting the two layers. What is fitted here predicts with the libraries alone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from sixmascan.model.encodings import Windows, encode
from sixmascan.model.stack import Stack
from sixmascan.training.convert import to_model
from sixmascan.training.learners import Estimator

FOLDS = 5

Features = NDArray[np.float32]
Outputs = NDArray[np.float64]  # [window, learner]
Fit = Callable[[Estimator, int], object]  # fits an estimator without the fold of this number
Result = TypeVar("Result")


@dataclass(frozen=True)
class Work:
    """How to run fits, and whom to keep informed."""

    threads: int = 1
    progress: Callable[[int, int], object] = lambda done, total: None
    tell: Callable[[str], object] = lambda note: None  # what the data held, and what was dropped

    def run(self, jobs: Sequence[Callable[[], Result]]) -> list[Result]:
        def alone(job: Callable[[], Result]) -> Result:
            # OpenMP's limit belongs to the thread that sets it.
            with threadpool_limits(1, "openmp"):
                return job()

        results = []
        parallel = Parallel(self.threads, backend="threading", return_as="generator")
        self.progress(0, len(jobs))
        with one_thread():
            for result in parallel(delayed(alone)(job) for job in jobs):
                results.append(result)
                self.progress(len(results), len(jobs))
        return results


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep the libraries from starting a thread for each CPU, which would also change rounding."""
    with threadpool_limits(1):
        yield


def stratified_folds(labels: NDArray[np.bool_], seed: int) -> NDArray[np.int8]:
    """A fold for each window: each label's windows are dealt out at random."""
    order = np.lexsort((np.random.default_rng(seed).random(len(labels)), labels))
    fold = np.empty(len(labels), np.int8)
    fold[order] = np.arange(len(labels)) % FOLDS
    return fold


def probability(estimator: Estimator, features: Any, shift: float = 0.0) -> NDArray[np.float64]:
    """The estimator's probability of 6mA, with `shift` added to its log odds."""
    if not hasattr(estimator, "predict_proba"):  # a regressor of log odds
        return expit(estimator.predict(features).astype(np.float64) + shift)
    plain = estimator.predict_proba(features)[:, 1].astype(np.float64)
    raised = plain * np.exp(shift)
    return raised / (raised + (1 - plain))


@dataclass(frozen=True, eq=False)
class FirstLayer:
    """Each learner's fold models."""

    folds: dict[str, tuple[Estimator, ...]]
    # For each training window, the outputs of the fold models that did not see it.
    out_of_fold: Outputs
    shift: float = 0.0

    def outputs(self, features: Features) -> Outputs:
        """Each learner's mean over its fold models."""
        with one_thread():
            return np.column_stack(
                [
                    np.mean([probability(x, features, self.shift) for x in estimators], axis=0)
                    for estimators in self.folds.values()
                ]
            )


def to_labels(
    features: Features,
    labels: NDArray[np.bool_],
    fold: NDArray[np.int8],
    weights: NDArray[np.float64] | None = None,
) -> Fit:
    """Fitting to the labels of the other folds' windows."""

    def fit(estimator: Estimator, number: int) -> None:
        used = fold != number
        given = {} if weights is None else {"sample_weight": weights[used]}
        # Tree learners read a column at a time.
        estimator.fit(np.asfortranarray(features[used]), labels[used], **given)

    return fit


def fit_first_layer(
    learners: Mapping[str, Estimator],
    fit: Fit,
    features: Features,
    fold: NDArray[np.int8],
    work: Work,
    shift: float = 0.0,
) -> FirstLayer:
    """Fit a copy of each learner for each fold, and score that fold's features with it."""
    out_of_fold = np.empty((len(fold), len(learners)))

    def job(column: int, learner: Estimator, number: int) -> Estimator:
        estimator, held = clone(learner), fold == number
        # Learners that draw columns at random should not draw the same ones in each fold.
        estimator.set_params(random_state=(learner.random_state or 0) + number)
        fit(estimator, number)
        out_of_fold[held, column] = probability(estimator, features[held], shift)
        return estimator

    fitted = work.run(
        [partial(job, i, x, n) for i, x in enumerate(learners.values()) for n in range(FOLDS)]
    )
    folds = {name: tuple(fitted[i * FOLDS :][:FOLDS]) for i, name in enumerate(learners)}
    return FirstLayer(folds, out_of_fold, shift)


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
        return to_model(self.folds, self.encoding, self.second, self.first.shift)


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
