"""The first half of the tree kernel: from answers to the bits of each table's index."""

from functools import cache, reduce
from itertools import product
from operator import or_, xor

import numpy as np

from sixmascan.engine.layout import ALWAYS, LADDER_BITS, NEVER, RUNGS, Complete, lay_out
from sixmascan.engine.leaves import TableForm, Tables, fixed_point, sum_leaves
from sixmascan.engine.steps import Batch, Step
from sixmascan.jit.arguments import Bytes, Float, Int16s, Int32s, Int64s, Integer
from sixmascan.jit.compiler import Call, current_cpu
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import I64, Pointer, Value
from sixmascan.model.forest import Forest

_WORD = 8  # answers are addressed in words, the largest scale that an x86 address takes


def sum_forest(forest: Forest, questions: int, adds: bool = False) -> Step:
    """Leave the forest's margin in the MARGIN channel or, with `adds`, add it to TOTAL."""
    layout, words = lay_out(forest), current_cpu().width // _WORD
    form, tables = fixed_point(layout.tables)
    tables["bias"] = forest.bias
    if isinstance(layout, Complete):
        depth = layout.tables.shape[1].bit_length() - 1
        asked = layout.questions * np.int16(words)
        return Step(Call(_sum_complete, depth, form, adds, questions=asked, **tables))
    # The answers of the rungs follow those of the questions.
    rungs = ((layout.rungs + np.array([0, *[questions] * 3])) * words).astype(np.int32)
    ladders = {"rungs": rungs, "sections": layout.sections, "questions": questions}
    answers = questions + int(layout.rungs[:, 1].max()) + 1
    return Step(Call(_sum_ladders, form, adds, **ladders, **tables), answers)


def _answer_at(batch: Batch, word: Value) -> Pointer:
    return (batch.answers.of(I64) + word).of(batch.answers.element)


def _sum_complete(
    k: Kernel,
    depth: int,
    form: TableForm,
    adds: bool,
    *,
    questions: Int16s,
    count: Integer,
    entries: Bytes,
    floor: Integer,
    unit: Float,
    bias: Float,
) -> None:
    batch = Batch(k, k.shared)

    def index_bits(tree: Value) -> list[Value]:
        # Loads are what limits this loop, so four questions are read at a time.
        fours = cache((questions + tree * 2**depth).of(I64).__getitem__)

        def answer(node: int, path: list[Value]) -> Value:
            """The answer at the node that each window reaches from `node` along its path."""
            if not path:
                return _answer_at(batch, fours(node // 4) >> 16 * (node % 4) & 0xFFFF).now
            if len(path) > 1 and not k.cpu.selects_in_one:
                # Two levels at once take seven instructions, where three selects take nine.
                ways = product((~path[0], path[0]), (~path[1], path[1]))
                return reduce(
                    or_, (x & y & answer(4 * node + i, path[2:]) for i, (x, y) in enumerate(ways))
                )
            no, yes = (answer(2 * node + child, path[1:]) for child in (0, 1))
            return k.cpu.select(path[0], yes, no)

        path: list[Value] = []
        for _ in range(depth):
            path.append(answer(1, path))
        return path[::-1]

    sum_leaves(k, batch, index_bits, Tables(form, count, entries, floor, unit, bias), adds)


def _sum_ladders(
    k: Kernel,
    form: TableForm,
    adds: bool,
    *,
    rungs: Int32s,
    sections: Int64s,
    questions: Integer,
    count: Integer,
    entries: Bytes,
    floor: Integer,
    unit: Float,
    bias: Float,
) -> None:
    batch = Batch(k, k.shared)
    ladder = batch.answers + questions
    ladder[NEVER], ladder[ALWAYS] = 0, -1
    done = k.variable(I64, 0)

    def index_bits(section: Value) -> list[Value]:
        end = done.now + sections[section * 2]
        with k.loop(done.now * 4, end * 4, 4) as at:
            answer, rung, yes, no = (_answer_at(batch, (rungs + at)[i]) for i in range(4))
            # A window that passes the rung to a node's right has passed the one to its left.
            rung.now = no.now | answer.now & yes.now
        done.now = end
        # In a Gray code, step m flips only the bit at which m has its lowest 1.
        passed = ladder + sections[section * 2 + 1]
        return [
            reduce(xor, (passed[m - 1] for m in range(1 << bit, RUNGS + 1, 2 << bit)))
            for bit in range(LADDER_BITS)
        ]

    sum_leaves(k, batch, index_bits, Tables(form, count, entries, floor, unit, bias), adds)
