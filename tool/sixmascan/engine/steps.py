"""A scorer is a list of steps. Each batch of windows goes through all of them while it is in cache.

Steps hand numbers to each other through channels, which hold a float for each window, and through
rows, which hold a bit for each window of the batch.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any

from sixmascan.jit.compiler import compiled
from sixmascan.jit.kernel import Arguments, Kernel, Record
from sixmascan.jit.values import F32, I32, I64, Pointer, Value

if TYPE_CHECKING:
    from numpy.typing import NDArray

MARGIN = 0  # the channel in which a fold model leaves its margin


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


def run_stages(k: Kernel) -> None:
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
