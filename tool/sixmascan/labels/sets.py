"""The files that `train` and `evaluate` are given as labels, sorted into sets."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sixmascan.errors import UsageError
from sixmascan.formats.readers.source import open_binary
from sixmascan.options import option
from sixmascan.terms import StrPath

MIN_COVERAGE, MIN_FRACTION = 10, 0.5

Paths = StrPath | Sequence[StrPath] | None
# None stands for a genome that was measured from end to end.
Beds = StrPath | Sequence[StrPath | None] | None


@dataclass(frozen=True)
class WindowPair:
    """Two files of windows, one for each label."""

    positives: StrPath
    negatives: StrPath

    @property
    def paths(self) -> list[StrPath]:
        return [self.positives, self.negatives]


@dataclass(frozen=True)
class WindowFile:
    """One file of windows that says which label each has."""

    path: StrPath

    @property
    def paths(self) -> list[StrPath]:
        return [self.path]


@dataclass(frozen=True)
class SiteFile:
    """One file of measured sites, with its genome and the part of it that was measured."""

    genome: StrPath
    sites: StrPath
    bed: StrPath | None = None
    min_coverage: int = MIN_COVERAGE
    min_fraction: float = MIN_FRACTION

    @property
    def paths(self) -> list[StrPath]:
        return [self.genome, self.sites, *listed(self.bed)]


@dataclass(frozen=True)
class RankedWindows:
    """Positive windows, to be ranked among the adenines of a genome, or of its part in `bed`."""

    positives: StrPath
    background: StrPath
    bed: StrPath | None = None

    @property
    def paths(self) -> list[StrPath]:
        return [self.positives, self.background, *listed(self.bed)]


LabelSet = WindowPair | WindowFile | SiteFile


def label_sets(
    *,
    positives: Paths = None,
    negatives: Paths = None,
    windows: Paths = None,
    genome: Paths = None,
    sites: Paths = None,
    bed: Beds = None,
    min_coverage: int | None = None,
    min_fraction: float | None = None,
) -> list[LabelSet]:
    """A set for each file of `positives`, then of `windows`, then of `sites`.

    Partners are paired in order. A single genome, or a single BED file, serves every file of sites.
    """
    pairs = listed(positives), listed(negatives)
    if len(pairs[0]) != len(pairs[1]):
        raise UsageError(
            f"each {option('positives')} needs one {option('negatives')}, and the other way round"
        )
    sets: list[LabelSet] = [
        *map(WindowPair, *pairs),
        *map(WindowFile, listed(windows)),
        *_site_files(listed(genome), listed(sites), bed, min_coverage, min_fraction),
    ]
    if not sets:
        raise UsageError(
            f"give labels: {option('positives')} with {option('negatives')}, "
            f"or {option('windows')}, or {option('genome')} with {option('sites')}"
        )
    check_inputs(paths_of(sets))
    return sets


def ranked_windows(
    background: StrPath, positives: Paths, bed: Paths = None, **others: object
) -> RankedWindows:
    """`others` are the remaining keywords of `label_sets`, which must be unset."""
    for keyword, value in others.items():
        if value not in (None, [], ()):
            raise UsageError(
                f"{option('background')} goes with {option('positives')}, not with "
                f"{option(keyword)}; leave one of them out"
            )
    if len(listed(positives)) != 1 or len(listed(bed)) > 1:
        raise UsageError(
            f"{option('background')} needs one {option('positives')}, and takes at most one "
            f"{option('bed')}"
        )
    ranked = RankedWindows(listed(positives)[0], background, *listed(bed))
    check_inputs(ranked.paths)
    return ranked


def listed(paths: Paths) -> list[StrPath]:
    """A keyword's value as a list, whether it is one path, several or none."""
    if paths is None:
        return []
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def paths_of(sets: Iterable[LabelSet | RankedWindows]) -> list[StrPath]:
    """Every file that will be read. Replicates share one reading of their genome and BED file."""
    shared: list[StrPath] = []
    own: list[StrPath] = []
    for labels in sets:
        if isinstance(labels, SiteFile):
            own.append(labels.sites)
            shared += [x for x in (labels.genome, *listed(labels.bed)) if x not in shared]
        else:
            own += labels.paths
    return [*shared, *own]


def check_inputs(paths: Iterable[StrPath]) -> None:
    """Refuse a mistyped path now, and not after the files before it have been read."""
    for path in paths:
        # Opening a pipe would take its first bytes.
        if path != "-" and (
            os.path.isfile(path) or os.path.isdir(path) or not os.path.exists(path)
        ):
            with open_binary(path):
                pass


def file_identity(path: StrPath) -> object:
    """Equal for two names of one file."""
    if path == "-" or not os.path.exists(path):
        return os.fspath(path)
    status = os.stat(path)
    return status.st_dev, status.st_ino


def _site_files(
    genomes: list[StrPath],
    sites: list[StrPath],
    bed: Beds,
    min_coverage: int | None,
    min_fraction: float | None,
) -> list[SiteFile]:
    if not sites:
        given = {
            "genome": genomes or None,
            "bed": bed or None,
            "min_coverage": min_coverage,
            "min_fraction": min_fraction,
        }
        for keyword, value in given.items():
            if value is not None:
                raise UsageError(f"{option(keyword)} goes with {option('sites')}, which is missing")
        return []
    if len(genomes) not in (1, len(sites)):
        raise UsageError(
            f"each {option('sites')} needs its {option('genome')}: give one genome for all of "
            "them, or one for each"
        )
    beds = [bed] if isinstance(bed, str | os.PathLike) else list(bed or [None])
    one_genome = len(set(map(file_identity, genomes))) == 1
    if len(beds) != len(sites) and not (len(beds) == 1 and (one_genome or beds == [None])):
        raise UsageError(
            f"give one {option('bed')} for each {option('sites')}, or one for a single genome; "
            "regions in several files can be joined into one file"
        )
    coverage = MIN_COVERAGE if min_coverage is None else min_coverage
    fraction = MIN_FRACTION if min_fraction is None else min_fraction
    return [
        SiteFile(genomes[i % len(genomes)], path, beds[i % len(beds)], coverage, fraction)
        for i, path in enumerate(sites)
    ]
