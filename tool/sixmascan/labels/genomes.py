"""A genome in memory, with what is known about each adenine."""

import os
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError, shown
from sixmascan.formats.readers.genome import read_records
from sixmascan.formats.readers.measured import METHYLATED, UNCERTAIN, UNMETHYLATED, Measured
from sixmascan.labels.windows import counted
from sixmascan.model.encodings import Windows
from sixmascan.terms import FLANK, UNKNOWN, WIDTH, StrPath

Positions = NDArray[np.intp]

BLOCK = 1 << 20

_A, _T = b"AT"
_COMPLEMENT = np.frombuffer(bytes.maketrans(b"ACGT", b"TGCA"), np.uint8)
# A pileup reports the reads' bases, so a sample's variants give a few sites that are not A.
_VARIANT_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Genome:
    """The sequences end to end, with an unknown base before and after each."""

    source: str
    bases: NDArray[np.uint8]
    # For each base: METHYLATED, UNMETHYLATED, or UNCERTAIN where nothing is known or scorable.
    state: NDArray[np.int8]
    notes: tuple[str, ...] = ()

    def windows(self, centres: Positions) -> Windows:
        """Each 5' to 3' on the strand that has its A."""
        windows = np.lib.stride_tricks.sliding_window_view(self.bases, WIDTH)[centres - FLANK]
        minus = windows[:, FLANK] == _T
        windows[minus] = _COMPLEMENT[windows[minus, ::-1]]
        return windows

    def sites(self) -> Positions:
        return np.flatnonzero(self.state == METHYLATED)

    def sample_negatives(self, most: int, rng: np.random.Generator) -> Positions:
        """All the unmethylated adenines, or about this many of them, in genome order."""
        share = most / max(int(np.count_nonzero(self.state == UNMETHYLATED)), 1)
        samples = []
        # In blocks, because an index of every adenine takes several times the genome's memory.
        for start in range(0, len(self.state), BLOCK):
            centres = np.flatnonzero(self.state[start : start + BLOCK] == UNMETHYLATED)
            samples.append(start + centres[rng.random(len(centres)) < share])
        return np.concatenate(samples)

    def scorable(self) -> "Genome":
        """Itself, since what cannot be scored is never among its sites or negatives."""
        return self

    def describe(self) -> str:
        sites, others = (np.count_nonzero(self.state == x) for x in (METHYLATED, UNMETHYLATED))
        found = (
            f"{sites:,} sites and {others:,} other adenines" if sites else f"{others:,} adenines"
        )
        return "; ".join([f"{self.source}: {found}", *self.notes])


def read_background(path: StrPath) -> Genome:
    """A genome whose adenines all count as unmethylated."""
    return _read(path)[0]


def read_measured_genome(path: StrPath, measured: Measured) -> Genome:
    genome, extents = _read(path)
    at = _locate(measured, extents, path)
    usable = _on_adenine(genome.bases[at], measured.strand)
    is_site = measured.state == METHYLATED
    misplaced = is_site & ~usable & (genome.bases[at] != UNKNOWN)
    allowed = _VARIANT_SHARE * is_site.sum() if measured.format == "bedMethyl" else 0
    if misplaced.sum() > allowed:
        raise _not_adenines(measured, misplaced, genome.bases, at)

    # A full pileup lists whatever it covers. Other files list sites, and perhaps doubtful ones.
    is_pileup = np.count_nonzero(measured.state == UNMETHYLATED) > is_site.sum()
    state = np.full_like(genome.state, UNCERTAIN) if is_pileup else genome.state.copy()
    for value in (UNMETHYLATED, UNCERTAIN, METHYLATED):
        state[at[usable & (measured.state == value)]] = value
    state[genome.state == UNCERTAIN] = UNCERTAIN

    listed = np.unique(at[is_site & ~misplaced])
    dropped = {
        "not on an A": int(misplaced.sum()),
        "repeated": int((is_site & ~misplaced).sum()) - len(listed),
        "too near an end or an unknown base": int((state[listed] != METHYLATED).sum()),
    }
    dropped = {reason: count for reason, count in dropped.items() if count}
    if not (state == METHYLATED).any():
        raise InputError(measured.source, f"no site can be scored ({counted(dropped)})")
    if not (state == UNMETHYLATED).any():
        raise InputError(measured.source, "no adenine is left to be a negative; list only 6mA")
    notes = [
        f"{measured.format} rows: {counted(measured.counts)}",
        *([f"dropped sites: {counted(dropped)}"] if dropped else []),
        f"unlisted adenines {'are left out' if is_pileup else 'count as unmethylated'}",
    ]
    source = f"{genome.source} and {os.path.basename(measured.source)}"
    return replace(genome, source=source, state=state, notes=tuple(notes))


