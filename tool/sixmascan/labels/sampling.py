"""Drawing what training needs from one genome, in memory that does not follow its size."""

from __future__ import annotations

import os
import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers
from sixmascan.engine.sites import Search
from sixmascan.errors import InputError
from sixmascan.labels.examples import FOLDS
from sixmascan.labels.holdout import HELD_OUT, ON_A_BORDER, PARTS, HoldOut
from sixmascan.labels.measured import NEGATIVE, SITE, MeasuredGenome
from sixmascan.packed import Packed, WindowSet, scrambled
from sixmascan.results import Sites
from sixmascan.scanning.genome import GenomeChunks
from sixmascan.scanning.scoring import SiteFinder
from sixmascan.scanning.sinks.sample import Sample, SampleSink
from sixmascan.scanning.stream import run_stream
from sixmascan.terms import FLANK, StrPath

# About the most that are drawn from a genome, held-out ones included.
_SITES, _HELD_OUT_NEGATIVES, _BACKGROUND = 360_000, 3_000_000, 12_000_000
# Where no stretch is held out, some adenines must still be left over for the background.
_MOST_FITTED_SHARE = 0.75


class Survey(NamedTuple):
    """What one quick pass says of a genome. Two files with the same sequences give the same."""

    checksum: int  # of the bases
    lengths: tuple[int, ...]
    names: tuple[str, ...]
    adenines: int  # that can be scored

    def same_bases(self, other: Survey) -> bool:
        return (self.checksum, self.lengths) == (other.checksum, other.lengths)


def survey(path: StrPath) -> Survey:
    chunks, checksum, adenines = GenomeChunks(path, large=True), 0, 0
    for chunk in chunks:
        # Each chunk begins with the last two flanks of the one before.
        checksum = zlib.crc32(chunk.bases[2 * FLANK :].data, checksum)
        adenines += Search(chunk.bases, chunk.spans).count
    names, lengths = chunks.sequences
    return Survey(checksum, tuple(lengths.tolist()), tuple(names), adenines)


class Drawn(NamedTuple):
    """Tags are folds."""

    sites: Sample
    negatives: Sample
    # Negatives too, but none that are fitted on. So many that joining them would cost memory.
    background: list[Sample]
    held_out_sites: Sample
    held_out_negatives: Sample
    site_share: float  # of the genome's sites that were drawn
    held_out_negative_share: float


@dataclass(frozen=True, eq=False)
class TrainingGenome:
    """A measured genome or, without labels, one whose adenines all count as negatives."""

    path: StrPath  # which can be read more than once
    source: str  # its files' names
    starts: Integers  # each sequence's first place
    negative_count: int
    labels: MeasuredGenome | None = None
    hold_out: HoldOut | None = None  # None if nothing is held out

    @classmethod
    def as_background(cls, path: StrPath, name: StrPath, found: Survey) -> TrainingGenome:
        if not found.adenines:
            raise InputError(name, f"no A or T has {FLANK} known bases on each side; give a genome")
        return cls(path, os.path.basename(name), np.cumsum([0, *found.lengths]), found.adenines)

    @classmethod
    def measured(cls, labels: MeasuredGenome, holds_out: bool, seed: int) -> TrainingGenome:
        starts, hold_out = np.append(0, np.cumsum(labels.lengths)), None
        if holds_out:
            record, position = labels.sites()
            # About every second base is an adenine on one strand or the other.
            measured_size = 2 * (labels.site_count + labels.negative_count)
            places, rng = starts[record] + position, np.random.default_rng(seed)
            hold_out = HoldOut.dealt(places, int(starts[-1]), measured_size, rng, labels.source)
        return cls(labels.genome, labels.source, starts, labels.negative_count, labels, hold_out)

    def draw(self, negatives: int, background: bool, seed: int, threads: int) -> Drawn:
        """About this many negatives, a background if wanted, and sites and held-out windows."""
        site_share = min(_SITES / self.labels.site_count, 1) if self.labels else 0
        held_share = min(_HELD_OUT_NEGATIVES * PARTS / self.negative_count, 1)
        fitted_share = negatives / self.negative_count
        if background and not self.hold_out:
            fitted_share = min(fitted_share, _MOST_FITTED_SHARE)
        background_share = _BACKGROUND / self.negative_count if background else 0
        salt = scrambled(np.array([seed + 1], np.uint64))

        def choose(sites: Sites) -> tuple[NDArray[np.int8], list[NDArray[np.bool_]]]:
            record = sites.pieces.record[sites.piece]
            places = self.starts[record] + sites.start
            state = np.full(len(sites), NEGATIVE)
            if self.labels:
                state = self.labels.states(record, sites.start)
            is_site, is_negative = state == SITE, state == NEGATIVE
            # Drawn by place, so that neither threads nor the file's line width change a sample.
            random_bits = scrambled(places.view(np.uint64) + salt).view(np.uint32)
            chance = random_bits[::2] / 2.0**32
            if self.hold_out:
                part = self.hold_out.part(places)
            else:
                part = (random_bits[1::2] % FOLDS).astype(np.int8)
            held, free = part == HELD_OUT, (part != HELD_OUT) & (part != ON_A_BORDER)
            fitted = free & (chance < fitted_share)
            return part, [
                is_site & free & (chance < site_share),
                is_negative & fitted,
                is_site & held & (chance < site_share),
                is_negative & held & (chance < held_share),
                is_negative & ~fitted & (chance >= 1 - background_share),
            ]

        sink = SampleSink(choose, 5)
        run_stream(GenomeChunks(self.path), SiteFinder(), [sink], threads)
        *samples, rest = sink.samples
        sites, others, held_sites, held_others = map(Sample.joined, samples)
        return Drawn(sites, others, rest, held_sites, held_others, site_share, held_share)

    def touching_held_out(self, windows: Packed, threads: int) -> Packed:
        """Those of the windows that occur, on either strand, in or across a held-out stretch."""
        assert self.hold_out is not None
        wanted = WindowSet(windows)
        sink = _HeldOutCopies(wanted, self.starts, self.hold_out)
        run_stream(GenomeChunks(self.path), SiteFinder(), [sink], threads)
        return windows[:, sink.is_found[wanted.numbers(windows)]]


class _HeldOutCopies:
    """It keeps a mark for each wanted window, since a repeat may occur any number of times."""

    def __init__(self, wanted: WindowSet, starts: Integers, hold_out: HoldOut) -> None:
        self._wanted, self._starts, self._hold_out = wanted, starts, hold_out
        self.is_found = np.zeros(len(wanted), bool)

    def prepare(self, sites: Sites) -> NDArray[np.int32]:
        places = self._starts[sites.pieces.record[sites.piece]] + sites.start
        held = sites.bits.compress(self._hold_out.touches_held_out(places), axis=1)
        numbers = self._wanted.numbers(held)
        return numbers[numbers >= 0]

    def add(self, numbers: NDArray[np.int32]) -> None:
        self.is_found[numbers] = True
