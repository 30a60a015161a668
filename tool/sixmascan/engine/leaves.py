"""The second half of the tree kernel: from the bits of each window's table index to a margin.

Leaf values are fixed-point integers, so that their sum is the same on every CPU, and whether they
are looked up whole or a byte at a time.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import aligned_empty
from sixmascan.engine.bits import lower_blocks, swap_bits
from sixmascan.engine.steps import MARGIN, TOTAL, VECTORS, Batch
from sixmascan.jit.compiler import current_cpu
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import F32, I8, I16, I32, Pointer, Value

_FINEST_UNIT = 2.0**-22
_COARSEST_UNIT = 2.0**-20  # that is worth taking to save a fourth byte
_INDEX_BYTES = 16 << 10  # indexes wait in the first-level cache, beside the answers

IndexBits = Callable[[Value], list[Value]]  # from a table's number to its index, lowest bit first


class TableForm(NamedTuple):
    """How a forest's tables are stored."""

    entries: int
    planes: int  # each holds one byte of every entry; with none, the entries are stored whole

    @property
    def size(self) -> int:
        """Of one table, in bytes."""
        return self.entries * (self.planes or 4)


@dataclass(frozen=True)
class Tables:
    """A kernel's view of a forest's tables.

    A window's margin is `unit * (floor + the sum of its entries) + bias`.
    """

    form: TableForm
    count: Value
    entries: Pointer
    floor: Value
    unit: Value
    bias: Value


