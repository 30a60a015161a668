"""Stages: lists of steps, each run on the sites that the stage before it chose."""

from collections.abc import Sequence

import numpy as np

from sixmascan.engine.answers import answer_bases, as_answer, shifted_bases, transposed_windows
from sixmascan.engine.bits import PLACES, list_set_bits, window_bits
from sixmascan.engine.candidates import Candidates, Indexes
from sixmascan.engine.sites import BaseBits, Search
from sixmascan.engine.steps import OUTPUTS, TOTAL, VECTORS, Batch, Step, batch_bytes
from sixmascan.jit.arguments import Bytes, Float, Floats, Int32s, Int64s, Integer
from sixmascan.jit.compiler import run
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import I8, I64, Pointer, Pointers, Value
from sixmascan.terms import BASE_QUESTIONS, FLANK


class Stage:
    """Steps that each batch goes through, one after another, while it is in the cache."""

    def __init__(self, steps: Sequence[Step], channels: int = OUTPUTS) -> None:
        self._steps = steps  # which keep alive what the addresses point to
        self._calls = np.array([(x.call.address, x.call.arguments.address) for x in steps])
        answers = max(BASE_QUESTIONS, *(step.answers for step in steps))
        self._channels, self._memory_bytes = channels, batch_bytes(channels, answers)

    def run(self, sites: Candidates, chosen: Indexes, least: float) -> Indexes:
        """Update the chosen sites' totals, and give those that reach `least`, over `chosen`."""
        count = run(
            _run_on_chosen,
            **self._arguments(sites.bits, least),
            centres=sites.centres,
            totals=sites.totals,
            chosen=chosen,
            count=len(chosen),
        )
        return chosen[:count]

    def sweep(self, search: Search, least: float) -> Candidates:
        """Run on a window at every base, from a total of 0, and give the sites that reach `least`.

        The work on C and G is wasted, but no window has to be cut out and transposed. That makes
        it the quicker way for a first stage of few trees.
        """
        sites = Candidates(search.bits, search.count)
        count = run(
            _run_on_every_base,
            **self._arguments(search.bits, least),
            places=PLACES,
            starts=search.starts,
            size=search.size,
            centres=sites.centres,
            totals=sites.totals,
        )
        sites.keep_first(count)
        return sites

    def _arguments(self, bits: BaseBits, least: float) -> dict[str, object]:
        return {
            "calls": self._calls,
            "steps": len(self._calls),
            "memory": np.zeros(self._memory_bytes, np.uint8),
            "channels": self._channels,
            "strong": bits[0],
            "keto": bits[1],
            "least": least,
        }


def _run_steps(k: Kernel, batch: Batch, calls: Pointer, steps: Value) -> None:
    with k.loop(0, steps) as step:
        addresses = Pointers(calls + step * 2, I8)
        k.call(addresses[0], addresses[1], batch.memory)


def _run_on_chosen(
    k: Kernel,
    *,
    calls: Int64s,
    steps: Integer,
    memory: Bytes,
    channels: Integer,
    strong: Int64s,
    keto: Int64s,
    least: Float,
    centres: Int32s,
    totals: Floats,
    chosen: Int32s,
    count: Integer,
) -> Value:
    k.hot = True
    batch, kept = Batch.made_in(k, memory, channels), k.variable(I64, 0)
    batch_totals = batch.channel(TOTAL)
    with k.loop(0, count, k.cpu.batch) as first:
        size, sites = (count - first).at_most(k.cpu.batch), chosen + first
        batch.size.now = size
        with k.loop(0, size) as i:
            site = sites[i]
            centre, batch_totals[i] = centres[site], totals[site]
            batch.strong[i], batch.keto[i] = window_bits(strong, centre), window_bits(keto, centre)
        answer_bases(k, batch, transposed_windows(k, batch))
        _run_steps(k, batch, calls, steps)
        with k.loop(0, size) as i:
            site, total = sites[i], batch_totals[i]
            totals[site], chosen[kept.now] = total, site
            kept.now += (total >= least).to(I64)
    return kept.now


def _run_on_every_base(
    k: Kernel,
    *,
    calls: Int64s,
    steps: Integer,
    memory: Bytes,
    channels: Integer,
    strong: Int64s,
    keto: Int64s,
    least: Float,
    places: Bytes,
    starts: Int64s,
    size: Integer,
    centres: Int32s,
    totals: Floats,
) -> Value:
    k.hot = True
    cpu, batch, kept = k.cpu, Batch.made_in(k, memory, channels), k.variable(I64, 0)
    batch_totals, passed = batch.vectors(TOTAL), k.array(cpu.vector, 1)
    least = batch_totals.now.like(least)
    with k.loop(0, size, cpu.batch) as first:
        word = first >> 6
        sites = (starts + word).of(cpu.vector).now
        with k.when(sites.differs(0).bits().differs(0)):
            with k.loop(0, VECTORS) as i:
                batch_totals[i] = 0
            answer_bases(k, batch, shifted_bases(k, strong + word, keto + word))
            _run_steps(k, batch, calls, steps)
            passed.now = sites & as_answer(k, lambda i: batch_totals[i] >= least)
            count = list_set_bits(k, places, passed, cpu.width, first + FLANK, centres + kept.now)
            with k.loop(kept.now, kept.now + count) as site:
                bit = centres[site].to(I64) - (first + FLANK)
                totals[site] = batch.channel(TOTAL)[(bit & 31) * cpu.vector.lanes + (bit >> 5)]
            kept.now += count
    return kept.now
