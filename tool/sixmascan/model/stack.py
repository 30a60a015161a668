"""A two-layer model, as the two papers have them, and as every file of format 1 holds."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from sixmascan.model.base import Model
from sixmascan.model.checks import MAX_WEIGHT, check_array, check_bias, check_range, require
from sixmascan.model.forest import LEAF, MAX_QUESTIONS, Forest
from sixmascan.terms import BASE_QUESTIONS, SCALE, WIDTH

TALLY_TERMS = 5

MAX_FOLD_MODELS = 256
MAX_HIDDEN_UNITS = 1024
MAX_GAMMA = 500.0
MAX_SUPPORT_VECTORS = 250_000


@dataclass(frozen=True, eq=False)
class Network:
    """A perceptron with one ReLU layer over the window's 40 overlapping dinucleotides."""

    hidden: NDArray[np.float32]  # [position, first base, second base, unit], bases as ACGT
    hidden_bias: NDArray[np.float32]
    output: NDArray[np.float32]
    bias: float

    def __post_init__(self) -> None:
        check_array(self.output, np.float32, (None,), "a network's weights")
        units = len(self.output)
        check_range(units, 1, MAX_HIDDEN_UNITS, "a network's number of units")
        check_array(self.hidden, np.float32, (WIDTH - 1, 4, 4, units), "a network's weights")
        check_array(self.hidden_bias, np.float32, (units,), "a network's biases")
        for weights in (self.hidden, self.hidden_bias, self.output):
            check_range(weights, -MAX_WEIGHT, MAX_WEIGHT, "a network's weights")
        check_bias(self.bias)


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
        check_array(self.weights, np.float64, (None,), "the second layer's weights")
        check_range(self.weights, -MAX_WEIGHT, MAX_WEIGHT, "the second layer's weights")
        check_bias(self.bias)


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
        check_array(self.vectors, np.float64, (None, 3), "support vectors")
        check_range(len(self.vectors), 0, MAX_SUPPORT_VECTORS, "the number of support vectors")
        check_range(self.vectors, 0, 1, "support vectors")
        check_array(self.weights, np.float64, (len(self.vectors),), "support vector weights")
        check_range(self.weights, -MAX_WEIGHT, MAX_WEIGHT, "support vector weights")
        require(
            isinstance(self.gamma, float) and 0 < self.gamma <= MAX_GAMMA,
            f"the SVM's gamma must be positive and at most {MAX_GAMMA:g}",
        )
        check_bias(self.bias)


@dataclass(frozen=True, eq=False)
class Boosted:
    """score = sigmoid(margin). Question q asks "is output learner[q] above threshold[q]?"."""

    forest: Forest
    learner: NDArray[np.int16]
    threshold: NDArray[np.float64]

    def __post_init__(self) -> None:
        require(isinstance(self.forest, Forest), "the second layer has no trees")
        check_array(self.learner, np.int16, (None,), "the second layer's questions")
        check_range(len(self.learner), 0, MAX_QUESTIONS, "the number of questions")
        check_array(self.threshold, np.float64, (len(self.learner),), "thresholds")
        check_range(self.threshold, -MAX_WEIGHT, MAX_WEIGHT, "thresholds")
        check_range(self.forest.question, LEAF, len(self.learner) - 1, "a forest's questions")


@dataclass(frozen=True, eq=False)
class Vote:
    """score = the share of learners whose margin is above 0."""


@dataclass(frozen=True, eq=False)
class Stack(Model):
    """A first layer of learners, and a second layer that turns their outputs into a score."""

    learners: tuple[Learner, ...]
    second: Linear | Rbf | Boosted | Vote
    # Question BASE_QUESTIONS + i asks "do at least tallies[i, 0] of the base questions
    # tallies[i, 1:] hold?". Unused terms are -1.
    tallies: NDArray[np.int16] = field(
        default_factory=lambda: np.empty((0, 1 + TALLY_TERMS), np.int16)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            self.learners and all(isinstance(learner, Learner) for learner in self.learners),
            "the first layer has no learners",
        )
        folds = [fold for learner in self.learners for fold in learner.folds]
        check_range(len(folds), 1, MAX_FOLD_MODELS, "the number of fold models")
        check_array(self.tallies, np.int16, (None, 1 + TALLY_TERMS), "tallies")
        check_range(self.tallies[:, 0], 1, TALLY_TERMS, "the counts that tallies ask for")
        check_range(self.tallies[:, 1:], -1, BASE_QUESTIONS - 1, "the terms of tallies")
        questions = BASE_QUESTIONS + len(self.tallies)
        check_range(questions, 0, MAX_QUESTIONS, "the number of questions")
        for fold in folds:
            if isinstance(fold, Forest):
                check_range(fold.question, LEAF, questions - 1, "a forest's questions")
        require(self._layers_fit(), "the second layer does not fit the first")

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
    def highest_score(self) -> int:
        if not isinstance(self.second, Linear):
            return SCALE
        best_margin = self.second.weights.clip(min=0).sum() + self.second.bias
        return math.ceil(SCALE * (1 + math.tanh(best_margin / 2)) / 2)  # the sigmoid
