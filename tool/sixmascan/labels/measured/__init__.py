"""What was measured about each adenine of a genome, for the sinks on its stream.

A sink cannot take back a label, and some labels depend on the whole genome: a stretch may have
no site only because it is a run of N. So a quick first pass notes where the adenines are, the
files of sites are checked against that, and every label is settled before the stream starts.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError, UsageError
from sixmascan.formats.readers.regions import RegionTable, read_regions
from sixmascan.formats.readers.rereadable import rereadable
from sixmascan.formats.readers.sites import SiteReader, open_sites
from sixmascan.formats.readers.sites.rows import Filters, SiteRows
from sixmascan.labels.measured.adenines import Adenines, names_if_lacking
from sixmascan.labels.measured.bits import (
    Bytes,
    FileBits,
    Places,
    get_bits,
    places_of,
    slabs,
)
from sixmascan.labels.measured.evidence import Evidence
from sixmascan.labels.measured.placing import check_names
from sixmascan.labels.measured.stretches import Stretches, named_stretches, unmeasured_stretches
from sixmascan.labels.sets import MIN_COVERAGE, MIN_FRACTION, Paths, listed
from sixmascan.options import option
from sixmascan.terms import StrPath

SITE, NEGATIVE, NEITHER = 1, 0, -1


@dataclass(frozen=True, eq=False)
class MeasuredGenome:
    """The labels of a genome's adenines. Only those that can be scored are sites or negatives."""

    genome: StrPath  # the file to stream, which is a temporary copy if the genome is a pipe
    source: str  # the files' names, for people
    names: list[str]
    lengths: NDArray[np.int64]
    site_count: int
    negative_count: int
    notes: list[str]
    _starts: Places
    _sites: Bytes
    _negatives: Bytes

    def states(self, record: NDArray[np.integer] | int, position: Places) -> NDArray[np.int8]:
        """SITE, NEGATIVE or NEITHER, by sequence number and 0-based position."""
        places = self._starts[record] + position
        is_site, is_negative = get_bits(self._sites, places), get_bits(self._negatives, places)
        return 2 * is_site.view(np.int8) + is_negative.view(np.int8) - np.int8(1)

    def sites(self) -> tuple[NDArray[np.int64], Places]:
        """The sequence number and position of every site, in genome order."""
        found = [places_of(self._sites[slab]) + 8 * slab.start for slab in slabs(len(self._sites))]
        places = np.concatenate(found)
        record = np.searchsorted(self._starts, places, "right") - 1
        return record, places - self._starts[record]

    def describe(self) -> str:
        found = f"{self.site_count:,} sites and {self.negative_count:,} other adenines"
        return "; ".join([f"{self.source}: {found}", *self.notes])


@contextmanager
def open_measured(
    genome: StrPath,
    sites: Paths,
    bed: Paths = None,
    min_coverage: int = MIN_COVERAGE,
    min_fraction: float = MIN_FRACTION,
) -> Iterator[MeasuredGenome]:
    """Several files of sites are replicates. `bed` names the part that was measured."""
    filters = Filters(min_coverage, min_fraction)
    if [genome, *listed(sites), *listed(bed)].count("-") > 1:
        raise UsageError("only one input can be standard input; name a file for the others")
    with ExitStack() as lasting:
        with ExitStack() as reading:
            readers = [reading.enter_context(open_sites(path, filters)) for path in listed(sites)]
            beds = [read_regions(path) for path in listed(bed)]
            stored = lasting.enter_context(rereadable(genome))
            plus, minus, doubted, silent = (
                reading.enter_context(closing(FileBits())) for _ in range(4)
            )
            _check_first_names(readers, beds, stored, genome)
            adenines = Adenines(stored, plus, minus)
            evidence = Evidence(adenines, doubted, silent)
            measured = named_stretches(beds, adenines, genome) if beds else None
            del beds
            # A plain list is judged by how crowded its sites are, before a pileup adds its own.
            for reader in sorted(readers, key=lambda reader: reader.has_level):
                evidence.add(reader, genome)
            unmeasured = Stretches(np.empty(0, np.int64), np.empty(0, np.int64))
            if measured is None and not evidence.has_pileup:
                unmeasured = unmeasured_stretches(evidence.methylated, adenines)
            site_count, negative_count = evidence.settle(measured, unmeasured)
        _check_counts(readers, evidence, site_count, negative_count)
        yield MeasuredGenome(
            stored,
            f"{_name(genome)} and {', '.join(_name(reader.path) for reader in readers)}",
            adenines.names,
            adenines.lengths,
            site_count,
            negative_count,
            _notes(readers, filters, evidence, measured, unmeasured),
            adenines.starts,
            evidence.methylated,
            evidence.unmethylated,
        )


def _check_first_names(
    readers: Sequence[SiteReader], beds: Sequence[RegionTable], stored: StrPath, genome: StrPath
) -> None:
    """Refuse `1` for `chr1` now, and not after a pass over a large genome."""
    firsts = [(reader.path, reader.first_batch) for reader in readers]
    tables: list[tuple[StrPath, SiteRows | RegionTable]] = [*firsts, *((x.source, x) for x in beds)]
    wanted = [name for _, rows in tables for name in rows.names[:1]]
    if known := names_if_lacking(stored, wanted):
        for path, rows in tables:
            check_names(rows.names, rows.chrom, rows.line, path, known, genome)


def _check_counts(
    readers: Sequence[SiteReader], evidence: Evidence, sites: int, negatives: int
) -> None:
    path = readers[0].path if len(readers) == 1 else ", ".join(_name(x.path) for x in readers)
    if not sites:
        problem = f"no site is left ({_dropped(evidence)}); check that the files belong together"
        raise InputError(path, problem)
    if not negatives:
        remedy = "give a file that also covers unmethylated adenines"
        if evidence.has_pileup:
            remedy += f", or lower {option('min_coverage')}"
        raise InputError(path, f"no adenine is left to be a negative; {remedy}")


def _notes(
    readers: Sequence[SiteReader],
    filters: Filters,
    evidence: Evidence,
    measured: Stretches | None,
    unmeasured: Stretches,
) -> list[str]:
    notes = []
    for reader in readers:
        whose = f" of {_name(reader.path)}" if len(readers) > 1 else ""
        notes.append(f"{reader.format} rows{whose}: {reader.describe_rows()}")
        if not reader.has_figures and filters != Filters(MIN_COVERAGE, MIN_FRACTION):
            notes.append(
                f"{option('min_coverage')} and {option('min_fraction')} cannot apply to "
                f"{_name(reader.path)}, which has no such figures"
            )
    if dropped := _dropped(evidence):
        notes.append(f"dropped sites: {dropped}")
    if evidence.has_partners:
        notes.append("the rows seem to join both strands, so each palindrome's other A is left out")
    notes.append(
        f"unlisted adenines {'are left out' if evidence.has_pileup else 'count as unmethylated'}"
    )
    if measured is not None:
        notes.append(f"only the {_bases(measured):,} bases in {option('bed')} are used")
    if count := len(unmeasured.starts):
        notes.append(
            f"{_bases(unmeasured):,} bases in {count:,} stretch{'es' * (count > 1)} are left out "
            "as not measured, since they have no site where hundreds are expected (name the "
            f"measured part with {option('bed')})"
        )
    return notes


def _dropped(evidence: Evidence) -> str:
    return ", ".join(f"{count:,} {why}" for why, count in evidence.dropped.items() if count)


def _bases(stretches: Stretches) -> int:
    return int((stretches.ends - stretches.starts).sum())


def _name(path: StrPath) -> str:
    return "standard input" if path == "-" else os.path.basename(path)
