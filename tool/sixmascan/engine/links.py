"""From a margin to an output, through a link function, and adding outputs up."""

import math
from collections.abc import Callable

from sixmascan.engine.steps import MARGIN, TOTAL, VECTORS, Batch, Step
from sixmascan.jit.arguments import Float, Integer
from sixmascan.jit.compiler import Call
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import F32, I32, Value

Link = Callable[[Value], Value]


def above_zero(x: Value) -> Value:
    return (x > 0).choose(x.like(1), 0)


def sigmoid(x: Value) -> Value:
    power = x.at_least(-60).at_most(60) * -math.log2(math.e)
    # Adding this rounds to a whole number, and leaves that number in the low bits.
    rounder = 1.5 * 2**23
    rounded = power + rounder
    rest = power - (rounded - rounder)
    series = x.like(math.log(2) ** 7 / math.factorial(7))
    for n in reversed(range(7)):
        series = series * rest + math.log(2) ** n / math.factorial(n)
    exponential = (series.view(I32) + (rounded.view(I32) << 23)).view(F32)
    return x.like(1) / (exponential + 1)


def add_output(
    link: Link,
    weight: float,
    *,
    bias: float = 0,
    source: int = MARGIN,
    target: int = TOTAL,
    carry: float = 1,
) -> Step:
    """For two channels: target = carry * target + weight * link(source + bias)."""
    numbers = {"weight": weight, "bias": bias, "carry": carry}
    return Step(Call(_add_output, link, source=source, target=target, **numbers))


def _add_output(
    k: Kernel,
    link: Link,
    *,
    source: Integer,
    target: Integer,
    weight: Float,
    bias: Float,
    carry: Float,
) -> None:
    batch = Batch(k, k.shared)
    sources, targets = batch.vectors(source), batch.vectors(target)
    weight, bias, carry = map(sources.now.like, (weight, bias, carry))
    with k.loop(0, VECTORS) as i:
        targets[i] = targets[i] * carry + link(sources[i] + bias) * weight