def _read(path: StrPath) -> tuple[Genome, dict[str, tuple[int, int]]]:
    """The genome, and each sequence's start and length in it."""
    gap = np.array([UNKNOWN], np.uint8)
    parts, extents, end = [gap], {}, 1
    for name, sequence in read_records(path):
        extents[name] = end, len(sequence)
        parts += [sequence, gap]
        end += len(sequence) + 1
    bases = np.concatenate(parts)
    del parts
    state = np.full(len(bases), UNCERTAIN, np.int8)
    for start in range(0, len(bases) - WIDTH, BLOCK):
        block = bases[start : start + BLOCK + WIDTH - 1]
        unknown = np.concatenate([[0], np.cumsum(block == UNKNOWN, dtype=np.int32)])
        scorable = (unknown[WIDTH:] == unknown[:-WIDTH]) & _on_adenine(block[FLANK:-FLANK], 0)
        state[start + FLANK :][: len(scorable)][scorable] = UNMETHYLATED
    if not (state == UNMETHYLATED).any():
        problem = f"no A or T has {FLANK} known bases on each side; give a genome"
        raise InputError(path, problem)
    return Genome(os.path.basename(path), bases, state), extents


def _on_adenine(bases: NDArray[np.uint8], strand: NDArray[np.int8] | int) -> NDArray[np.bool_]:
    return (bases == _A) & (strand >= 0) | (bases == _T) & (strand <= 0)


def _locate(measured: Measured, extents: dict[str, tuple[int, int]], path: StrPath) -> Positions:
    missing = [name for name in measured.names if name not in extents]
    if missing:
        row = np.argmax(measured.chrom == measured.names.index(missing[0]))
        wanted, found = (", ".join(map(shown, names[:3])) for names in (missing, list(extents)))
        problem = (
            f"{path} lacks {len(missing):,} of the {len(measured.names):,} sequences named here "
            f"({wanted}); its names begin {found}; make the names match, or remove these rows"
        )
        raise InputError(measured.source, problem, int(measured.line[row]))
    starts, lengths = np.array([extents[name] for name in measured.names]).T
    for row in np.flatnonzero(measured.position >= lengths[measured.chrom])[:1]:
        chrom = measured.chrom[row]
        problem = (
            f"the site lies past the end of {shown(measured.names[chrom])}, which has "
            f"{lengths[chrom]:,} bases; check that the sites are for this assembly"
        )
        raise InputError(measured.source, problem, int(measured.line[row]))
    return starts[measured.chrom] + measured.position


def _not_adenines(
    measured: Measured, misplaced: NDArray[np.bool_], bases: NDArray[np.uint8], at: Positions
) -> InputError:
    is_site = measured.state == METHYLATED
    at, strand = at[is_site], measured.strand[is_site]
    guesses = {
        "they fit one base earlier, so they seem to count from 1: subtract 1": (at - 1, strand),
        "they fit one base later: add 1": (at + 1, strand),
        "they fit the other strand: swap + and -": (at, -strand),
        "they fit if their strands are ignored: correct those, or write . instead": (at, 0),
    }
    fits = {cause: _on_adenine(bases[x], sign).mean() for cause, (x, sign) in guesses.items()}
    cause = max(fits, key=lambda cause: fits[cause])
    share = misplaced.sum() / is_site.sum()
    if fits[cause] < 0.95 or fits[cause] <= 1 - share:
        cause = "check that they are 6mA sites called on this assembly, or remove these rows"
    problem = (
        f"{misplaced.sum():,} of {is_site.sum():,} sites ({share:.1%}) are not an A on their "
        f"strand; {cause}"
    )
    return InputError(measured.source, problem, int(measured.line[np.argmax(misplaced)]))
