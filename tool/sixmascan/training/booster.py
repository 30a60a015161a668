"""LightGBM on a window's bases: fitting trees, and turning them into a `Forest`."""

import math
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from sixmascan.model.encodings import base_codes, question_about
from sixmascan.model.forest import Forest
from sixmascan.packed import Packed, unpack
from sixmascan.progress import advance
from sixmascan.terms import BASES, WIDTH
from sixmascan.training import trees
from sixmascan.training.trees import Node, Split

Booster = lightgbm.Booster

_ROWS_AT_ONCE = 20_000
_SWEEPS, _DAMPING = 4, 5.0  # of `refit_leaves`; damping holds back leaves with few windows
_SETTINGS = {
    "verbosity": -1,
    "deterministic": True,
    "num_threads": 1,  # so that the trees do not depend on the thread count
    "force_row_wise": True,
    "use_quantized_grad": True,  # a third quicker, and no less exact
    "num_grad_quant_bins": 16,
    "quant_train_renew_leaf": True,
    # Each position is a category, and a split may part its four bases in any of the seven ways.
    "max_cat_to_onehot": 1,
    "cat_smooth": 1,
    "cat_l2": 0,
    "min_data_per_group": 10,
    "min_data_in_leaf": 10,
}


def features(windows: Packed) -> NDArray[np.uint8]:
    return base_codes(unpack(windows))


def fit_booster(
    windows: Packed,
    targets: NDArray[Any],
    weights: NDArray[Any] | None,
    count: int,
    depth: int,
    task: str | None = None,
    start: NDArray[Any] | None = None,
    **settings: Any,
) -> Booster:
    """Up to `count` trees, which add to the margins in `start`. `settings` are LightGBM's own.

    With the name of a task, its progress is shown.
    """

    def show(state: Any) -> None:
        if task:
            advance(task, state.iteration + 1, count, "trees")

    settings = {**_SETTINGS, "max_depth": depth, "num_leaves": 2**depth, **settings}
    rows = lightgbm.Dataset(
        features(windows),
        targets,
        weight=weights,
        init_score=start,
        categorical_feature=list(range(WIDTH)),
    )
    return lightgbm.train(settings, rows, count, callbacks=[show])


def refit_leaves(
    booster: Booster, windows: Packed, targets: NDArray[Any], weights: NDArray[Any]
) -> None:
    """Fit all the leaves together, by least squares, with the trees' questions as they are.

    Boosting fits each tree without regard to those that follow, which wastes much of a few trees.
    """
    parts = np.array_split(features(windows), windows.shape[1] // _ROWS_AT_ONCE + 1)
    found = (booster.predict(part, pred_leaf=True, num_threads=1) for part in parts)
    reached = np.hstack([np.asarray(x, np.uint8).reshape(len(x), -1).T for x in found])
    values = _leaf_values(booster)
    errors = targets - sum(tree[leaf] for tree, leaf in zip(values, reached, strict=True))
    for _ in range(_SWEEPS):
        for tree, leaf in zip(values, reached, strict=True):
            weight = np.bincount(leaf, weights, len(tree)) + _DAMPING
            change = np.bincount(leaf, errors * weights, len(tree)) / weight
            tree += change
            errors -= change[leaf]
    _set_leaf_values(booster, values)


def round_leaves(booster: Booster) -> float:
    """Make each leaf take one byte, which the engine sums quickest. The result is their step.

    The booster itself is changed, so its predictions stay the ones to check the engine against.
    """
    values = _leaf_values(booster)
    # The finest power of two in whose steps no tree spans more than a byte.
    widest = max(2**-6, *map(np.ptp, values))
    step = 2.0 ** math.frexp(widest / 254)[1]
    _set_leaf_values(booster, [np.rint(tree / step) * step for tree in values])
    return step


def _leaf_values(booster: Booster) -> list[NDArray[np.float64]]:
    return [
        np.array([booster.get_leaf_output(number, leaf) for leaf in range(tree["num_leaves"])])
        for number, tree in enumerate(booster.dump_model()["tree_info"])
    ]


def _set_leaf_values(booster: Booster, values: list[NDArray[np.float64]]) -> None:
    for number, tree in enumerate(values):
        for leaf, value in enumerate(tree):
            booster.set_leaf_output(number, leaf, value)


def to_forest(booster: Booster) -> Forest:
    def node(described: dict[str, Any]) -> Node:
        if "leaf_value" in described:
            return float(described["leaf_value"])
        # The threshold lists the bases that go left, as in "0||2". Here it becomes their bits.
        left_bases = sum(1 << int(code) for code in described["threshold"].split("||"))
        left, right = node(described["left_child"]), node(described["right_child"])
        return Split(described["split_feature"], left_bases, below=right, above=left)

    def ask(position: int, bits: float) -> tuple[int, bool] | bool:
        bases = "".join(base for code, base in enumerate(BASES) if int(bits) >> code & 1)
        question = question_about(position, bases)
        return question if isinstance(question, bool) else (question.terms[0], question.negated)

    roots = [node(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    return trees.pack(roots, 0.0, ask)
