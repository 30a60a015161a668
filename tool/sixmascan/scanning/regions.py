"""The regions that a scan is asked for, set against the genome's sequences."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import ranges
from sixmascan.errors import InputError, UsageError, shown
from sixmascan.formats.readers.regions import Regions
from sixmascan.results import Pieces, Sequences
from sixmascan.terms import StrPath

# The end of a region that runs to the end of its sequence. A name's number times twice this, plus
# a coordinate, puts all the sequences on one line.
TO_THE_END = 1 << 38

_RANGE = re.compile(r"(.+):([0-9][0-9,]{0,23})(?:-([0-9][0-9,]{0,23})?)?", re.DOTALL)
_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Request:
    """The rows of a BED file, and regions typed as NAME or NAME:START-END."""

    bed: Regions | None
    typed: Sequence[str]

    @property
    def depends_on_names(self) -> bool:
        """Whether some text could be a range, or else the whole name of a sequence."""
        return any(map(_RANGE.fullmatch, self.typed))

    def regions(self, names: Collection[str] | None) -> Regions:
        """As a table. While the genome's names are unknown, it has both readings of such a text."""
        rows = []
        for text in self.typed:
            match = _RANGE.fullmatch(text)
            if names is None or not match or text in names:
                rows.append((text, 0, TO_THE_END))
            if match and (names is None or text not in names):
                first, last = (
                    int(x.replace(",", "")) if x else TO_THE_END for x in match.groups()[1:]
                )
                if 1 <= first <= last:
                    rows.append((match[1], min(first - 1, TO_THE_END), min(last, TO_THE_END)))
                elif names is not None:
                    raise UsageError(
                        f"--region {shown(text)}: positions count from 1, and the start may not "
                        "lie after the end"
                    )
        numbers = np.array([(start, end, 0) for _, start, end in rows], np.int64).reshape(-1, 3)
        chrom, name, bed = [row[0] for row in rows], ["."] * len(rows), self.bed
        if bed is None:
            return Regions(chrom, numbers[:, 0], numbers[:, 1], name, numbers[:, 2], "--region")
        start, end, line = np.hstack([[bed.start, bed.end, bed.line], numbers.T])
        return Regions(bed.chrom + chrom, start, end, bed.name + name, line, bed.source)


class Line:
    """The sequences that regions name, end to end, so that one search serves all of them."""

    def __init__(self, regions: Regions) -> None:
        self._numbers = {name: i for i, name in enumerate(dict.fromkeys(regions.chrom), 1)}
        origins = self.origins(regions.chrom)
        self.start = origins + regions.start.clip(max=TO_THE_END)
        self.end = origins + regions.end.clip(max=TO_THE_END)

    def origins(self, names: list[str]) -> NDArray[np.int64]:
        """Where each sequence starts. Those that no region names all start at 0."""
        numbers = [self._numbers.get(name, 0) for name in names]
        return np.array(numbers, np.int64) * (2 * TO_THE_END)


class Selection:
    """The union of some regions."""

    def __init__(self, regions: Regions) -> None:
        self._line = Line(regions)
        start, end = np.sort(self._line.start), np.sort(self._line.end)
        gaps = np.flatnonzero(start[1:] > end[:-1])
        self._start, self._end = start[np.append(0, gaps + 1)], end[np.append(gaps, -1)]

    def within(self, pieces: Pieces) -> Pieces:
        """The parts of the pieces that are selected."""
        origins = self._line.origins(pieces.names)
        piece, region = ranges(
            np.searchsorted(self._end, origins + pieces.start, "right"),
            np.searchsorted(self._start, origins + pieces.end),
        )
        start = np.maximum(self._start[region] - origins[piece], pieces.start[piece])
        end = np.minimum(self._end[region] - origins[piece], pieces.end[piece])
        names = [pieces.names[i] for i in piece.tolist()]
        return Pieces(
            names, pieces.record[piece], start, end, (pieces.at - pieces.start)[piece] + start
        )


@dataclass(frozen=True)
class Checked:
    regions: Regions  # with the real end of each that runs to the end of its sequence
    clipped: int
    missing: int


def check_regions(
    regions: Regions, sequences: Sequences, genome: StrPath, ignore_missing: bool
) -> Checked:
    """Refuse regions that seem to be meant for another genome."""

    def refusal(row: int, problem: str) -> InputError:
        line = int(regions.line[row])
        return InputError(regions.source if line else "--region", problem, line or None)

    length_of = dict(zip(sequences.names, sequences.lengths.tolist(), strict=True))
    lengths = np.array([length_of.get(name, -1) for name in regions.chrom], np.int64)
    present = lengths >= 0
    missing = np.flatnonzero(~present).tolist()
    if missing and not (ignore_missing and present.any()):
        absent = list(dict.fromkeys(regions.chrom[row] for row in missing))
        remedy = ", or skip such regions with --ignore-missing" if present.any() else ""
        raise refusal(
            missing[0],
            f"no sequence is named {_some(absent)} in {genome}, which has "
            f"{_some(sequences.names)}; use the genome's names{remedy}",
        )
    open_ended = regions.end == TO_THE_END
    end = np.where(open_ended, np.maximum(lengths, regions.start), regions.end)
    past = (regions.start > lengths) | (regions.start == lengths) & (end > lengths)
    past |= open_ended & (regions.start == lengths) & (lengths > 0)
    for row in np.flatnonzero(present & past)[:1].tolist():
        raise refusal(
            row,
            f"the region starts past the end of {shown(regions.chrom[row])}, which has "
            f"{lengths[row]:,} bases; check that the regions are for this assembly",
        )
    clipped = int((present & (end > lengths)).sum())
    return Checked(replace(regions, end=end), clipped, len(missing))


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(map(shown, names[:_NAMES_SHOWN])) + more
