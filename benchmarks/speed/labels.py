"""Time `evaluate` on measured sites: a list, a pileup of every adenine, and a wrong name."""

import argparse
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from benchmarks.speed.timing import SIXMASCAN, Bench, Timed, print_table
from sixmascan.scanning.genome import GenomeChunks

_SITE_SHARE = 0.003
_LISTED_SHARE = 0.0003


def adenines(genome: Path) -> Iterator[tuple[str, NDArray[np.int64], NDArray[np.bool_]]]:
    """Piece by piece: the sequence, the positions, and whether each is on the minus strand."""
    for chunk in GenomeChunks(genome):
        pieces = chunk.pieces
        for name, start, end, at in zip(
            pieces.names, pieces.start, pieces.end, pieces.at, strict=True
        ):
            bases = chunk.bases[at : at + end - start]
            found = np.flatnonzero((bases == ord("A")) | (bases == ord("T")))
            yield name, found + start, bases[found] == ord("T")


def write_list(genome: Path, path: Path) -> None:
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        for name, positions, _ in adenines(genome):
            chosen = positions[rng.random(len(positions)) < _LISTED_SHARE]
            file.writelines(f"{name}\t{at}\t{at + 1}\n" for at in chosen.tolist())


def write_pileup(genome: Path, path: Path) -> None:
    """modkit's 18 columns, with made-up counts at a coverage of about 25."""
    rng = np.random.default_rng(0)
    percents = pa.array([f"{hundredths / 100:.2f}" for hundredths in range(10_001)])
    options = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    with path.open("wb") as file:
        for name, start, minus in adenines(genome):
            count = len(start)
            coverage = rng.poisson(24, count) + 1
            modified = rng.binomial(coverage, np.where(rng.random(count) < _SITE_SHARE, 0.9, 0.01))
            columns = [
                *(pa.repeat(name, count), start, start + 1, pa.repeat("a", count), coverage),
                pa.array(["+", "-"]).take(minus.astype(np.int8)),
                *(start, start + 1, pa.repeat("255,0,0", count), coverage),
                percents.take(10_000 * modified // coverage),
                *(modified, coverage - modified, *[np.zeros(count, np.int8)] * 5),
            ]
            csv.write_csv(pa.table(columns, names=[str(i) for i in range(18)]), file, options)


def cases(bench: Bench, genome: Path, with_pileup: bool) -> Iterator[tuple[str, Timed]]:
    sites, wrong = bench.folder / "sites.bed", bench.folder / "wrong.bed"
    evaluate = SIXMASCAN, "evaluate", "--genome", genome, "--sites"
    write_list(genome, sites)
    yield "`evaluate`, a list of sites", bench.process(*evaluate, sites)
    wrong.write_text("no_such_name\t5\t6\n")
    refused = shutil.which("sh"), "-c", '"$@" 2>&1 | grep -q "no sequence is named"', "sh"
    yield "A wrong name in line 1", bench.process(*refused, *evaluate, wrong)
    if with_pileup:
        write_pileup(genome, sites)
        yield "`evaluate`, a pileup of every adenine", bench.process(*evaluate, sites)
        awk = shutil.which("awk"), "{n += $11} END {print n}"
        yield "`awk` over that pileup", bench.process(*awk, sites)
        yield "`scan --all`", bench.scan(genome, "--all", to="all.bed")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.labels", description=__doc__)
    parser.add_argument("genome", type=Path)
    parser.add_argument("--pileup", action="store_true", help="needs 70 bytes a base in TMPDIR")
    parser.add_argument("--repeats", type=int, default=3, help="runs for each median (default: 3)")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        timings = cases(Bench(Path(folder), args.repeats), args.genome, args.pileup)
        rows = ([name, f"{x.seconds:.2f}", f"{x.peak_bytes / 1e6:,.0f}"] for name, x in timings)
        print_table(("Case", "Seconds", "Peak MB"), rows)


if __name__ == "__main__":
    main()
