"""The table of counts for each region."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers
from sixmascan.formats.writers.text import tsv_cells
from sixmascan.results import RegionCounts, Summary

COLUMNS = ("chrom", "start", "end", "name", "scored", "calls", "rate", "relative_rate")

_BLOCK_ROWS = 1 << 15


def region_table(counts: RegionCounts, summary: Summary) -> Iterator[str]:
    """`rate` is calls per scored adenine, and `relative_rate` that over the whole scan's."""
    yield "\t".join(COLUMNS) + "\n"
    for first in range(0, len(counts.start), _BLOCK_ROWS):
        rows = slice(first, first + _BLOCK_ROWS)
        cells = np.empty((len(counts.start[rows]), 5), object)
        cells[:, 0] = tsv_cells(list(counts.chrom[rows]))
        cells[:, 1], cells[:, 2] = counts.start[rows], counts.end[rows]
        cells[:, 3] = tsv_cells(counts.name[rows])
        cells[:, 4] = _count_cells(counts.scored[rows], counts.calls[rows], summary)
        yield "%s\t%d\t%d\t%s\t%s\n" * len(cells) % tuple(cells.ravel().tolist())


def _count_cells(scored: Integers, calls: Integers, summary: Summary) -> NDArray[np.object_]:
    """The last four cells of each row. Many regions have the same, which are formatted once."""
    ranks = np.unique(scored, return_inverse=True)[1]
    _, firsts, which = np.unique(calls.astype(np.int64) * len(ranks) + ranks, True, True)
    texts = [
        f"{n}\t{called}\t{_ratio(called, n)}\t{_ratio(called * summary.scored, n * summary.calls)}"
        for n, called in zip(scored[firsts].tolist(), calls[firsts].tolist(), strict=True)
    ]
    return np.array(texts, object)[which]


def _ratio(above: int, below: int) -> str:
    return f"{above / below:.7g}" if below else "NA"
