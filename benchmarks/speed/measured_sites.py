"""Made-up measurements for a genome: a list of sites, and a pileup of every adenine."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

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
