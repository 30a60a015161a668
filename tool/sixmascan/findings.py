"""Finished results, as tracks, tables and report pages take them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]


class Bins(NamedTuple):
    """Equal stretches that hold a scored adenine, in genome order."""

    record: Counts  # the sequence's number in the genome
    start: Counts
    scored: Counts
    calls: Counts


@dataclass(frozen=True, eq=False)
class RegionCounts:
    """For each region, in input order."""

    chrom: Sequence[str]
    start: Counts
    end: Counts
    name: Sequence[str]  # "." for none
    scored: Counts
    calls: Counts
