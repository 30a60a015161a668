"""One hold-out for each genome: whole stretches that nothing is fitted on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers
from sixmascan.errors import InputError
from sixmascan.labels.examples import FOLDS
from sixmascan.terms import FLANK

HELD_OUT = FOLDS  # a stretch's part is its fold, or this
ON_A_BORDER = -1  # the part of a window that lies in two stretches
PARTS = FOLDS + 1
_STRETCHES_A_PART = 20
_SHORTEST, _LONGEST = 400, 100_000


@dataclass(frozen=True, eq=False)
class HoldOut:
    """A genome cut into equal stretches, each of which belongs to one fold or is held out.

    A place is a position on all of the genome's sequences, laid end to end.
    """

    length: int
    parts: NDArray[np.int8]

    @classmethod
    def dealt(
        cls, sites: Integers, size: int, measured_size: int, rng: np.random.Generator, source: str
    ) -> HoldOut:
        """`sites` are places in a genome of `size` bases, of which so many were measured."""
        length = int(np.clip(measured_size // (PARTS * _STRETCHES_A_PART), _SHORTEST, _LONGEST))
        count = size // length + 1
        whole = sites[(sites - FLANK) // length == (sites + FLANK) // length]
        richness = np.bincount(whole // length, minlength=count)
        if np.count_nonzero(richness) < PARTS:
            raise InputError(
                source,
                f"its sites lie in fewer than {PARTS} stretches of {length:,} bases, too few to "
                "hold some out; give more",
            )
        # Dealt like cards, the richest in sites first, so that the parts get like shares of them.
        hands = rng.permuted(np.tile(np.arange(PARTS), (count // PARTS + 1, 1)), axis=1)
        parts = np.empty(count, np.int8)
        parts[np.lexsort((rng.random(count), -richness))] = hands.ravel()[:count]
        return cls(length, parts)

    def part(self, centres: Integers) -> NDArray[np.int8]:
        """The part that holds each whole window. So windows of two parts never share a base."""
        first, last = self._parts_of_ends(centres)
        return np.where(first == last, first, np.int8(ON_A_BORDER))

    def touches_held_out(self, centres: Integers) -> NDArray[np.bool_]:
        first, last = self._parts_of_ends(centres)
        return (first == HELD_OUT) | (last == HELD_OUT)

    def _parts_of_ends(self, centres: Integers) -> list[NDArray[np.int8]]:
        return [self.parts[(centres + offset) // self.length] for offset in (-FLANK, FLANK)]
