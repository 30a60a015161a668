"""The regions that a scan is asked for, set against the genome's sequences."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sixmascan.errors import InputError, UsageError, shown, some_names
from sixmascan.formats.readers.regions import RegionTable
from sixmascan.options import option
from sixmascan.results import PAST_ANY_END, Sequences
from sixmascan.terms import StrPath

_RANGE = re.compile(r"(.+):([0-9][0-9,]{0,23})(?:-([0-9][0-9,]{0,23})?)?", re.DOTALL)
_TYPED = 0  # the line of a region that came from no file


@dataclass(frozen=True)
class RegionRequest:
    """The rows of a BED file, and regions typed as NAME or NAME:START-END."""

    bed: RegionTable | None
    typed: Sequence[str]

    @property
    def depends_on_names(self) -> bool:
        """Whether some text could be a range, or else the whole name of a sequence."""
        return any(map(_RANGE.fullmatch, self.typed))

    def regions(self, genome_names: Collection[str] | None) -> RegionTable:
        """As a table. While the genome's names are unknown, it has both readings of such a text.

        The table's `names` are the same either way.
        """
        bed = self.bed or _no_regions()
        if not self.typed:
            return bed
        every_reading = [row[0] for text in self.typed for row in _readings(text, None)]
        numbers = {name: i for i, name in enumerate(dict.fromkeys([*bed.names, *every_reading]))}
        typed = [
            (numbers[name], start, end, _TYPED)
            for text in self.typed
            for name, start, end in _readings(text, genome_names)
        ]
        chrom, start, end, line = np.array(typed).T
        return replace(
            bed,
            names=list(numbers),
            chrom=np.append(bed.chrom, chrom.astype(np.int32)),
            start=np.append(bed.start, start),
            end=np.append(bed.end, end),
            line=np.append(bed.line, line.astype(bed.line.dtype)),
        )


def _no_regions() -> RegionTable:
    none = np.empty(0, np.int64)
    return RegionTable([], none.astype(np.int32), none, none, (), none.astype(np.uint32), "")


def _readings(text: str, genome_names: Collection[str] | None) -> list[tuple[str, int, int]]:
    whole, match = (text, 0, PAST_ANY_END), _RANGE.fullmatch(text)
    if not match or (genome_names is not None and text in genome_names):
        return [whole]
    first, last = (int(x.replace(",", "")) if x else PAST_ANY_END for x in match.groups()[1:])
    part = match[1], min(first - 1, PAST_ANY_END), min(last, PAST_ANY_END)
    if genome_names is None:
        return [whole, part] if 1 <= first <= last else [whole]
    if not 1 <= first <= last:
        raise UsageError(
            f"{option('regions')} {shown(text)}: positions count from 1, and the start may not "
            "lie after the end"
        )
    return [part]


@dataclass(frozen=True)
class CheckedRegions:
    regions: RegionTable  # with the real end of each that runs to the end of its sequence
    clipped: int
    missing: int


def check_regions(
    regions: RegionTable, sequences: Sequences, genome: StrPath, ignore_missing: bool
) -> CheckedRegions:
    """Refuse regions that seem to be meant for another genome."""

    def refusal(row: np.intp, problem: str) -> InputError:
        line = int(regions.line[row])
        return InputError(regions.source if line else option("regions"), problem, line or None)

    length_of = dict(zip(sequences.names, sequences.lengths.tolist(), strict=True))
    of_names = np.array([length_of.get(name, -1) for name in regions.names])
    # In the narrowest signed type that holds them, since there may be millions of regions.
    lengths = of_names.astype(np.min_scalar_type(-2 - of_names.max()))[regions.chrom]
    present = lengths >= 0
    if not (present.any() if ignore_missing else present.all()):
        absent = [regions.names[i] for i in np.unique(regions.chrom[~present]).tolist()]
        remedy = f", or skip such regions with {option('ignore_missing')}" if present.any() else ""
        raise refusal(
            present.argmin(),
            f"no sequence is named {some_names(absent)} in {genome}, which has "
            f"{some_names(sequences.names)}; use the genome's names{remedy}",
        )
    open_ended = regions.end == PAST_ANY_END
    if open_ended.any():
        end = np.where(open_ended, np.maximum(lengths, regions.start), regions.end)
        regions = replace(regions, end=end)
    runs_over = regions.end > lengths
    starts_at_end = (regions.start == lengths) & (runs_over | open_ended & (lengths > 0))
    if (past := present & ((regions.start > lengths) | starts_at_end)).any():
        row = past.argmax()
        raise refusal(
            row,
            f"the region starts past the end of {shown(regions.names[regions.chrom[row]])}, which "
            f"has {lengths[row]:,} bases; check that the regions are for this assembly",
        )
    return CheckedRegions(regions, int((present & runs_over).sum()), int((~present).sum()))
