"""The first half of the tree kernel: from rows of answers to the bits of each table's index."""

from functools import cache, reduce
from operator import xor

import numpy as np

from sixmascan.engine.layout import ALWAYS, LADDER_BITS, NEVER, RUNGS, Complete, lay_out
from sixmascan.engine.leaves import Tables, fixed_point, sum_leaves
from sixmascan.engine.steps import Batch, Step
from sixmascan.jit.compiler import current_cpu
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import I16, I32, I64, Pointer, Value
from sixmascan.model.forest import Forest

_WORD = 8  # rows are addressed in words, the largest scale that an x86 address takes


def sum_forest(forest: Forest, questions: int) -> Step:
    """A step that leaves the forest's margin, less its bias, in the MARGIN channel."""
    layout, words = lay_out(forest), current_cpu().width // _WORD
    form, leaves = fixed_point(layout.tables)
    if isinstance(layout, Complete):
        depth = layout.tables.shape[1].bit_length() - 1
        return Step(_sum_complete, (depth, form), layout.questions * np.int16(words), *leaves)
    # The ladder's rows follow those of the questions.
    rungs = ((layout.rungs + np.array([0, *[questions] * 3])) * words).astype(np.int32)
    rows = questions + int(layout.rungs[:, 1].max()) + 1
    return Step(_sum_ladders, (form,), rungs, layout.pieces, questions, *leaves, rows=rows)


def _row(rows: Pointer, word: Value) -> Pointer:
    return (rows.of(I64) + word).of(rows.element)


def _sum_complete(k: Kernel, depth: int, form: Tables) -> None:
    questions, batch = k.arguments.array(I16), Batch(k)

    def index_bits(tree: Value) -> list[Value]:
        # Loads are what limits this loop, so four questions are read at a time.
        fours = cache((questions + tree * 2**depth).of(I64).__getitem__)

        def answer(node: int, path: list[Value]) -> Value:
            """The answer at the node that each window reaches from `node` along its path."""
            if not path:
                return _row(batch.rows, fours(node // 4) >> 16 * (node % 4) & 0xFFFF).now
            no, yes = (answer(2 * node + child, path[1:]) for child in (0, 1))
            return k.cpu.select(path[0], yes, no)

        path: list[Value] = []
        for _ in range(depth):
            path.append(answer(1, path))
        return path[::-1]

    sum_leaves(k, batch, index_bits, form)


def _sum_ladders(k: Kernel, form: Tables) -> None:
    rungs, pieces, batch = k.arguments.array(I32), k.arguments.array(I64), Batch(k)
    ladder = batch.rows + k.arguments.integer()
    ladder[NEVER], ladder[ALWAYS] = 0, -1
    done = k.variable(I64, 0)

    def index_bits(piece: Value) -> list[Value]:
        end = done.now + pieces[piece * 2]
        with k.loop(done.now * 4, end * 4, 4) as at:
            answer, rung, yes, no = (_row(batch.rows, (rungs + at)[i]) for i in range(4))
            # A window that passes the rung to a node's right has passed the one to its left.
            rung.now = no.now | answer.now & yes.now
        done.now = end
        # In a Gray code, step m flips only the bit at which m has its lowest 1.
        passed = ladder + pieces[piece * 2 + 1]
        return [
            reduce(xor, (passed[m - 1] for m in range(1 << bit, RUNGS + 1, 2 << bit)))
            for bit in range(LADDER_BITS)
        ]

    sum_leaves(k, batch, index_bits, form)
