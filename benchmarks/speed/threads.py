"""What a second thread gains. The runs alternate, so that a machine's slow spells fall on both."""

import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from benchmarks.speed.inputs import Inputs
from benchmarks.speed.timing import Bench

HEADER = (
    *("90 Mb", "Rounds", "One thread, s", "Two threads, s"),
    *("Gain", "Its quartiles", "Gain of two processes", "Peak MB on two"),
)
# A default scan is short, so a run of it says less.
_CASES = ("Default scan", (), 36), ("`--all` to BED", ("--all",), 2)


def gains(bench: Bench, inputs: Inputs) -> Iterator[list[str]]:
    genome, once = inputs.sequences(3, 30_000_000), replace(bench, repeats=1)
    for name, options, rounds_a_repeat in _CASES:
        one, two, apart = [], [], []
        for _ in range(rounds_a_repeat * bench.repeats):
            one.append(once.scan(genome, *options).seconds)
            two.append(once.scan(genome, *options, "--threads", 2))
            apart.append(2 * one[-1] / _side_by_side(once, genome, options))
        seconds = [run.seconds for run in two]
        low, gain, high = statistics.quantiles(x / y for x, y in zip(one, seconds, strict=True))
        yield [
            name,
            str(len(one)),
            *(f"{statistics.median(x):.2f}" for x in (one, seconds)),
            f"{gain:.2f}",
            f"{low:.2f} to {high:.2f}",
            f"{statistics.median(apart):.2f}",
            f"{max(run.peak_bytes for run in two) / 1e6:,.0f}",
        ]


def _side_by_side(bench: Bench, genome: Path, options: tuple[str, ...]) -> float:
    """The time of a one-thread scan beside another. It shows whether the CPUs hinder each other."""

    def scan(name: str) -> float:
        folder = bench.folder / name
        folder.mkdir(exist_ok=True)
        return replace(bench, folder=folder).scan(genome, *options).seconds

    with ThreadPoolExecutor(2) as pool:
        return statistics.mean(pool.map(scan, ("first", "second")))
