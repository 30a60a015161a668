"""Fitted estimators as the plain arrays of `model.stack`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from sixmascan.model import stack
from sixmascan.model.encodings import base_question, columns_of
from sixmascan.model.forest import MAX_LEAF_VALUE, Forest
from sixmascan.model.stack import Boosted, Learner, Linear, Network, Rbf, Stack, Vote
from sixmascan.terms import BASE_QUESTIONS, BASES, WIDTH
from sixmascan.training import trees
from sixmascan.training.learners import Estimator
from sixmascan.training.trees import Node, Split

_TREE_READERS: dict[str, Callable[[Estimator], trees.Trees]] = {
    "XGBClassifier": trees.read_xgboost,
    "LGBMClassifier": trees.read_lightgbm,
    "GradientBoostingClassifier": trees.read_gradient_boosting,
    "RandomForestClassifier": trees.read_random_forest,
}


class _Questions:
    """Numbers the questions that a model's splits ask, and collects the tallies among them."""

    def __init__(self, encoding: str) -> None:
        self._columns = columns_of(encoding)
        self._tallies: dict[tuple[int, ...], int] = {}

    def ask(self, column: int, threshold: float) -> tuple[int, bool] | bool:
        question = self._columns[column].above(threshold)
        if isinstance(question, bool):
            return question
        if len(question.terms) == 1:
            return question.terms[0], question.negated
        unused = (-1,) * (stack.TALLY_TERMS - len(question.terms))
        row = (question.needed, *question.terms, *unused)
        number = BASE_QUESTIONS + self._tallies.setdefault(row, len(self._tallies))
        return number, question.negated

    def tallies(self) -> Any:
        return np.array(list(self._tallies), np.int16).reshape(-1, 1 + stack.TALLY_TERMS)


def to_model(
    folds: Mapping[str, Sequence[Estimator]],
    encoding: str,
    second: Estimator | None,
) -> Stack:
    """Without a second layer, the learners vote."""
    questions = _Questions(encoding)
    learners = []
    for name, estimators in folds.items():
        converted = (_fold_model(estimator, questions.ask) for estimator in estimators)
        learners.append(Learner(name, tuple(converted)))
    return Stack(tuple(learners), _second_layer(second), questions.tallies())


def _fold_model(estimator: Estimator, ask: trees.Ask) -> Forest | Network:
    if read := _TREE_READERS.get(type(estimator).__name__):
        return trees.pack(*read(estimator), ask)
    return _network(estimator) if hasattr(estimator, "coefs_") else _linear_trees(estimator)


def _by_dinucleotide(weights: Any) -> Any:
    """Weights of the dinucleotide columns as [position, first base, second base], without N."""
    return weights.reshape(WIDTH - 1, 5, 5, *weights.shape[1:])[:, :4, :4].astype(np.float32)


def _network(mlp: Estimator) -> Network:
    (hidden, output), (hidden_bias, bias) = mlp.coefs_, mlp.intercepts_
    hidden_bias, output = (x.ravel().astype(np.float32) for x in (hidden_bias, output))
    return Network(_by_dinucleotide(hidden), hidden_bias, output, bias.item())


def _linear_trees(linear: Estimator) -> Forest:
    """A linear model over dinucleotides as a tree for each position, with 16 leaves."""

    def by_base(position: int, nodes: Sequence[Node]) -> Node:
        a, c, g, t = nodes
        is_a, is_g, is_amino = (base_question(position, bases) for bases in ("A", "G", "AC"))
        return Split(is_amino, 0, Split(is_g, 0, t, g), Split(is_a, 0, c, a))

    weights, bias = linear.coef_.ravel(), linear.intercept_.item()
    # Only the margin's sign counts in a vote, so it may shrink to fit the limit.
    scale = min(1.0, MAX_LEAF_VALUE / 2 / max(np.abs(weights).max(), abs(bias), 1))
    table = _by_dinucleotide(weights * scale).tolist()
    roots = [
        by_base(at, [by_base(at + 1, table[at][first]) for first in range(len(BASES))])
        for at in range(WIDTH - 1)
    ]
    return trees.pack(roots, bias * scale, lambda question, _: (question, False))


def _second_layer(estimator: Estimator | None) -> Linear | Rbf | Boosted | Vote:
    if estimator is None:
        return Vote()
    if hasattr(estimator, "calibrated_classifiers_"):
        return _rbf(*estimator.calibrated_classifiers_)
    if hasattr(estimator, "booster_"):
        return _boosted(estimator)
    return Linear(estimator.coef_.ravel().astype(np.float64), estimator.intercept_.item())


def _rbf(calibrated: Any) -> Rbf:
    svm, (platt,) = calibrated.estimator, calibrated.calibrators
    # Platt's sigmoid is 1 / (1 + exp(a * margin + b)).
    bias = -platt.a_ * svm.intercept_.item() - platt.b_
    return Rbf(svm.support_vectors_, -platt.a_ * svm.dual_coef_[0], float(svm._gamma), float(bias))


def _boosted(estimator: Estimator) -> Boosted:
    numbers: dict[tuple[int, float], int] = {}
    forest = trees.pack(
        *trees.read_lightgbm(estimator),
        lambda learner, threshold: (numbers.setdefault((learner, threshold), len(numbers)), False),
    )
    learners, thresholds = np.array(list(numbers), np.float64).reshape(-1, 2).T
    return Boosted(forest, learners.astype(np.int16), thresholds.copy())
