"""Decision trees as plain arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.model.checks import check_array, check_bias, check_range, require

LEAF = -1

MAX_QUESTIONS = 4096
MAX_TREES = 20_000
MAX_LEAF_VALUE = 1024.0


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
        check_array(self.question, np.int16, (None,), "a forest's questions")
        check_range(self.question, LEAF, MAX_QUESTIONS - 1, "a forest's questions")
        asks = np.flatnonzero(self.question != LEAF)
        require(
            len(self.question) == self.trees + 2 * len(asks)
            and (asks < self.trees + 2 * np.arange(len(asks))).all(),
            "a forest's nodes do not form trees",
        )
        check_array(self.value, np.float32, (self.trees + len(asks),), "a forest's leaf values")
        check_range(self.value, -MAX_LEAF_VALUE, MAX_LEAF_VALUE, "leaf values")
        check_bias(self.bias, MAX_LEAF_VALUE)
