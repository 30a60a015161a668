"""A two-layer model as plain arrays.

Every part checks itself when it is made, so a `Model` that exists is safe to hand to the engine.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import ModelError, UsageError
from sixmascan.terms import BASE_QUESTIONS, SCALE, WIDTH

TALLY_TERMS = 5
LEAF = -1

MAX_QUESTIONS = 4096
MAX_FOLD_MODELS = 256
MAX_TREES = 20_000
MAX_LEAF_VALUE = 1024.0
MAX_WEIGHT = 1e6
MAX_HIDDEN_UNITS = 1024
MAX_GAMMA = 500.0


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ModelError(problem)


def _check_array(array: object, dtype: type, shape: tuple[int | None, ...], what: str) -> None:
    require(
        isinstance(array, np.ndarray)
        and array.dtype == dtype
        and array.ndim == len(shape)
        and all(wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)),
        f"{what} have the wrong type or shape",
    )


def _check_range(numbers: Any, low: float, high: float, what: str) -> None:
    array = np.asarray(numbers)
    require(
        array.dtype.kind in "iuf" and (not array.size or low <= array.min() <= array.max() <= high),
        f"{what} must lie between {low:g} and {high:g}",
    )


def _check_bias(bias: object, limit: float = MAX_WEIGHT) -> None:
    require(isinstance(bias, float) and abs(bias) <= limit, f"a bias must lie within {limit:g}")


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees of any shape. The margin is `bias` plus the value of one leaf of each tree.

    Nodes are in level order across the whole forest, so no pointers are stored: the roots come
    first, and the k-th node that asks a question has its "no" child at `trees + 2 * k` and its
    "yes" child next to it.
    """

    trees: int
    question: NDArray[np.int16]  # for each node, its question's number or LEAF
    value: NDArray[np.float32]  # for each leaf, in node order
    bias: float

    def __post_init__(self) -> None:
        require(
            isinstance(self.trees, int) and 0 < self.trees <= MAX_TREES,
            f"a forest must have 1 to {MAX_TREES:,} trees",
        )
        _check_array(self.question, np.int16, (None,), "a forest's questions")
        _check_range(self.question, LEAF, MAX_QUESTIONS - 1, "a forest's questions")
        asks = np.flatnonzero(self.question != LEAF)
        require(
            len(self.question) == self.trees + 2 * len(asks)
            and (asks < self.trees + 2 * np.arange(len(asks))).all(),
            "a forest's nodes do not form trees",
        )
        _check_array(self.value, np.float32, (self.trees + len(asks),), "a forest's leaf values")
        _check_range(self.value, -MAX_LEAF_VALUE, MAX_LEAF_VALUE, "leaf values")
        _check_bias(self.bias, MAX_LEAF_VALUE)


@dataclass(frozen=True, eq=False)
class Network:
    """A perceptron with one ReLU layer over the window's 40 overlapping dinucleotides."""

    hidden: NDArray[np.float32]  # [position, first base, second base, unit], bases as ACGT
    hidden_bias: NDArray[np.float32]
    output: NDArray[np.float32]
    bias: float

    def __post_init__(self) -> None:
        _check_array(self.output, np.float32, (None,), "a network's weights")
        units = len(self.output)
        _check_range(units, 1, MAX_HIDDEN_UNITS, "a network's number of units")
        _check_array(self.hidden, np.float32, (WIDTH - 1, 4, 4, units), "a network's weights")
        _check_array(self.hidden_bias, np.float32, (units,), "a network's biases")
        for weights in (self.hidden, self.hidden_bias, self.output):
            _check_range(weights, -MAX_WEIGHT, MAX_WEIGHT, "a network's weights")
        _check_bias(self.bias)


@dataclass(frozen=True, eq=False)
class Learner:
    """One member of the first layer. Its output is the mean over its folds of sigmoid(margin)."""

    name: str
    folds: tuple[Forest | Network, ...]

    def __post_init__(self) -> None:
        require(isinstance(self.name, str), "a learner has no name")
        require(
            self.folds and all(isinstance(fold, Forest | Network) for fold in self.folds),
            "a learner has no fold models",
        )


@dataclass(frozen=True, eq=False)
class Linear:
    """score = sigmoid(weights . outputs + bias): a calibrated linear SVM, or a regression."""

    weights: NDArray[np.float64]
    bias: float

    def __post_init__(self) -> None:
        _check_array(self.weights, np.float64, (None,), "the second layer's weights")
        _check_range(self.weights, -MAX_WEIGHT, MAX_WEIGHT, "the second layer's weights")
        _check_bias(self.bias)


@dataclass(frozen=True, eq=False)
class Rbf:
    """score = sigmoid(sum(weights * exp(-gamma * |outputs - vectors|^2)) + bias).

    An RBF SVM over three learners, with its Platt scaling folded into `weights` and `bias`.
    """

    vectors: NDArray[np.float64]
    weights: NDArray[np.float64]
    gamma: float
    bias: float

    def __post_init__(self) -> None:
        _check_array(self.vectors, np.float64, (None, 3), "support vectors")
        _check_range(self.vectors, 0, 1, "support vectors")
        _check_array(self.weights, np.float64, (len(self.vectors),), "support vector weights")
        _check_range(self.weights, -MAX_WEIGHT, MAX_WEIGHT, "support vector weights")
        require(
            isinstance(self.gamma, float) and 0 < self.gamma <= MAX_GAMMA,
            f"the SVM's gamma must be positive and at most {MAX_GAMMA:g}",
        )
        _check_bias(self.bias)


