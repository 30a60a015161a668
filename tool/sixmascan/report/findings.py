"""What the page of a scan shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sixmascan.arrays import Integers
from sixmascan.counting import Density
from sixmascan.genes.counts import GeneCounts
from sixmascan.model.base import Model
from sixmascan.results import RegionCounts, Sequences, Summary


class Site(NamedTuple):
    record: int
    start: int
    strand: str
    score: float
    window: str
    is_call: bool


@dataclass(frozen=True, eq=False)
class ScanFindings:
    genome: str
    model: Model
    summary: Summary
    sequences: Sequences
    density: Density  # of the scored adenines, and of the calls
    base_counts: Integers  # of the calls, as [position, base]
    best: Sequence[Site]  # the highest calls, the highest first
    copies: dict[str, int]  # how many calls have each of their windows
    every: Sequence[Site] | None  # called or not, in genome order; None if there are many
    regions: RegionCounts | None
    genes: GeneCounts | None
