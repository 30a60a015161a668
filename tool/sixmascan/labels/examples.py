"""The windows that a model is fitted on, with their labels, folds and weights."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sixmascan.labels.windows import redundant
from sixmascan.packed import Letters

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Examples:
    """Each array has an item for each window."""

    windows: Letters
    labels: NDArray[np.bool_]
    fold: NDArray[np.int8]
    weights: NDArray[np.float64]
    from_genome: NDArray[np.bool_]  # and not from a file of windows

    @classmethod
    def of(cls, windows: Letters, labels: Any, fold: Any, from_genome: bool = False) -> Examples:
        count = len(windows)
        labels, fold = np.full(count, labels, bool), np.full(count, fold, np.int8)
        return cls(windows, labels, fold, np.ones(count), np.full(count, from_genome))

    @classmethod
    def joined(cls, parts: Sequence[Examples]) -> Examples:
        return cls(
            *(np.concatenate([getattr(x, item.name) for x in parts]) for item in fields(cls))
        )

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Any) -> Examples:
        return Examples(*(getattr(self, item.name)[rows] for item in fields(self)))

    def scaled(self, factor: Any) -> Examples:
        """With its weights multiplied."""
        return replace(self, weights=self.weights * factor)

    def drawn(self, label: bool, count: int, rng: np.random.Generator) -> Letters:
        """So many windows of one label, each as likely as it is heavy. Some may repeat."""
        chances = self.weights * (self.labels == label)
        return self.windows[rng.choice(len(self), count, p=chances / chances.sum())]


def stratified_folds(labels: NDArray[np.bool_], seed: int) -> NDArray[np.int8]:
    """A fold for each window: each label's windows are dealt out at random."""
    order = np.lexsort((np.random.default_rng(seed).random(len(labels)), labels))
    fold = np.empty(len(labels), np.int8)
    fold[order] = np.arange(len(labels)) % FOLDS
    return fold


def pooled(sets: Sequence[Examples]) -> tuple[Examples, dict[str, int]]:
    """The sets as one, cleaned across sets, and the number of windows dropped for each reason."""
    examples = Examples.joined(sets)
    dropped = redundant(examples.windows, examples.labels)
    counts = {reason: int(rows.sum()) for reason, rows in dropped.items() if rows.any()}
    return examples.take(~np.any(list(dropped.values()), axis=0)), counts
