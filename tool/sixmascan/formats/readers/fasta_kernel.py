"""The FASTA parser's kernel.

Runs of ordinary bases are copied a vector at a time, and every other byte goes through a table.
"""

from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import I8, I64, Value
from sixmascan.terms import BORDER

_RUN = 64
LINE, BASES, BEFORE_NAME, NAME, DESCRIPTION, BOM_1, BOM_2, REFUSED = range(8)


def parse_text(k: Kernel) -> None:
    given = k.arguments
    text, size, rules, memory = given.array(I8), given.integer(), given.array(I8), given.array(I64)
    bases, letters, headers, counts = (given.array(type_) for type_ in (I8, I8, I64, I64))
    carried = state, line, before = [k.variable(I64, memory[i]) for i in range(3)]
    counted = at, base_count, letter_count, header_count = [k.variable(I64, 0) for _ in range(4)]
    end = k.variable(I64, size)

    with k.repeat(lambda: at.now < end.now):
        with k.when((state.now < BEFORE_NAME) & (at.now < size - _RUN)):
            run = (text + at.now).of(I8.times(_RUN)).now & ~0x20
            (bases + base_count.now).of(run.type).now = run
            length = (~_is_one_of(run, b"ACGTN").bits()).trailing_zeros()
            with k.when(length > 0):
                at.now += length
                base_count.now += length
                state.now, before.now = BASES, 0

        with k.when(at.now < end.now):
            byte = text[at.now].to(I64)
            rule = rules + (state.now * 256 + byte) * 4
            following, base, letter = (rule[i] for i in range(3))
            with k.when(following.equals(REFUSED)):
                end.now = at.now
            with k.when(following.differs(REFUSED)):
                bases[base_count.now], letters[letter_count.now] = base, letter
                with k.when((base | letter).differs(0)):
                    base_count.now += base.differs(0).to(I64)
                    letter_count.now += letter.differs(0).to(I64)
                    header = headers + header_count.now * 2
                    header[0], header[1] = base_count.now, line.now
                    header_count.now += base.equals(BORDER).to(I64)
                lone_feed = byte.equals(ord("\n")) & before.now.differs(ord("\r"))
                line.now += (byte.equals(ord("\r")) | lone_feed).to(I64)
                state.now, before.now = following.to(I64), byte
                at.now += 1

    for results, variables in ((memory, carried), (counts, counted)):
        for i, variable in enumerate(variables):
            results[i] = variable.now


def _is_one_of(text: Value, letters: bytes) -> Value:
    found = text.equals(letters[0])
    for letter in letters[1:]:
        found |= text.equals(letter)
    return found
