"""Stages: lists of steps, each run on the sites that the stage before it chose."""

from collections.abc import Sequence

import numpy as np

from sixmascan.engine.answers import answer_bases, as_answer, shifted_bases, transposed_windows
from sixmascan.engine.bits import PLACES, list_set_bits, window_bits
from sixmascan.engine.candidates import Candidates
from sixmascan.engine.sites import BaseBits, Search
from sixmascan.engine.steps import OUTPUTS, TOTAL, VECTORS, Batch, Step, batch_bytes
from sixmascan.jit.arguments import Bytes, Float, Floats, Int32s, Int64s, Integer
from sixmascan.jit.compiler import run
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import F32, I8, I16, I64, Pointer, Pointers, Value
from sixmascan.terms import BASE_QUESTIONS, FLANK


class Stage:
    """Steps that each batch goes through, one after another, while it is in the cache."""

    def __init__(self, steps: Sequence[Step], channels: int = OUTPUTS) -> None:
        self._steps = steps  # which keep alive what the addresses point to
        self._calls = np.array([(x.call.address, x.call.arguments.address) for x in steps])
        answers = max(BASE_QUESTIONS, *(step.answers for step in steps))
        self._channels, self._memory_bytes = channels, batch_bytes(channels, answers)

    def run(self, sites: Candidates, least: float) -> Candidates:
        """Update the sites' totals, and give those that then reach `least`."""
        chosen = Candidates(sites.bits, len(sites))
        count = run(
            _run_on_sites,
            **self._arguments(sites.bits, least),
            centres=sites.centres,
            totals=sites.totals,
            count=len(sites),
            chosen_centres=chosen.centres,
            chosen_totals=chosen.totals,
            origins=chosen.origins,
        )
        chosen.keep_first(count)
        return chosen

    def sweep(self, search: Search, least: float) -> Candidates:
        """Run on a window at every base, from a total of 0, and give the sites that reach `least`.

        The work on C and G is wasted, but no window has to be cut out and transposed. That makes
        it the quicker way for a first stage of few trees.
        """
        sites = Candidates(search.bits, search.count)
        count = run(
            _run_on_every_base,
            **self._arguments(search.bits, least),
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
            "places": PLACES,
        }


def _run_steps(k: Kernel, batch: Batch, calls: Pointer, steps: Value) -> None:
    with k.loop(0, steps) as step:
        addresses = Pointers(calls + step * 2, I8)
        k.call(addresses[0], addresses[1], batch.memory)


def _run_on_sites(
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
    centres: Int32s,
    totals: Floats,
    count: Integer,
    chosen_centres: Int32s,
    chosen_totals: Floats,
    origins: Int32s,
) -> Value:
    cpu, batch, kept = k.cpu, Batch.made_in(k, memory, channels), k.variable(I64, 0)
    sixteen = F32.times(16)
    passed, batch_totals = k.array(I16, cpu.batch // 16), batch.channel(TOTAL).of(sixteen)
    with k.loop(0, count, cpu.batch) as first:
        batch.size.now = size = (count - first).at_most(cpu.batch)
        site_totals, parts = (totals + first).of(sixteen), size + 15 >> 4
        with k.loop(0, size) as i:
            centre = (centres + first)[i]
            batch.strong[i], batch.keto[i] = window_bits(strong, centre), window_bits(keto, centre)
        with k.loop(0, parts) as i:
            batch_totals[i] = site_totals[i]
        answer_bases(k, batch, transposed_windows(k, batch))
        _run_steps(k, batch, calls, steps)

        with k.loop(0, parts) as i:
            site_totals[i] = batch_totals[i]
            passed[i] = (batch_totals[i] >= least).bits()
        passed[parts - 1] &= (k.constant(I64, 0xFFFF) >> parts * 16 - size).to(I16)
        end = kept.now + list_set_bits(k, places, passed, parts * 2, first, origins + kept.now)
        with k.loop(kept.now, end) as i:
            site = origins[i]
            chosen_centres[i], chosen_totals[i] = centres[site], totals[site]
        kept.now = end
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
