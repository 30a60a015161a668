"""A BED file of regions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.formats.readers.bed import BED, interval, is_gff
from sixmascan.formats.readers.table import read_lines, read_rows
from sixmascan.terms import StrPath

_GFF = (
    "this is GFF3 or GTF, not BED; convert the features that you want, for example with: "
    "awk -F'\\t' -v OFS='\\t' '$3 == \"gene\" {print $1, $4 - 1, $5}'"
)


@dataclass(frozen=True, eq=False)
class Regions:
    """Regions as they were given, in input order: 0-based and half-open, with start <= end."""

    chrom: list[str]
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    name: list[str]  # "." for none
    line: NDArray[np.int64]
    source: StrPath

    def __len__(self) -> int:
        return len(self.chrom)


def read_bed(path: StrPath) -> Regions:
    """Read at least one region. Whether the genome has them is for the scan to find."""
    chroms, names = [], []
    numbers: list[int] = []
    for line, fields in read_rows(read_lines(path), BED, path):
        if is_gff(fields):
            raise InputError(path, _GFF, line)
        numbers += (*interval(fields, path, line), line)
        chroms.append(fields[0])
        # A quoted name may hold a tab, which would shift the columns of a table of regions.
        names.append(fields[3].replace("\t", " ") or "." if len(fields) > 3 else ".")
    if not chroms:
        raise InputError(path, "the file has no regions; leave out --bed to scan the whole genome")
    start, end, lines = np.array(numbers, np.int64).reshape(-1, 3).T.copy()
    return Regions(chroms, start, end, names, lines, path)
