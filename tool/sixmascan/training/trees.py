"""Trees as the libraries store them, read into one form and packed into a `Forest`."""

import json
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit

from sixmascan.model.forest import LEAF, MAX_LEAF_VALUE, Forest


@dataclass(frozen=True)
class Split:
    column: int
    threshold: float
    below: "Node"  # also where the column equals the threshold
    above: "Node"


Node = Split | float
Trees = tuple[list[Node], float]  # the roots, and the bias of their sum

# Turns (column, threshold) into a question's number and whether "yes" means below,
# or into whether every window lies above.
Ask = Callable[[int, float], tuple[int, bool] | bool]


def pack(roots: Sequence[Node], bias: float, ask: Ask) -> Forest:
    """Lay trees out in level order, leaving out the splits that have only one possible answer."""
    questions: list[int] = []
    values: list[float] = []
    queue = deque(roots)
    while queue:
        node = queue.popleft()
        if not isinstance(node, Split):
            questions.append(LEAF)
            values.append(node)
        elif isinstance(asked := ask(node.column, node.threshold), bool):
            queue.appendleft(node.above if asked else node.below)
        else:
            number, negated = asked
            questions.append(number)
            queue.extend((node.above, node.below) if negated else (node.below, node.above))
    # Classic gradient boosting can give a pure leaf a value that is all but infinite.
    clipped = np.clip(values, -MAX_LEAF_VALUE, MAX_LEAF_VALUE).astype(np.float32)
    return Forest(len(roots), np.array(questions, np.int16), clipped, float(bias))


def _from_arrays(is_leaf: Any, left: Any, right: Any, column: Any, limit: Any, value: Any) -> Node:
    def node(i: int) -> Node:
        if is_leaf[i]:
            return float(value[i])
        return Split(int(column[i]), float(limit[i]), node(left[i]), node(right[i]))

    return node(0)


def _from_sklearn(tree: Any, value: Any) -> Node:
    left, right = tree.children_left, tree.children_right
    return _from_arrays(left < 0, left, right, tree.feature, tree.threshold, value)


def read_xgboost(estimator: Any) -> Trees:
    learner = json.loads(estimator.get_booster().save_raw("json"))["learner"]
    roots = []
    for tree in learner["gradient_booster"]["model"]["trees"]:
        left, right = np.array(tree["left_children"]), tree["right_children"]
        numbers = np.array(tree["split_conditions"], np.float32)  # thresholds and leaf values
        # XGBoost alone sends a value that equals the threshold to the right.
        limit = np.nextafter(numbers, np.float32(-np.inf))
        roots.append(_from_arrays(left < 0, left, right, tree["split_indices"], limit, numbers))
    start = float(learner["learner_model_param"]["base_score"].strip("[]"))
    return roots, logit(start)


def read_lightgbm(estimator: Any) -> Trees:
    def node(described: dict[str, Any]) -> Node:
        if "leaf_value" in described:
            return float(described["leaf_value"])
        children = node(described["left_child"]), node(described["right_child"])
        return Split(described["split_feature"], described["threshold"], *children)

    trees = estimator.booster_.dump_model()["tree_info"]
    return [node(tree["tree_structure"]) for tree in trees], 0.0


def read_gradient_boosting(estimator: Any) -> Trees:
    trees = [stage[0].tree_ for stage in estimator.estimators_]
    roots = [_from_sklearn(tree, tree.value.ravel() * estimator.learning_rate) for tree in trees]
    return roots, logit(estimator.init_.class_prior_[1])


def read_random_forest(estimator: Any) -> Trees:
    """The margin is above 0 where the trees' mean probability is above a half."""
    trees = [member.tree_ for member in estimator.estimators_]
    return [_from_sklearn(tree, tree.value[:, 0, 1] - 0.5) for tree in trees], 0.0
