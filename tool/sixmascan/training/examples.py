"""Gathering the rows to fit on, and holding out whole stretches of each genome."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.formats.readers.measured import UNCERTAIN
from sixmascan.labels.genomes import Genome, Positions
from sixmascan.labels.windows import Labelled, redundant
from sixmascan.model.encodings import Windows
from sixmascan.terms import FLANK
from sixmascan.training.stacking import FOLDS, stratified_folds

HELD_OUT = FOLDS  # a stretch's part is its fold, or this
PARTS = FOLDS + 1
_STRETCHES_A_PART = 20
_STRETCH_LIMITS = 400, 100_000


@dataclass(frozen=True, eq=False)
class Examples:
    """Windows to fit on. Each array has an item for each."""

    windows: Windows
    labels: NDArray[np.bool_]
    fold: NDArray[np.int8]
    weights: NDArray[np.float64]
    # The number of labelled windows that it was sampled from: 0 for background and related ones.
    stands_for: NDArray[np.float64]

    @classmethod
    def of(cls, windows: Windows, labels: Any, fold: Any, stands_for: float = 1.0) -> "Examples":
        count = len(windows)
        labels, fold = np.full(count, labels, bool), np.full(count, fold, np.int8)
        return cls(windows, labels, fold, np.ones(count), np.full(count, stands_for))

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(
            *(np.concatenate([getattr(x, item.name) for x in parts]) for item in fields(cls))
        )

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Any) -> "Examples":
        return Examples(*(getattr(self, item.name)[rows] for item in fields(self)))

    def unbiased(self, label: bool, rng: np.random.Generator) -> Windows:
        """Windows of one label in random order, with the taste for hard negatives undone."""
        rows = rng.permutation(np.flatnonzero(self.labels == label))
        weights = self.weights[rows]
        return self.windows[rows[rng.random(len(rows)) * np.quantile(weights, 0.99) < weights]]

    def weighing(self, total: float) -> "Examples":
        """With its weights scaled to this sum."""
        return replace(self, weights=self.weights * total / (self.weights.sum() or 1))


@dataclass(frozen=True, eq=False)
class Stretches:
    """A genome cut into equal stretches, each of which belongs to one fold or is held out.

    A window that crosses a border belongs nowhere, so windows of two parts never share a base.
    """

    genome: Genome
    length: int
    parts: NDArray[np.int8]

    @classmethod
    def of(cls, genome: Genome, rng: np.random.Generator) -> "Stretches":
        size = len(genome.state)
        length = int(np.clip(size // (PARTS * _STRETCHES_A_PART), *_STRETCH_LIMITS))
        state = genome.state.copy()
        for offset in (*range(FLANK), *range(length - FLANK, length)):
            state[offset::length] = UNCERTAIN
        has_sites = len(genome.sites()) > 0
        genome = replace(genome, state=state)
        count = -(-size // length)
        sites = np.bincount(genome.sites() // length, minlength=count)
        usable = np.array(
            [(state[i : i + length] != UNCERTAIN).any() for i in range(0, size, length)]
        )
        if np.count_nonzero(sites if has_sites else usable) < PARTS:
            problem = (
                f"its {'sites' if has_sites else 'adenines'} lie in fewer than {PARTS} stretches "
                f"of {length:,} bases, too few to hold some out; give more"
            )
            raise InputError(genome.source, problem)
        # Dealt like cards, the richest in sites first, so that the parts get like shares of them.
        order = np.lexsort((rng.random(count), ~usable, -sites))
        parts = np.empty(count, np.int8)
        for start in range(0, count, PARTS):
            hand = order[start : start + PARTS]
            parts[hand] = rng.permutation(PARTS)[: len(hand)]
        return cls(genome, length, parts)

    def examples(self, centres: Positions, label: bool) -> Examples:
        """Those of the centres that are not held out."""
        parts = self.parts[centres // self.length]
        fitted = parts != HELD_OUT
        return Examples.of(self.genome.windows(centres[fitted]), label, parts[fitted], 0.0)

    def held_out(self) -> Genome:
        """The genome with nothing known outside its held-out stretches."""
        hidden = np.repeat(self.parts != HELD_OUT, self.length)[: len(self.genome.state)]
        return replace(self.genome, state=np.where(hidden, np.int8(UNCERTAIN), self.genome.state))


def from_labelled(labelled: Labelled, seed: int) -> Examples:
    return Examples.of(labelled.windows, labelled.labels, stratified_folds(labelled.labels, seed))


def pooled(sets: Sequence[Examples]) -> tuple[Examples, dict[str, int]]:
    """The sets as one, cleaned across sets, and the number of windows dropped for each reason."""
    examples = Examples.joined(sets)
    dropped = redundant(examples.windows, examples.labels)
    counts = {reason: int(rows.sum()) for reason, rows in dropped.items() if rows.any()}
    return examples.take(~np.any(list(dropped.values()), axis=0)), counts
