"""Steps, and the batch of windows that they work on.

A step is a kernel that does one thing to a batch, such as summing a forest. Steps hand their
results on through the batch's memory, which is small enough to stay in the fastest cache.
"""

from typing import NamedTuple

from sixmascan.jit.compiler import Call, current_cpu
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import F32, I64, Operand, Pointer, Value

# The channels. MARGIN has the result of the last forest, and TOTAL is what a site carries from
# one stage to the next. A second layer that needs each learner's output finds them from OUTPUTS on.
MARGIN, TOTAL, OUTPUTS = range(3)
VECTORS = 32  # in a channel: one for each bit of a lane

_CACHE_LINE = 64


class Step(NamedTuple):
    call: Call
    answers: int = 0  # how many it needs room for


class Batch:
    """A kernel's view of a batch's memory.

    - `strong` and `keto` have the bits of `size` windows. A stage that sweeps leaves them out.
    - A channel has a float for each window.
    - `answers` has a vector for each question, with a bit for each window. Bit b of a lane
      belongs to the same lane of a channel's vector b.
    """

    def __init__(self, k: Kernel, memory: Pointer) -> None:
        self.memory, self._cpu = memory, k.cpu
        # The first line of the memory has two numbers.
        channels, self.size = memory.of(I64), memory.of(I64) + 1
        self.strong = (memory + _CACHE_LINE).of(I64)
        self.keto = self.strong + k.cpu.batch
        self._channels = (self.keto + k.cpu.batch).of(F32)
        self.answers = self.channel(channels.now).of(k.cpu.vector)

    @classmethod
    def made_in(cls, k: Kernel, zeros: Pointer, channels: Value) -> "Batch":
        """A new batch. It starts on a cache line, so that no vector in it straddles two."""
        memory = zeros + (~(zeros.address - 1) & _CACHE_LINE - 1)
        memory.of(I64).now = channels
        return cls(k, memory)

    def channel(self, number: Operand) -> Pointer:
        return self._channels + number * self._cpu.batch

    def vectors(self, channel: Operand) -> Pointer:
        """A channel, as VECTORS vectors."""
        return self.channel(channel).of(F32.filling(self._cpu.vector))


def batch_bytes(channels: int, answers: int) -> int:
    """The memory that `Batch.made_in` needs."""
    cpu = current_cpu()
    return 2 * _CACHE_LINE + cpu.batch * (2 * 8 + 4 * channels) + cpu.width * answers
