"""Inputs of other shapes and sizes, made from the genome's own known bases."""

import gzip
import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sixmascan.formats.readers.genome import read_records
from sixmascan.terms import UNKNOWN

_LINE = 60


class Inputs:
    def __init__(self, genome: Path, folder: Path) -> None:
        self._folder = folder
        self._records = list(read_records(genome))
        self._bases = np.concatenate([bases[bases != UNKNOWN] for _, bases in self._records])
        self.plain = self._fasta("genome.fa", self._records)

    def gzipped(self) -> Path:
        path = self._folder / "genome.fa.gz"
        with self.plain.open("rb") as plain, gzip.open(path, "wb", compresslevel=6) as packed:
            shutil.copyfileobj(plain, packed)
        return path

    def sequences(self, count: int, length: int) -> Path:
        """The genome's bases, repeated as often as it takes, cut into equal sequences."""
        rows = np.resize(self._bases, (count, length))
        return self._fasta(f"{count}x{length}.fa", ((f"s{i}", row) for i, row in enumerate(rows)))

    def regions(self, count: int, length: int) -> Path:
        name, bases = max(self._records, key=lambda record: len(record[1]))
        starts = np.random.default_rng(0).integers(len(bases) - length, size=count)
        path = self._folder / "regions.bed"
        path.write_text("".join(f"{name}\t{start}\t{start + length}\n" for start in starts))
        return path

    def one_long_line(self, length: int) -> tuple[Path, int]:
        """Copies of the genome as one sequence on one line, and the place of the last copy."""
        path, copies = self._folder / "long.fa", -(-length // len(self._bases))
        with path.open("wb") as file:
            file.write(b">long\n")
            for _ in range(copies):
                file.write(self._bases.data)
        return path, (copies - 1) * len(self._bases)

    def _fasta(self, name: str, records: Iterable[tuple[str, NDArray[np.uint8]]]) -> Path:
        with (self._folder / name).open("wb") as file:
            for title, bases in records:
                lines = np.insert(bases, np.arange(_LINE, len(bases), _LINE), ord("\n"))
                file.write(f">{title}\n".encode() + lines.tobytes() + b"\n")
        return self._folder / name