@dataclass(frozen=True, eq=False)
class Boosted:
    """score = sigmoid(margin). Question q asks "is output learner[q] above threshold[q]?"."""

    forest: Forest
    learner: NDArray[np.int16]
    threshold: NDArray[np.float64]

    def __post_init__(self) -> None:
        require(isinstance(self.forest, Forest), "the second layer has no trees")
        _check_array(self.learner, np.int16, (None,), "the second layer's questions")
        _check_range(len(self.learner), 0, MAX_QUESTIONS, "the number of questions")
        _check_array(self.threshold, np.float64, (len(self.learner),), "thresholds")
        _check_range(self.threshold, -MAX_WEIGHT, MAX_WEIGHT, "thresholds")
        _check_range(self.forest.question, LEAF, len(self.learner) - 1, "a forest's questions")


@dataclass(frozen=True, eq=False)
class Vote:
    """score = the share of learners whose margin is above 0."""


@dataclass(frozen=True, eq=False)
class Background:
    """How often each printed score occurs among adenines that the model was not fitted on."""

    scores: NDArray[np.int32]  # in millionths, ascending
    counts: NDArray[np.int32]

    def __post_init__(self) -> None:
        _check_array(self.scores, np.int32, (None,), "background scores")
        _check_array(self.counts, np.int32, (len(self.scores),), "background counts")
        _check_range(self.scores, 0, SCALE, "background scores")
        _check_range(self.counts, 1, np.inf, "background counts")
        require(
            len(self.scores) and (self.scores[:-1] < self.scores[1:]).all(),
            "background scores are missing or out of order",
        )

    @classmethod
    def of(cls, scores: NDArray[np.float64]) -> Background:
        values, counts = np.unique(np.rint(scores * SCALE), return_counts=True)
        return cls(values.astype(np.int32), counts.astype(np.int32))

    def shares(self) -> NDArray[np.float64]:
        """For each of `scores`, the share of the background that scores as high."""
        as_high = np.cumsum(self.counts[::-1], dtype=np.int64)[::-1]
        return as_high / as_high[0]

    def fpr(self, scores: Any) -> NDArray[np.float64]:
        """The share of the background that reaches each score, given in millionths."""
        return np.append(self.shares(), 0.0)[np.searchsorted(self.scores, scores)]

    def cut(self, fpr: float) -> int:
        """The lowest printed score, in millionths, that at most this share reaches."""
        too_common = self.scores[self.shares() > fpr]
        return int(too_common[-1]) + 1 if len(too_common) else 0


@dataclass(frozen=True, eq=False)
class Model:
    """A first layer of learners, and a second layer that turns their outputs into a score."""

    learners: tuple[Learner, ...]
    second: Linear | Rbf | Boosted | Vote
    # Question BASE_QUESTIONS + i asks "do at least tallies[i, 0] of the base questions
    # tallies[i, 1:] hold?". Unused terms are -1.
    tallies: NDArray[np.int16] = field(
        default_factory=lambda: np.empty((0, 1 + TALLY_TERMS), np.int16)
    )
    background: Background | None = None
    cut: int = SCALE // 2  # the default cut, in millionths
    # For people, not for the engine: recipe, data, credit, library versions, accuracy.
    about: dict[str, Any] = field(default_factory=dict)
    name: str = "unsaved"  # the bundled name, or the name of the file it came from

    def __post_init__(self) -> None:
        require(
            self.learners and all(isinstance(learner, Learner) for learner in self.learners),
            "the first layer has no learners",
        )
        folds = [fold for learner in self.learners for fold in learner.folds]
        _check_range(len(folds), 1, MAX_FOLD_MODELS, "the number of fold models")
        _check_array(self.tallies, np.int16, (None, 1 + TALLY_TERMS), "tallies")
        _check_range(self.tallies[:, 0], 1, TALLY_TERMS, "the counts that tallies ask for")
        _check_range(self.tallies[:, 1:], -1, BASE_QUESTIONS - 1, "the terms of tallies")
        questions = BASE_QUESTIONS + len(self.tallies)
        _check_range(questions, 0, MAX_QUESTIONS, "the number of questions")
        for fold in folds:
            if isinstance(fold, Forest):
                _check_range(fold.question, LEAF, questions - 1, "a forest's questions")
        require(self._layers_fit(), "the second layer does not fit the first")
        require(isinstance(self.background, Background | None), "the background is not one")
        require(isinstance(self.cut, int) and 0 <= self.cut <= SCALE + 1, "the cut is no score")
        require(isinstance(self.about, dict), "the description is not a JSON object")

    def _layers_fit(self) -> bool:
        match self.second:
            case Linear(weights=weights):
                return len(weights) == len(self.learners)
            case Rbf(vectors=vectors):
                return vectors.shape[1] == len(self.learners)
            case Boosted(learner=learner):
                return bool(((learner >= 0) & (learner < len(self.learners))).all())
        return isinstance(self.second, Vote) and all(len(x.folds) == 1 for x in self.learners)

    @property
    def ranks(self) -> bool:
        """Whether higher means surer. An RBF SVM bends back at the top; a vote has six scores."""
        return not isinstance(self.second, Rbf | Vote)

    @property
    def fpr_background(self) -> Background | None:
        """The background, if a false-positive rate makes sense for this model."""
        return self.background if self.ranks else None

    def cut_at_fpr(self, fpr: float) -> int:
        if self.fpr_background is None:
            reason = "it has no background" if self.ranks else "its scores do not rank sites"
            raise UsageError(
                f"model {self.name} takes no --fpr, because {reason}; "
                "use --min-score, or a model such as plant"
            )
        return self.fpr_background.cut(fpr)
