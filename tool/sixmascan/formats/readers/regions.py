"""A BED file of regions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.options import option
from sixmascan.terms import StrPath


@dataclass(frozen=True, eq=False)
class RegionTable:
    """Regions as they were given, in input order: 0-based and half-open, with start <= end."""

    names: list[str]  # the sequences, in order of first appearance
    chrom: NDArray[np.int32]  # an index into `names`
    start: NDArray[np.int64]
    end: NDArray[np.int64]
    label: Any  # column 4 as a pyarrow ChunkedArray of `Cells`, with "" for none
    line: NDArray[np.int64]
    source: StrPath

    def __len__(self) -> int:
        return len(self.chrom)


def read_regions(path: StrPath) -> RegionTable:
    """Read at least one region. Whether the genome has them is for the caller to check."""
    # Imported here, since regions that are typed need a RegionTable but not pyarrow.
    import pyarrow as pa
    import pyarrow.compute as pc

    from sixmascan.formats.readers.batches import open_table
    from sixmascan.formats.readers.bed import BED, intervals, is_gff
    from sixmascan.formats.readers.cells import distinct

    numbers: dict[str, int] = {}
    chroms, starts, ends, labels, lines = [], [], [], [], []
    with open_table(path) as table:
        for batch in table.batches(table.layout(BED), range(4)):
            if is_gff(batch.fields(0)):
                problem = (
                    f"this is GFF3 or GTF, not BED; give it to {option('annotation')}, which "
                    "counts by gene and feature"
                )
                raise InputError(path, problem, int(batch.lines[0]))
            start, end = intervals(batch, path)
            names, index = distinct(batch.columns[0])
            chrom = np.array([numbers.setdefault(x, len(numbers)) for x in names], np.int32)
            chroms.append(chrom[index])
            starts.append(start)
            ends.append(end)
            # A quoted name may hold a tab, which would shift the columns of a table of regions.
            labels.append(pc.replace_substring(batch.columns[3], "\t", " "))
            lines.append(batch.lines)
    if not chroms:
        problem = f"the file has no regions; leave out {option('bed')} to use the whole genome"
        raise InputError(path, problem)
    chrom, start, end, line = _joined(chroms), _joined(starts), _joined(ends), _joined(lines)
    return RegionTable(list(numbers), chrom, start, end, pa.chunked_array(labels), line, path)


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    """Empties the list, so that only one column at a time is in memory twice."""
    whole = np.concatenate(parts)
    parts.clear()
    return whole
