"""Laying a forest out for the tree kernel: as tables, of which each window picks one entry.

Shallow trees are padded to complete ones, where the path from the root spells the entry's number.
Trees of any other shape become ladders. docs/engine.md works through both.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import ranges
from sixmascan.model.forest import LEAF, Forest

MIN_DEPTH = 2  # the kernel reads four questions at a time
MAX_DEPTH = 6  # a table of 64 bytes is the largest that one instruction looks up
LADDER_BITS = 5
RUNGS = 2**LADDER_BITS - 1  # in a section of a ladder, which has one table
NEVER, ALWAYS = 0, 1  # the two answers before the ladders' own
# The rungs of about this many sections are interleaved, so that a rung seldom waits for the last.
_BUNDLE = 8


class Complete(NamedTuple):
    questions: NDArray[np.int16]  # [tree, node]; the root is 1, and n has children 2n and 2n + 1
    tables: NDArray[np.float32]  # [tree, leaf]


class Ladders(NamedTuple):
    # [rung, 4]: the question, the rung's answer, and the answers that it copies on yes and on no.
    rungs: NDArray[np.int64]
    # [section, 2]: the number of rungs to work out before this section, and its first answer.
    sections: NDArray[np.int64]
    tables: NDArray[np.float32]  # [section, Gray code of the number of rungs passed]


def lay_out(forest: Forest) -> Complete | Ladders:
    asks = forest.question != LEAF
    asked_before = np.concatenate([[0], np.cumsum(asks)])
    no_child = forest.trees + 2 * asked_before
    levels = [0, forest.trees]  # where each level starts
    while levels[-1] < len(asks):
        levels.append(int(no_child[levels[-1]]))
    value = np.zeros(len(asks), np.float32)
    value[~asks] = forest.value
    depth = max(len(levels) - 2, MIN_DEPTH)
    if depth > MAX_DEPTH:
        return _ladders(forest, no_child, value, levels)

    # Below a leaf, both children are the leaf again, and any question will do.
    no_child = np.where(asks, no_child[:-1], np.arange(len(asks)))
    children = np.column_stack([no_child, no_child + asks])
    nodes = [np.arange(forest.trees)[:, None]]
    for _ in range(depth):
        nodes.append(children.take(nodes[-1], axis=0).reshape(forest.trees, -1))
    questions = forest.question.take(np.hstack([nodes[0], *nodes[:-1]])).clip(0)
    return Complete(questions, value.take(nodes[-1]))


def _ladders(
    forest: Forest, no_child: NDArray[np.int64], value: NDArray[np.float32], levels: list[int]
) -> Ladders:
    asks = forest.question != LEAF
    by_level = [start + np.flatnonzero(asks[start:end]) for start, end in pairwise(levels)]
    leaves = np.ones(len(asks), np.int64)  # below each node
    for nodes in reversed(by_level):
        leaves[nodes] = leaves[no_child[nodes]] + leaves[no_child[nodes] + 1]
    tree = np.arange(len(asks))
    first = np.zeros(len(asks), np.int64)  # each node's leftmost leaf, counted within its tree
    for nodes in by_level:
        no = no_child[nodes]
        tree[no] = tree[no + 1] = tree[nodes]
        first[no], first[no + 1] = first[nodes], first[nodes] + leaves[no]

    # Each tree is filled up to whole sections with rungs that no window passes.
    sizes = leaves[: forest.trees]
    sections = np.maximum(-(-(sizes - 1) // RUNGS), 1)
    sections_before = np.cumsum(sections) - sections
    bundle = sections_before // _BUNDLE
    leader = np.searchsorted(bundle, bundle)  # the first tree of each tree's bundle
    # The rung before a tree's leaf m is answer `origin + m`.
    origin = ALWAYS + RUNGS * (sections_before - sections_before[leader])
    rungs = np.full((RUNGS * sections.sum(), 4), NEVER)
    rung_tree, place = ranges(0, RUNGS * sections)
    rungs[:, 1] = origin[rung_tree] + place + 1
    # Parents come before their children, since a stable sort keeps the level order.
    nodes = np.flatnonzero(asks)
    nodes = nodes[np.argsort(bundle[tree[nodes]], kind="stable")]
    at, start, end = origin[tree[nodes]], first[nodes], first[nodes] + leaves[nodes]
    rungs[place < sizes[rung_tree] - 1] = np.column_stack(
        [
            forest.question[nodes],
            at + first[no_child[nodes] + 1],
            np.where(start == 0, ALWAYS, at + start),
            np.where(end == sizes[tree[nodes]], NEVER, at + end),
        ]
    )

    tree_start = np.cumsum(sizes) - sizes
    in_order = np.empty(len(forest.value), np.float32)
    in_order[(tree_start[tree] + first)[~asks]] = value[~asks]
    section_tree, section = ranges(0, sections)
    passed = np.arange(RUNGS + 1)
    leaf = np.minimum(RUNGS * section[:, None] + passed, sizes[section_tree, None] - 1)
    values = in_order[tree_start[section_tree, None] + leaf]
    # A window beyond a section passes all of its rungs, so later sections add only the difference.
    values[section > 0] -= values[section > 0, :1]
    tables = np.empty_like(values)
    tables[:, passed ^ passed >> 1] = values
    work = RUNGS * np.bincount(sections_before[leader][section_tree], minlength=len(section))
    return Ladders(
        rungs, np.column_stack([work, origin[section_tree] + 1 + RUNGS * section]), tables
    )
