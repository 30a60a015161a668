"""From a margin to an output: through the sigmoid, or as a vote."""

import math
from collections.abc import Callable

from sixmascan.engine.steps import Batch, Step
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import F32, I32, Value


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


def above_zero(x: Value) -> Value:
    return (x > 0).choose(x.like(1), 0)


def add_output(
    link: Callable[[Value], Value], source: int, bias: float, weight: float, target: int
) -> Step:
    """target += weight * link(source + bias), where source and target are channels."""
    return Step(_add_output, (link,), source, bias, weight, target)


def _add_output(k: Kernel, link: Callable[[Value], Value]) -> None:
    given, batch, floats = k.arguments, Batch(k), F32.filling(k.cpu.vector)
    source, bias = batch.channel(given.integer()).of(floats), given.real(F32)
    weight, target = given.real(F32), batch.channel(given.integer()).of(floats)
    with k.loop(0, 32) as i:
        target[i] += link(source[i] + bias) * weight
