"""The parts of a genome that were measured, as a BED file names them or a list of sites shows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sixmascan.errors import InputError, shown
from sixmascan.formats.readers.regions import RegionTable
from sixmascan.labels.measured.adenines import BIN, Adenines
from sixmascan.labels.measured.bits import Bytes, Places, places_of, slabs
from sixmascan.labels.measured.placing import check_names
from sixmascan.terms import StrPath

# A stretch with no site was not measured if the rest of the list predicts this many sites in it.
EXPECTED_SITES = 200

_MIN_SITES = 20  # fewer have no density to speak of
_LONGEST_SHARE = 0.05


class Stretches(NamedTuple):
    """Sorted, and not overlapping."""

    starts: Places
    ends: Places


def named_stretches(beds: Sequence[RegionTable], adenines: Adenines, genome: StrPath) -> Stretches:
    """The union of the regions."""
    starts, ends = [], []
    for bed in beds:
        check_names(bed.names, bed.chrom, bed.line, bed.source, adenines.names, genome)
        record = np.array([adenines.numbers[name] for name in bed.names])[bed.chrom]
        length = adenines.lengths[record]
        for row in np.flatnonzero((bed.start >= length) & (bed.end > length))[:1].tolist():
            problem = (
                f"the region starts past the end of {shown(adenines.names[record[row]])}, which "
                f"has {length[row]:,} bases; check that the regions are for this assembly"
            )
            raise InputError(bed.source, problem, int(bed.line[row]))
        starts.append(adenines.starts[record] + bed.start)
        ends.append(adenines.starts[record] + np.minimum(bed.end, length))
    start, end = np.sort(np.concatenate(starts)), np.sort(np.concatenate(ends))
    gaps = np.flatnonzero(start[1:] > end[:-1])
    return Stretches(start[np.append(0, gaps + 1)], end[np.append(gaps, -1)])


def unmeasured_stretches(sites: Bytes, adenines: Adenines) -> Stretches:
    """Those that have no site, where the density of sites elsewhere predicts hundreds.

    Lengths are counted in adenines, so a run of N adds nothing to a stretch.
    """
    gaps, site_count = _long_gaps(sites, adenines)
    sizes = adenines.count_between(*gaps)
    total = adenines.count_between(np.array([0]), np.array([8 * adenines.size]))[0]
    # Unmeasured stretches would thin the density, so the longest are set aside at first. Each
    # round then takes back those that the density of the rest can explain.
    left_out = np.argsort(-sizes)[
        : int(_LONGEST_SHARE * site_count) + 2 * (site_count >= _MIN_SITES)
    ]
    while len(left_out):
        density = site_count / max(total - sizes[left_out].sum(), site_count)
        is_unexplained = sizes[left_out] * density >= EXPECTED_SITES
        if is_unexplained.all():
            break
        left_out = left_out[is_unexplained]
    left_out = np.sort(left_out)
    return Stretches(gaps.starts[left_out], gaps.ends[left_out])


def _long_gaps(sites: Bytes, adenines: Adenines) -> tuple[Stretches, int]:
    """The long stretches with no site, and the number of sites.

    Neighbouring sequences with no site make one stretch. The ends of the others stand alone.
    """
    firsts, lasts = adenines.starts, adenines.starts + adenines.lengths
    starts, ends = [], []
    previous, count = int(firsts[0]) - 1, 0
    for slab in slabs(len(sites)):
        places = np.append(previous, places_of(sites[slab]) + 8 * slab.start)
        long = np.flatnonzero(np.diff(places) > BIN)
        starts.append(places[long] + 1)
        ends.append(places[long + 1])
        previous, count = int(places[-1]), count + len(places) - 1
    start = np.concatenate([*starts, [previous + 1]])
    end = np.concatenate([*ends, [lasts[-1]]])
    # A gap is cut where the sequence of the site before it ends, and where the next site's begins.
    before = np.searchsorted(firsts, start - 1, "right") - 1
    after = np.searchsorted(firsts, end, "right") - 1
    tail_end = np.where(before < 0, start, np.minimum(lasts[before], end))
    head_start = np.maximum(firsts[after], tail_end)
    head_start[-1] = end[-1]
    edges = np.column_stack([start, tail_end, head_start, end])
    start, end = edges[:, :-1].ravel(), edges[:, 1:].ravel()
    is_long = end - start > BIN
    return Stretches(start[is_long], end[is_long]), count