def fixed_point(values: NDArray[np.float32]) -> tuple[TableForm, dict[str, Any]]:
    """Turn tables of leaf values, [table, entry], into the parts of `Tables`."""
    cpu, (count, entries) = current_cpu(), values.shape
    lowest = values.min(axis=1)
    unit = _unit(lowest, values.max(axis=1))
    floors = np.rint(lowest / unit).astype(np.int32)
    above = np.rint(values / unit).astype(np.int32) - floors[:, None]
    # Leaves that were rounded in training end in zero bits, and need fewer bytes without them.
    bits = int(np.bitwise_or.reduce(above, axis=None) | np.bitwise_or.reduce(floors))
    step = bits & -bits or 1
    above, floors, unit = above // step, floors // step, unit * step
    size = 1 if above.max() < 1 << 8 else 3 if above.max() < 1 << 24 else 4

    # Small tables are repeated, so that the index's unused bits need not be cleared.
    if entries <= cpu.word_table and size > 1:
        form = TableForm(cpu.word_table, 0)
        stored = aligned_empty((count, form.entries), np.int32)
        stored[:] = np.tile(above, form.entries // entries)
    else:
        form = TableForm(max(entries, cpu.smallest_table), size)
        whole = np.tile(above, form.entries // entries).astype("<i4")
        planes = whole.view(np.uint8).reshape(count, -1, 4).transpose(0, 2, 1)
        stored = aligned_empty((count, form.planes, form.entries), np.uint8)
        stored[:] = planes[:, : form.planes]
    return form, {
        "count": count,
        "entries": stored.view(np.uint8),
        "floor": floors.sum(),
        "unit": unit,
    }


def _unit(lowest: NDArray[np.float32], highest: NDArray[np.float32]) -> float:
    """The step between fixed-point values, for tables with these extremes."""

    def to_fit(size: float, bits: int) -> float:
        return max(_FINEST_UNIT, 2.0 ** (math.frexp(size)[1] - bits))

    # The sum may wrap around on the way, but its final value must fit in 32 bits.
    for_sum = to_fit(np.maximum(highest, -lowest).sum(), 30)
    for_three_bytes = to_fit((highest - lowest).max(), 24)
    return max(for_sum, for_three_bytes) if for_three_bytes <= _COARSEST_UNIT else for_sum


def sum_leaves(k: Kernel, batch: Batch, index_bits: IndexBits, tables: Tables, adds: bool) -> None:
    """Leave each window's margin in the MARGIN channel or, with `adds`, add it to TOTAL."""
    cpu, form = k.cpu, tables.form
    # A table's index waits as eight vectors of bytes, and then the bits that do not go in those.
    upper = max(form.entries.bit_length() - 1 - cpu.index_bits, 0) if form.planes else 0
    group = _INDEX_BYTES // ((8 + upper) * cpu.width)
    assert group * 255 < 1 << 16, "a group's bytes are summed in 16 bits"
    indexes = k.array(cpu.vector, (8 + upper) * group)
    sums = batch.channel(MARGIN).of(cpu.vector)
    with k.loop(0, VECTORS) as i:
        sums[i] = k.constant(cpu.vector, 0).like(tables.floor.to(I32))

    def work_out_index(number: Value, vectors: Pointer) -> None:
        bits, clear_unused = index_bits(number), form.planes > 0 and not cpu.indexes_wrap
        lower = len(bits) - upper
        for j, vector in enumerate(_transpose(k, bits[:lower], clear_unused) + bits[lower:]):
            vectors[j] = vector

    def add_entries(first: Value, count: Value) -> None:
        # As many of the eight vectors at once as the registers allow.
        together = 4 if form.planes <= 1 else 2 if cpu.width == 64 else 1
        totals_type = _ByteTotals if form.planes else _WordTotals
        group_entries = tables.entries + first * form.size
        with k.loop(0, 8, together) as bit:
            totals = [totals_type(k, form, sums + bit + j) for j in range(together)]
            to_sign = (bit.like(8 - together) - bit).to(I32)  # moves the last one's bit to the top
            with k.loop(0, count) as number:
                table, vectors = group_entries + number * form.size, indexes + number * (8 + upper)
                shifted = [vectors[8 + i] << to_sign for i in range(upper)]
                for j, total in enumerate(totals):
                    upper_bits = [(x << together - 1 - j).view(I8) < 0 for x in shifted]
                    total.add(table, (vectors + bit)[j], upper_bits)
            for total in totals:
                total.store()

    with k.loop(0, tables.count, group) as first:
        count = (tables.count - first).at_most(group)
        with k.loop(0, count) as number:
            work_out_index(first + number, indexes + number * (8 + upper))
        add_entries(first, count)

    with k.loop(0, VECTORS) as i:
        margins = sums[i].to(F32) * tables.unit + tables.bias
        if adds:
            batch.vectors(TOTAL)[i] += margins
        else:
            batch.vectors(MARGIN)[i] = margins


def _transpose(k: Kernel, bits: list[Value], clear_unused: bool) -> list[Value]:
    """From bits to eight vectors of bytes: vector j has the windows at bit j of each byte."""
    vectors = dict(enumerate(bits))
    for shift in (1, 2, 4):
        mask = lower_blocks(k, shift)
        for low in [low for low in vectors if not low & shift]:
            if low + shift in vectors:
                pair = swap_bits(k, vectors[low], vectors[low + shift], shift)
            else:
                pair = [
                    x & mask if clear_unused else x for x in (vectors[low], vectors[low] >> shift)
                ]
            vectors[low], vectors[low + shift] = pair
    return [vectors[j] for j in range(8)]


class _WordTotals:
    """The sums for one vector of indexes. Byte b of each lane has its own in `sums[8 * b]`."""

    def __init__(self, k: Kernel, form: TableForm, sums: Pointer) -> None:
        self._cpu, self._sums = k.cpu, sums
        self._totals = [k.variable(k.cpu.vector, sums[8 * byte]) for byte in range(4)]

    def add(self, table: Pointer, index: Value, upper_bits: list[Value]) -> None:
        for byte, total in enumerate(self._totals):
            total.now += self._cpu.look_up_words(table, index >> 8 * byte)

    def store(self) -> None:
        for byte, total in enumerate(self._totals):
            self._sums[8 * byte] = total.now


class _ByteTotals:
    """The same, a plane at a time: pairs of bytes are summed in 16 bits, and the odd ones again."""

    def __init__(self, k: Kernel, form: TableForm, sums: Pointer) -> None:
        self._cpu, self._entries, self._sums = k.cpu, form.entries, sums
        halves = I16.filling(k.cpu.vector)
        self._planes = [(k.variable(halves, 0), k.variable(halves, 0)) for _ in range(form.planes)]

    def add(self, table: Pointer, index: Value, upper_bits: list[Value]) -> None:
        for plane, (pairs, odd) in enumerate(self._planes):
            at = table + plane * self._entries
            found = self._cpu.look_up_bytes(at, self._entries, index.view(I8), upper_bits).view(I16)
            pairs.now += found
            odd.now += found >> 8

    def store(self) -> None:
        even = [pairs.now - (odd.now << 8) for pairs, odd in self._planes]
        for byte, planes in enumerate([even, [odd.now for _, odd in self._planes]]):
            for plane, total in enumerate(halves.view(I32) for halves in planes):
                self._sums[8 * byte] += (total & 0xFFFF) << 8 * plane
                self._sums[8 * (byte + 2)] += total >> 16 << 8 * plane
