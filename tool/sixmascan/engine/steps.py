"""A scorer is a list of steps. Each batch of windows goes through all of them while it is in cache.

Steps hand numbers to each other through channels, which hold a float for each window, and through
rows, which hold a bit for each window of the batch.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.jit.cpu import current_cpu
from sixmascan.jit.kernel import Arguments, Kernel, Record, aligned_empty, compiled
from sixmascan.jit.values import F32, I32, I64, Pointer, Value

MARGIN = 0  # the channel in which a fold model leaves its margin
_LARGEST_BATCH = 512


class Step:
    """A kernel with its arguments."""

    def __init__(
        self,
        write: Callable[..., None],
        settings: Sequence[Hashable],
        *arguments: float | NDArray[Any],
        rows: int = 0,
    ) -> None:
        self.kernel = compiled(write, *settings)
        self.arguments = Arguments(*arguments)
        self.rows = rows  # how many it needs

    @property
    def call(self) -> tuple[int, int]:
        return self.kernel.address, self.arguments.address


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
        self._rows = max(step.rows for step in self._steps), current_cpu().width
        self._channels, self._run = channels, compiled(_run_stages)

    @cached_property
    def _calls(self) -> NDArray[np.int64]:
        return np.array([step.call for step in self._steps])

    def run(self, source: Step, most: int) -> Kept:
        """Take sites from `source`, which has at most so many, until a call of it adds none.

        Those of each call go through the first stage at once, while they are in cache. The next
        call's then take the places of the dropped ones.
        """
        capacity = (most // _LARGEST_BATCH + 2) * _LARGEST_BATCH
        centres, windows = np.empty(capacity, np.int32), aligned_empty((2, capacity), np.uint64)
        values = aligned_empty((self._channels, capacity), np.float32)
        rows = aligned_empty(self._rows, np.uint8)
        batch = 0, 0, 0, centres, windows[0], windows[1], values, capacity, rows
        stages = self._calls, self._stage_starts, len(self._stage_starts) - 1
        arguments = Arguments(*batch, *source.call, self._channels, *stages)
        self._run(arguments)
        count = arguments.array[0]
        return Kept(centres[:count], windows[:, :count], values[:, :count])


class Batch:
    """A step's view of the batch in hand: the first of the arguments that `Program.run` packs."""

    def __init__(self, k: Kernel, given: Record | None = None) -> None:
        given = given or k.callers_arguments
        self.count, self.dropped, self.start = given.slot(), given.slot(), given.slot()
        self.centres, self.strong, self.keto = given.array(I32), given.array(I64), given.array(I64)
        self._values, self._capacity = given.array(F32), given.integer()
        self.rows = given.array(k.cpu.vector)
        self.first = self.start.now

    def whole_channel(self, number: Value | int) -> Pointer:
        return self._values + self._capacity * number

    def channel(self, number: Value | int) -> Pointer:
        """A channel from the batch's first window on."""
        return self.whole_channel(number) + self.first


def _run_stages(k: Kernel) -> None:
    given = k.arguments
    batch = Batch(k, given)
    source, channels = (given.array(I64), given.array(I64)), given.integer()
    calls, stage_starts, stages = given.array(I64), given.array(I64), given.integer()
    stage = k.variable(I64, 0)
    with k.repeat(lambda: stage.now < stages):
        is_first, number = stage.now.equals(0), stage.now
        begin = is_first.choose(batch.count.now, 0)
        with k.when(is_first):
            k.call(*source)
        stage.now += (~is_first | batch.count.now.equals(begin)).to(I64)
        batch.dropped.now = 0
        with k.loop(begin, batch.count.now, k.cpu.batch) as first:
            batch.start.now = first
            with k.when(is_first), k.loop(MARGIN + 1, channels) as channel:
                vectors = (batch.whole_channel(channel) + first).of(k.cpu.vector)
                for i in range(32):
                    vectors[i] = 0
            with k.loop(stage_starts[number], stage_starts[number + 1]) as step:
                call = Record(calls + step * 2)
                k.call(call.array(I64), call.array(I64))
        batch.count.now -= batch.dropped.now


def drop_below(channel: int, least: float) -> Step:
    """Drop the sites whose value in a channel is below `least`. No other channel moves along."""
    return Step(_drop_below, (), channel, least)


def _drop_below(k: Kernel) -> None:
    batch = Batch(k)
    values, least = batch.whole_channel(k.arguments.integer()), k.arguments.real(F32)
    end = (batch.first + k.cpu.batch).at_most(batch.count.now)
    kept = k.variable(I64, batch.first - batch.dropped.now)
    with k.loop(batch.first, end, 64) as first:
        survivors = ((values + first).of(F32.times(64)).now >= least).bits()
        survivors &= k.constant(I64, -1) >> (first + 64 - end).at_least(0)
        with k.each_set_bit(survivors) as i:
            for array in (values, batch.centres, batch.strong, batch.keto):
                array[kept.now] = array[first + i]
            kept.now += 1
    batch.dropped.now = end - kept.now
