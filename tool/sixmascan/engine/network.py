"""The perceptron's kernel. Its first layer is a sum of look-ups, one for every second base."""

import numpy as np

from sixmascan.arrays import aligned_empty
from sixmascan.engine.steps import MARGIN, Batch, Step
from sixmascan.jit.arguments import Float, Floats
from sixmascan.jit.compiler import Call
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import F32, I64
from sixmascan.jit.window import own_strand
from sixmascan.model.stack import Network
from sixmascan.terms import BASE_OF_BITS, BASES, FLANK

_BLOCK = 16  # units are summed in blocks of this many on every CPU, so that rounding is the same


def run_network(network: Network) -> Step:
    """A step that leaves the network's margin in the MARGIN channel."""
    units = len(network.output)
    blocks = -(-units // _BLOCK)
    # Two neighbouring dinucleotides are one trinucleotide: three strong bits and three keto bits.
    base = np.array([BASES.index(letter) for letter in BASE_OF_BITS])
    code = np.arange(64)
    first, second, third = (base[(code >> i & 1) | (code >> 3 + i & 1) << 1] for i in range(3))
    tables = aligned_empty((FLANK, 64, blocks * _BLOCK), np.float32)
    tables.fill(0)
    tables[..., :units] = network.hidden[0::2, first, second] + network.hidden[1::2, second, third]
    tables[0, :, :units] += network.hidden_bias
    output = np.pad(network.output, (0, blocks * _BLOCK - units))
    return Step(Call(_run_network, blocks, tables=tables, output=output, bias=network.bias))


def _run_network(k: Kernel, blocks: int, *, tables: Floats, output: Floats, bias: Float) -> None:
    block, batch = F32.times(_BLOCK), Batch(k, k.shared)
    tables, output, margins = tables.of(block), output.of(block), batch.channel(MARGIN)
    with k.loop(0, batch.size.now) as site:
        strong, keto = (
            k.variable(I64, x) for x in own_strand(batch.strong[site], batch.keto[site])
        )
        hidden = [k.variable(block, 0) for _ in range(blocks)]
        with k.loop(0, FLANK) as table:
            weights = tables + (table * 64 + (strong.now & 7) + (keto.now & 7) * 8) * blocks
            for i, sums in enumerate(hidden):
                sums.now += weights[i]
            strong.now >>= 2
            keto.now >>= 2
        total = k.constant(block, 0)
        for i, sums in enumerate(hidden):
            total += sums.now.at_least(0) * output[i]
        while (half := total.type.lanes // 2) > 0:
            total = total.pick(range(half)) + total.pick(range(half, 2 * half))
        (margins + site).of(total.type).now = total + bias
