"""What is timed. Each case gives its name and its timing."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.speed.inputs import Inputs
from benchmarks.speed.timing import SIXMASCAN, Bench, Timed
from benchmarks.speed.yardstick import rosaceae
from sixmascan.jit.backend import usable_cpus

Cases = Iterator[tuple[str, Timed]]

_API = """
import sys, sixmascan
for sites in sixmascan.scan(sys.argv[1], all_sites=sys.argv[2] == "True"):
    sites.chrom, sites.start, sites.strand, sites.score
"""


def headline(bench: Bench, inputs: Inputs) -> Cases:
    yield "Default scan", bench.scan(inputs.plain)
    yield "`--all` to BED", bench.scan(inputs.plain, "--all")


def formats(bench: Bench, inputs: Inputs) -> Cases:
    genome, folder = inputs.plain, bench.folder
    yield "`--all` to TSV", bench.scan(genome, "--all", to="sites.tsv")
    yield "`--all` to BED in BGZF", bench.scan(genome, "--all", to="sites.bed.gz")
    yield "gzip input", (timed := bench.scan(inputs.gzipped()))
    extras = "--index", "--track", folder / "track.bw", "--report", folder / "report.html"
    yield "With index, track and report", bench.scan(genome, *extras, to="sites.bed.gz")
    yield "`--all` to /dev/null", bench.scan(genome, "--all", to=None)
    for name, all_sites in (("Python API", False), ("Python API, all sites", True)):
        api = bench.process(sys.executable, "-c", _API, genome, all_sites)
        yield name, replace(api, sites=timed.sites)


def shapes(bench: Bench, inputs: Inputs) -> Cases:
    regions = inputs.regions(20_000, 500)
    yield "20,000 regions of 500 bases", bench.scan(inputs.plain, "--bed", regions)
    yield "100,000 contigs of 300 bases", bench.scan(inputs.sequences(100_000, 300))
    yield "One sequence of 30 Mb", bench.scan(inputs.sequences(1, 30_000_000))
    tenfold = inputs.sequences(1, 300_000_000)
    yield "One sequence of 300 Mb", bench.scan(tenfold)
    yield "One sequence of 300 Mb, `--threads 2`", bench.scan(tenfold, "--threads", 2)
    yield "One sequence of 1,000 bases", bench.scan(inputs.sequences(1, 1000))
    yield '`python -c "import numpy"`', bench.process(sys.executable, "-c", "import numpy")


def cpu_paths(bench: Bench, inputs: Inputs) -> Cases:
    for cpu in usable_cpus()[1:]:
        slow = replace(bench, repeats=1) if cpu == "portable" else bench
        yield f"Path `{cpu}`", slow.scan(inputs.plain, cpu=cpu)
        yield f"Path `{cpu}`, `--all`", slow.scan(inputs.plain, "--all", cpu=cpu)


def training(bench: Bench, data: Path) -> Cases:
    once, model = replace(bench, repeats=1), bench.folder / "trained.model"
    train, test = (
        ("--positives", positives, "--negatives", negatives)
        for positives, negatives in (rosaceae(data, "train"), rosaceae(data, "test"))
    )
    timed = once.process(SIXMASCAN, "train", *train, "--threads", 2, "-o", model)
    yield "`train` on Rosaceae, `--threads 2`", timed
    yield "`evaluate` on Rosaceae's test set", bench.process(SIXMASCAN, "evaluate", *test)
    genome, sites = (data / "arabidopsis" / name for name in ("tune.fa.gz", "tune.sites.bed"))
    timed = bench.process(SIXMASCAN, "evaluate", "--genome", genome, "--sites", sites)
    yield "`evaluate` on 5 Mb of genome", timed


def longest(bench: Bench, inputs: Inputs) -> Cases:
    """A sequence past 2**31 bases, whose last copy of the genome must call as the first does."""
    genome, last_copy = inputs.one_long_line(2_200_000_000)
    output = bench.folder / "long.bed"
    timed = replace(bench, repeats=1).process(SIXMASCAN, "scan", genome, "-o", output)
    size = genome.stat().st_size - len(">long\n")
    genome.unlink()

    with output.open() as lines:
        calls = [(int(row[1]), int(row[2]), row[3:]) for row in map(str.split, lines)]
    first, last = (
        [(a - at, b - at, rest) for a, b, rest in calls if 20 <= a - at < size - last_copy - 20]
        for at in (0, last_copy)
    )
    if not first or first != last:
        raise SystemExit("the calls at the far end of the long sequence are wrong")
    yield f"One line of {size / 1e9:.1f} Gb, its far end checked", timed
