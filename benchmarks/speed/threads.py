"""What a second thread gains. The runs alternate, so that a machine's slow spells fall on both."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.speed.inputs import Inputs
from benchmarks.speed.timing import Bench

HEADER = "90 Mb", "One thread, s", "Two threads, s", "Gain", "Range of the gain", "Peak MB on two"
_PAIRS_A_REPEAT = 3


def gains(bench: Bench, inputs: Inputs) -> Iterator[list[str]]:
    genome, once = inputs.sequences(3, 30_000_000), replace(bench, repeats=1)
    for name, options in (("Default scan", ()), ("`--all` to BED", ("--all",))):
        pairs = [
            [once.scan(genome, *options, "--threads", threads) for threads in (1, 2)]
            for _ in range(_PAIRS_A_REPEAT * bench.repeats)
        ]
        one, two = ([run.seconds for run in runs] for runs in zip(*pairs, strict=True))
        gain = [x / y for x, y in zip(one, two, strict=True)]
        yield [
            name,
            *(f"{statistics.median(x):.2f}" for x in (one, two, gain)),
            f"{min(gain):.2f} to {max(gain):.2f}",
            f"{max(run.peak_bytes for _, run in pairs) / 1e6:,.0f}",
        ]
