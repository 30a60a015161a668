"""Inputs of every shape and size, made from one genome's known bases."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

import sixmascan
from sixmascan.formats.readers.genome import read_blocks
from sixmascan.packed import Letters
from sixmascan.terms import BORDER, UNKNOWN, WIDTH

MB = 1_000_000
CHROMOSOME = 30 * MB  # larger genomes are made of several

_LINE = 60
_MOST_BASES = 300 * MB  # that are taken from the genome


class Inputs:
    def __init__(self, genome: Path, data: Path, folder: Path) -> None:
        self.data, self._folder = data, folder
        parts, size = [], 0
        for bases in (block.bases for block in read_blocks(genome)):
            parts.append(bases[(bases != UNKNOWN) & (bases != BORDER)])
            if (size := size + len(parts[-1])) >= _MOST_BASES:
                break
        self._bases = np.concatenate(parts)

    def genome(self, size: int, length: int = CHROMOSOME) -> Path:
        """FASTA of sequences s0, s1 and so on, of equal length. The bases repeat if need be."""
        path, length = self._folder / f"{size}_in_{length}.fa", min(length, size)
        if not path.exists():
            with path.open("wb") as file:
                for number in range(size // length):
                    bases = self._stretch(number * length, length)
                    lines = (bases[i : i + _LINE] for i in range(0, length, _LINE))
                    file.write(b">s%d\n%b\n" % (number, b"\n".join(lines)))
        return path

    def gzipped(self, size: int) -> Path:
        path = self._folder / "genome.fa.gz"
        with self.genome(size).open("rb") as plain, gzip.open(path, "wb", 1) as packed:
            shutil.copyfileobj(plain, packed)
        return path

    def one_long_line(self, length: int) -> tuple[Path, int]:
        """Copies of the bases as one sequence on one line, and the place of the last copy."""
        path, copies = self._folder / "long.fa", -(-length // len(self._bases))
        with path.open("wb") as file:
            file.write(b">long\n")
            for _ in range(copies):
                file.write(self._bases.data)
        return path, (copies - 1) * len(self._bases)

    def regions(self, size: int, count: int, length: int) -> Path:
        """BED of regions anywhere in `genome(size)`, in no order."""
        rng, path = np.random.default_rng(0), self._folder / "regions.bed"
        names = pa.array([f"s{number}" for number in range(size // CHROMOSOME)])
        starts = rng.integers(CHROMOSOME - length, size=count)
        columns = [names.take(rng.integers(len(names), size=count)), starts, starts + length]
        options = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
        csv.write_csv(pa.table(columns, names=["chrom", "start", "end"]), path, options)
        return path

    def windows(self, count: int) -> Letters:
        """The first windows of the genome."""
        batches = []
        for sites in sixmascan.scan(self.genome(CHROMOSOME), all_sites=True):
            batches.append(sites.window)
            if sum(map(len, batches)) >= count:
                break
        return np.concatenate(batches)[:count].view(np.uint8).reshape(-1, WIDTH)

    def window_file(self, count: int, record: bytes) -> Path:
        """`record` has a place for each window's number and for its letters."""
        path = self._folder / "windows.txt"
        with path.open("wb") as file:
            file.writelines(record % (i, x.tobytes()) for i, x in enumerate(self.windows(count)))
        return path

    def rosaceae(self, part: str) -> list[Path]:
        """The published positives and negatives."""
        return [self.data / "published" / f"rosaceae.{part}.{x}.fa.gz" for x in ("pos", "neg")]

    def _stretch(self, start: int, length: int) -> bytes:
        parts = []
        while length:
            start %= len(self._bases)
            parts.append(self._bases[start : start + length].tobytes())
            start, length = start + len(parts[-1]), length - len(parts[-1])
        return b"".join(parts)
