"""Answering a model's questions: one row of bits for each question, one bit for each window.

With L 32-bit lanes in a vector, bit b of lane l belongs to window b * L + l of the batch.
"""

from sixmascan.engine.steps import Batch, Step
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import I32, I64, Value
from sixmascan.terms import BASE_QUESTIONS, FLANK, SPLITS, WIDTH

_KETO_ROWS = 48  # a window is transposed as three 32-bit words: 48 strong bits, 48 keto bits


def swap_bits(k: Kernel, low: Value, high: Value, shift: Value | int, mask: Value) -> list[Value]:
    """One exchange of a bit-matrix transposition: `low`'s upper blocks with `high`'s lower ones."""
    if k.cpu.selects_in_one:
        return [k.cpu.select(mask, low, high << shift), k.cpu.select(mask, low >> shift, high)]
    changes = (low >> shift ^ high) & mask
    return [low ^ changes << shift, high ^ changes]


def answer_bases() -> Step:
    return Step(_answer_bases, (), rows=BASE_QUESTIONS)


def _answer_bases(k: Kernel) -> None:
    batch, cpu = Batch(k), k.cpu
    planes = k.array(cpu.vector, 2 * _KETO_ROWS)
    strong_bits, keto_bits = (
        (bits + batch.first).of(I64.times(cpu.vector.lanes)) for bits in (batch.strong, batch.keto)
    )
    with k.loop(0, 32) as i:
        strong, keto = strong_bits[i], keto_bits[i]
        planes[i] = strong.to(I32)
        planes[i + 32] = (strong >> 32).to(I32) & 0xFFFF | keto.to(I32) << 16
        planes[i + 64] = (keto >> 16).to(I32)

    shift, mask = k.variable(I64, 16), k.variable(cpu.vector, 0xFFFF)
    with k.repeat(lambda: shift.now > 0):
        distance = mask.now.like(shift.now.to(I32))
        with k.loop(0, _KETO_ROWS) as pair:
            low = planes + (pair + (pair & ~(shift.now - 1)))
            low[0], low[shift.now] = swap_bits(k, low[0], low[shift.now], distance, mask.now)
        shift.now >>= 1
        mask.now ^= mask.now << (distance >> 1)

    # A window with T at its centre is read backwards, and complementing flips the keto bit.
    minus = planes[_KETO_ROWS + FLANK]
    with k.loop(0, WIDTH) as position:
        ahead, behind = planes + position, planes + (position.like(WIDTH - 1) - position)
        strong = cpu.select(minus, behind[0], ahead[0])
        keto = cpu.select(minus, ~behind[_KETO_ROWS], ahead[_KETO_ROWS])
        weak, amino = ~strong, ~keto
        answers = {"A": weak & amino, "C": strong & amino, "G": strong & keto, "T": weak & keto}
        answers |= {"AC": amino, "AG": weak ^ keto, "AT": weak}
        rows = batch.rows + position * len(SPLITS)
        for number, split in enumerate(SPLITS):
            rows[number] = answers[split]
