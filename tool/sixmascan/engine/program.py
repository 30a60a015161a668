"""Running stages of steps on sites."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import aligned_empty
from sixmascan.engine.steps import Step, run_stages
from sixmascan.jit.compiler import compiled, current_cpu
from sixmascan.jit.kernel import Arguments

_LARGEST_BATCH = 512


class Kept(NamedTuple):
    """The sites that no step dropped. Each has a column."""

    centres: NDArray[np.int32]
    windows: NDArray[np.uint64]  # the strong bits and the keto bits, as in `terms`
    channels: NDArray[np.float32]


class Program:
    """Stages, each a list of steps. Every batch goes through one stage before the next begins."""

    def __init__(self, stages: Sequence[Sequence[Step]], channels: int) -> None:
        self._steps = [step for stage in stages for step in stage]
        self._stage_starts = np.cumsum([0, *map(len, stages)])
        self._rows = max([0, *(step.rows for step in self._steps)]), current_cpu().width
        self._channels, self._run = channels, compiled(run_stages)
        self._per_thread = threading.local()

    @cached_property
    def _calls(self) -> NDArray[np.int64]:
        return np.array([step.call for step in self._steps])

    def run(self, source: Step, most: int, borrow: bool = False) -> Kept:
        """Take sites from `source`, which has at most so many, until a call of it adds none.

        Those of each call go through the first stage at once, while they are in cache. The next
        call's then take the places of the dropped ones. With `borrow`, the result lasts only until
        this thread's next run.
        """
        capacity = (most // _LARGEST_BATCH + 2) * _LARGEST_BATCH
        centres, windows, values = self._borrowed(capacity) if borrow else self._room(capacity)
        rows = aligned_empty(self._rows, np.uint8)
        batch = 0, 0, 0, centres, windows[0], windows[1], values, len(centres), rows
        stages = self._calls, self._stage_starts, len(self._stage_starts) - 1
        arguments = Arguments(*batch, *source.call, self._channels, *stages)
        self._run(arguments)
        count = arguments.array[0]
        return Kept(centres[:count], windows[:, :count], values[:, :count])

    def _room(self, capacity: int) -> Kept:
        return Kept(
            np.empty(capacity, np.int32),
            aligned_empty((2, capacity), np.uint64),
            aligned_empty((self._channels, capacity), np.float32),
        )

    def _borrowed(self, capacity: int) -> Kept:
        """Where most sites are dropped, little of it is touched, and new room means new pages."""
        room = getattr(self._per_thread, "room", None)
        if room is None or len(room.centres) < capacity:
            room = self._per_thread.room = self._room(capacity)
        return room
