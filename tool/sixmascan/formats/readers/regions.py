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
    line: NDArray[np.uint32]
    source: StrPath

    def __len__(self) -> int:
        return len(self.chrom)


def read_regions(path: StrPath) -> RegionTable:
    """Read at least one region. Whether the genome has them is for the caller to check."""
    # Imported here, since regions that are typed need a RegionTable but not pyarrow.
    import pyarrow as pa

    from sixmascan.formats.readers.batches import open_table
    from sixmascan.formats.readers.bed import BED, intervals, is_gff
    from sixmascan.formats.readers.cells import bytes_of, cut_into_cells, distinct

    numbers: dict[str, int] = {}
    # Each column grows in place. Joining its parts at the end would take twice the memory.
    chroms, starts, ends, lines = bytearray(), bytearray(), bytearray(), bytearray()
    labels = []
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
            chroms += chrom[index].data
            starts += start.data
            ends += end.data
            # A quoted name may hold a tab, which would shift the columns of a table of regions.
            text, offsets = bytes_of(batch.columns[3])
            labels.append(
                cut_into_cells(text[: offsets[-1]].tobytes().replace(b"\t", b" "), offsets)
            )
            lines += batch.lines.astype(np.uint32).data
    if not chroms:
        problem = f"the file has no regions; leave out {option('bed')} to use the whole genome"
        raise InputError(path, problem)
    return RegionTable(
        list(numbers),
        np.frombuffer(chroms, np.int32),
        np.frombuffer(starts, np.int64),
        np.frombuffer(ends, np.int64),
        pa.chunked_array(labels),
        np.frombuffer(lines, np.uint32),
        path,
    )
