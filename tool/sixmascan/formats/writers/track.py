"""A genome browser's track of calls per scored adenine, as bigWig or bedGraph."""

import os
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from sixmascan.errors import OutputError
from sixmascan.formats.writers.bigwig import INTERVAL, LONGEST_SEQUENCE, Table, write_bigwig
from sixmascan.formats.writers.output import Outputs, writing
from sixmascan.formats.writers.text import write_text
from sixmascan.results import Bins, Sequences
from sixmascan.terms import StrPath


def write_track(
    outputs: Outputs,
    path: StrPath,
    sequences: Sequences,
    blocks: Callable[[], Iterable[Bins]],
    bin_size: int,
) -> None:
    """`blocks` gives all the bins, in genome order, each time that it is called."""
    longest = int(sequences.lengths.max())
    width = min(bin_size, max(longest, 1))

    def intervals() -> Iterator[Table]:
        for bins in blocks():
            table = np.empty(len(bins.start), INTERVAL)
            table["record"], table["start"] = bins.record, bins.start
            table["end"] = np.minimum(bins.start + width, sequences.lengths[bins.record])
            table["value"] = bins.calls / bins.scored
            yield table

    with writing(path):
        if not os.fspath(path).lower().endswith((".bw", ".bigwig")):
            names = np.array(sequences.names, object)
            write_text(outputs, path, (_bedgraph(table, names) for table in intervals()))
        elif longest > LONGEST_SEQUENCE:
            raise OutputError(
                f"{path}: bigWig cannot hold a sequence of more than {LONGEST_SEQUENCE:,} "
                "bases; write the track as bedGraph, by ending its name in .bedgraph"
            )
        else:
            with open(outputs.temporary(path), "wb") as file:
                write_bigwig(file, sequences, intervals, width)


def _bedgraph(table: Table, names: np.ndarray) -> str:
    cells = np.empty((len(table), 4), object)
    values, which = np.unique(table["value"], return_inverse=True)
    cells[:, 0], cells[:, 1], cells[:, 2] = names[table["record"]], table["start"], table["end"]
    cells[:, 3] = np.array([f"{value:.7g}" for value in values.tolist()], object)[which]
    return "%s\t%d\t%d\t%s\n" * len(table) % tuple(cells.ravel())
