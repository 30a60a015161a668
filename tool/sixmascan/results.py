"""What a scan gives: batches of sites, a summary, and counts in bins and in regions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers
from sixmascan.packed import on_minus, unpack
from sixmascan.terms import SCALE, WIDTH

SCHEMA_VERSION = 1

# No sequence is this long, so it serves as the end of a region that runs to its sequence's end.
PAST_ANY_END = 1 << 36


def genome_places(sequence: NDArray[np.integer], position: Integers | int) -> Integers:
    """One number for a sequence's number and a position on it, which sorts as the pair does."""
    return sequence.astype(np.int64) * (2 * PAST_ANY_END) + position


class Sequences(NamedTuple):
    """A genome's records, in its own order."""

    names: list[str]
    lengths: NDArray[np.int64]


class Pieces(NamedTuple):
    """The stretches of sequence that one chunk covers, in genome order."""

    names: list[str]
    record: NDArray[np.int64]  # each sequence's number in the genome
    start: NDArray[np.int64]  # coordinates on that sequence
    end: NDArray[np.int64]
    at: NDArray[np.int64]  # where `start` lies among the chunk's bases

    def take(self, rows: Integers) -> Pieces:
        names = list(map(self.names.__getitem__, rows.tolist()))
        return Pieces(names, self.record[rows], self.start[rows], self.end[rows], self.at[rows])


class SiteCounts(NamedTuple):
    """What became of a chunk's adenines."""

    scored: int = 0
    near_end: int = 0
    near_unknown: int = 0
    scorable: int = 0  # as `scored`, but where that is 0, the sites of a strand that was not chosen


@dataclass(frozen=True)
class Sites:
    """A batch of sites in genome order. Each property is an array with an item for each site."""

    pieces: Pieces
    centres: NDArray[np.int32]  # places among the chunk's bases
    bits: NDArray[np.uint64]  # the windows, as `terms` describes them
    millionths: NDArray[np.int32]
    cut: int  # in millionths
    # For tracks and reports: the centres of all the chunk's sites, called or not, and its bases.
    scored: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    bases: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, np.uint8))
    counts: SiteCounts = field(default_factory=SiteCounts)

    def __len__(self) -> int:
        return len(self.centres)

    def take(self, rows: NDArray[np.intp]) -> Sites:
        centres, millionths = self.centres[rows], self.millionths[rows]
        return replace(self, centres=centres, bits=self.bits.take(rows, 1), millionths=millionths)

    def alone(self) -> Sites:
        """The sites without the rest of their chunk: no bases, and as few pieces as place them."""
        pieces = self.pieces
        firsts = np.searchsorted(self.centres, pieces.at.astype(np.int32))
        used = np.flatnonzero(np.diff(firsts, append=len(self)))
        # Regions of one sequence mostly lie among the bases just as they do on the sequence.
        origins = genome_places(pieces.record[used], (pieces.start - pieces.at)[used])
        runs = np.flatnonzero(np.diff(origins, prepend=origins[:1] - 1, append=origins[-1:] + 1))
        joined = pieces.take(used[runs[:-1]])._replace(end=pieces.end[used[runs[1:] - 1]])
        return Sites(joined, self.centres, self.bits, self.millionths, self.cut)

    @cached_property
    def piece(self) -> NDArray[np.int64]:
        """Indexes into `pieces`."""
        firsts = np.searchsorted(self.centres, self.pieces.at)
        return np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(self)))

    @property
    def record(self) -> NDArray[np.int64]:
        """The sequence's number in the genome."""
        return self.pieces.record[self.piece]

    @cached_property
    def chrom(self) -> NDArray[np.object_]:
        """The sequence's name."""
        return np.array(self.pieces.names, object)[self.piece]

    @cached_property
    def start(self) -> NDArray[np.int64]:
        """The 0-based position."""
        return (self.pieces.start - self.pieces.at)[self.piece] + self.centres

    @property
    def end(self) -> NDArray[np.int64]:
        return self.start + 1

    @cached_property
    def minus(self) -> NDArray[np.bool_]:
        return on_minus(self.bits)

    @cached_property
    def strand(self) -> NDArray[np.str_]:
        """`+` or `-`."""
        return np.array(["+", "-"]).take(self.minus)

    @cached_property
    def score(self) -> NDArray[np.float64]:
        """As printed, with six decimals."""
        return self.millionths / SCALE

    @cached_property
    def call(self) -> NDArray[np.bool_]:
        return self.millionths >= self.cut

    @cached_property
    def window(self) -> NDArray[np.bytes_]:
        """The 41 bases, 5' to 3' on the site's own strand."""
        return unpack(self.bits).view(f"S{WIDTH}").ravel()


NO_SITES = Sites(
    Pieces([], *np.empty((4, 0), np.int64)),
    np.empty(0, np.int32),
    np.empty((2, 0), np.uint64),
    np.empty(0, np.int32),
    0,
)


@dataclass(frozen=True)
class Summary:
    """What a finished scan read and found. Every adenine is scored, or skipped for one reason."""

    model: str
    cut: float
    fpr: float | None  # the share of the model's background that reaches the cut
    top: int | None  # the number of best sites that was asked for, if that set the cut
    strand: str
    sequences: int
    bases: int
    short_sequences: int  # too short to hold a window, the empty ones included
    regions: int
    clipped_regions: int
    missing_regions: int
    scored: int
    skipped: dict[str, int]
    calls: int
    expected: dict[str, Any]  # `recall`, `precision` and `measured_on`, each None if unknown

    @property
    def adenines(self) -> int:
        """On the chosen strands and in the chosen regions."""
        return self.scored + sum(self.skipped.values())

    def as_json(self) -> dict[str, Any]:
        return {"schema_version": SCHEMA_VERSION, **vars(self), "adenines": self.adenines}


class Bins(NamedTuple):
    """Equal stretches that hold a scored adenine, in genome order."""

    record: Integers  # the sequence's number in the genome
    start: Integers
    scored: Integers
    calls: Integers


@dataclass(frozen=True, eq=False)
class RegionCounts:
    """For each region, in input order."""

    chrom: Sequence[str]
    start: Integers
    end: Integers
    name: Sequence[str]  # "." for none
    scored: Integers
    calls: Integers
