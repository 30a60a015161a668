"""Rows for the questions that compare a number: a tally of other answers, or a channel's value."""

from functools import reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.steps import Batch, Step
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import F32, I16, I32, I64, Value
from sixmascan.model.stack import TALLY_TERMS
from sixmascan.terms import BASE_QUESTIONS


def answer_tallies(tallies: NDArray[np.int16]) -> Step:
    # Sorting puts the unused terms last.
    terms = -np.sort(-tallies[:, 1:], axis=1)
    used = max(int((terms >= 0).sum(axis=1).max()), int(tallies[:, 0].max()))
    never = BASE_QUESTIONS + len(tallies)
    table = np.column_stack([tallies[:, 0] - 1, np.where(terms < 0, never, terms)])
    return Step(_answer_tallies, (used,), table.astype(np.int16), len(table), rows=never + 1)


def _answer_tallies(k: Kernel, terms: int) -> None:
    tallies, count = k.arguments.array(I16), k.arguments.integer()
    rows = Batch(k).rows
    rows[count + BASE_QUESTIONS] = 0
    more_than = k.array(k.cpu.vector, terms)
    with k.loop(0, count) as i:
        tally = tallies + i * (1 + TALLY_TERMS)
        ordered: list[Value] = []  # the answers so far, with each window's yeses first
        for term in range(terms):
            answer = rows[tally[1 + term]]
            for place, earlier in enumerate(ordered):
                ordered[place], answer = earlier | answer, earlier & answer
            ordered.append(answer)
        for place, answer in enumerate(ordered):
            more_than[place] = answer
        rows[i + BASE_QUESTIONS] = more_than[tally[0]]


def answer_thresholds(channels: NDArray[np.int32], thresholds: NDArray[np.float64]) -> Step:
    """Question q: is the value in channels[q] above thresholds[q]?"""
    nearest = thresholds.astype(np.float32)
    rounded_down = np.where(nearest > thresholds, np.nextafter(nearest, -np.inf), nearest)
    return Step(_answer_thresholds, (), channels, rounded_down, len(channels), rows=len(channels))


def _answer_thresholds(k: Kernel) -> None:
    given, batch = k.arguments, Batch(k)
    channels, thresholds, count = given.array(I32), given.array(F32), given.integer()
    with k.loop(0, count) as question:
        values = batch.channel(channels[question].to(I64)).of(F32.filling(k.cpu.vector))
        threshold = values.now.like(thresholds[question])
        bits = (
            (values[bit] > threshold).choose(k.constant(k.cpu.vector, 1 << bit), 0)
            for bit in range(32)
        )
        batch.rows[question] = reduce(or_, bits)
