"""Answering a model's questions, with a bit for each window of a batch."""

from collections.abc import Callable
from functools import reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.bits import swap_bits
from sixmascan.engine.steps import VECTORS, Batch, Step
from sixmascan.jit.arguments import Floats, Int16s, Int32s, Integer
from sixmascan.jit.compiler import Call
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import I32, I64, Pointer, Value
from sixmascan.model.stack import TALLY_TERMS
from sixmascan.terms import BASE_QUESTIONS, FLANK, SPLITS, WIDTH

_KETO_FROM = 48  # a window is transposed as three 32-bit words: 48 strong bits, 48 keto bits

# From a position in the window to the strong and keto bits of each window's plus-strand base there.
BitsAt = Callable[[Value], tuple[Value, Value]]


def transposed_windows(k: Kernel, batch: Batch) -> BitsAt:
    """For the windows in the batch's memory."""
    vector = k.cpu.vector
    matrix = k.array(vector, 3 * VECTORS)
    strong_bits, keto_bits = (x.of(I64.times(vector.lanes)) for x in (batch.strong, batch.keto))
    with k.loop(0, VECTORS) as i:
        strong, keto = strong_bits[i], keto_bits[i]
        matrix[i] = strong.to(I32)
        matrix[i + VECTORS] = (strong >> 32).to(I32) & 0xFFFF | keto.to(I32) << 16
        matrix[i + 2 * VECTORS] = (keto >> 16).to(I32)

    def exchange(first: Pointer, distances: tuple[int, ...]) -> None:
        """Several rounds of the transposition, on as many vectors as they mix, in registers."""
        vectors = {i: first[i] for i in range(0, 2 * distances[-1], distances[0])}
        for distance in distances:
            for low in [i for i in vectors if not i & distance]:
                high = low + distance
                vectors[low], vectors[high] = swap_bits(k, vectors[low], vectors[high], distance)
        for i, exchanged in vectors.items():
            first[i] = exchanged

    with k.loop(0, 3 * VECTORS, VECTORS) as word, k.loop(0, 8) as i:
        exchange(matrix + word + i, (8, 16))
    with k.loop(0, 3 * VECTORS, 8) as i:
        exchange(matrix + i, (1, 2, 4))
    return lambda position: (matrix[position], matrix[position + _KETO_FROM])


def shifted_bases(k: Kernel, strong: Pointer, keto: Pointer) -> BitsAt:
    """For the windows that start at each bit of a run of bases. These need no transposing."""
    words = I64.filling(k.cpu.vector)
    pairs = [(x.of(words).now, (x + 1).of(words).now << 1) for x in (strong, keto)]

    def bits_at(position: Value) -> tuple[Value, Value]:
        strong, keto = ((low >> position | high << (position ^ 63)) for low, high in pairs)
        return strong.view(I32), keto.view(I32)

    return bits_at


def answer_bases(k: Kernel, batch: Batch, bits_at: BitsAt) -> None:
    """Answer the BASE_QUESTIONS."""
    _, minus = bits_at(k.constant(I64, FLANK))
    with k.loop(0, FLANK + 1) as near:
        far = near.like(WIDTH - 1) - near
        near_bits, far_bits = bits_at(near), bits_at(far)
        for position, ahead, behind in ((near, near_bits, far_bits), (far, far_bits, near_bits)):
            # A window with T at its centre is read backwards, and complementing flips the keto bit.
            strong = k.cpu.select(minus, behind[0], ahead[0])
            keto = k.cpu.select(minus, ~behind[1], ahead[1])
            weak, amino = ~strong, ~keto
            yes = {"A": weak & amino, "C": strong & amino, "G": strong & keto, "T": weak & keto}
            yes |= {"AC": amino, "AG": weak ^ keto, "AT": weak}
            answers = batch.answers + position * len(SPLITS)
            for number, split in enumerate(SPLITS):
                answers[number] = yes[split]


def answer_tallies(tallies: NDArray[np.int16]) -> Step:
    """Answer a stack's questions of the form "do at least so many of these questions hold?"."""
    # Sorting puts the unused terms last.
    terms = -np.sort(-tallies[:, 1:], axis=1)
    used = max(int((terms >= 0).sum(axis=1).max()), int(tallies[:, 0].max()))
    never = BASE_QUESTIONS + len(tallies)
    table = np.column_stack([tallies[:, 0] - 1, np.where(terms < 0, never, terms)])
    call = Call(_answer_tallies, used, tallies=table.astype(np.int16), count=len(table))
    return Step(call, answers=never + 1)


def _answer_tallies(k: Kernel, terms: int, *, tallies: Int16s, count: Integer) -> None:
    answers = Batch(k, k.shared).answers
    answers[count + BASE_QUESTIONS] = 0
    more_than = k.array(k.cpu.vector, terms)
    with k.loop(0, count) as i:
        tally = tallies + i * (1 + TALLY_TERMS)
        ordered: list[Value] = []  # the answers so far, with each window's yeses first
        for term in range(terms):
            answer = answers[tally[1 + term]]
            for place, earlier in enumerate(ordered):
                ordered[place], answer = earlier | answer, earlier & answer
            ordered.append(answer)
        for place, answer in enumerate(ordered):
            more_than[place] = answer
        answers[i + BASE_QUESTIONS] = more_than[tally[0]]


def answer_thresholds(channels: NDArray[np.int32], thresholds: NDArray[np.float64]) -> Step:
    """Question q: is the value in channels[q] above thresholds[q]?"""
    nearest, count = thresholds.astype(np.float32), len(channels)
    rounded_down = np.where(nearest > thresholds, np.nextafter(nearest, -np.inf), nearest)
    call = Call(_answer_thresholds, channels=channels, thresholds=rounded_down, count=count)
    return Step(call, answers=count)


def _answer_thresholds(k: Kernel, *, channels: Int32s, thresholds: Floats, count: Integer) -> None:
    batch = Batch(k, k.shared)
    with k.loop(0, count) as question:
        values = batch.vectors(channels[question].to(I64))
        threshold = values.now.like(thresholds[question])
        batch.answers[question] = as_answer(k, lambda i: values[i] > threshold)


def as_answer(k: Kernel, holds: Callable[[Value], Value]) -> Value:
    """One vector of bits, from a condition on each vector of a channel."""
    answer = k.variable(k.cpu.vector, 0)
    with k.loop(0, VECTORS, 4) as first:
        four = (holds(first + i).choose(answer.now.like(1 << 28 + i), 0) for i in range(4))
        answer.now = answer.now >> 4 | reduce(or_, four)
    return answer.now
