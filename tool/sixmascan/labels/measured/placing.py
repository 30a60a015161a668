"""Finding each row of a file of sites on the genome, and refusing a file that does not fit it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError, shown, some_names
from sixmascan.formats.readers.sites import SiteReader
from sixmascan.formats.readers.sites.rows import SiteRows, Verdict, Verdicts
from sixmascan.labels.measured.adenines import Adenines
from sixmascan.labels.measured.bits import Places, slab_order
from sixmascan.terms import StrPath

# The rows of an unsorted file are gathered, so that one sweep over the genome serves many.
_FEWEST_GATHERED, _MOST_GATHERED = 1 << 16, 1 << 19
_SWEPT_BYTES_PER_ROW = 128

# A pileup reports the reads' bases, so a sample's variants give a few sites that are not an A.
_VARIANT_SHARE = 0.01
# Misread bases give more. Only modkit marks them, but the unmethylated rows still show the fit.
_MISREAD_SHARE = 0.2
_GOOD_FIT = 0.95
_ENOUGH_ROWS = 1000
# How sites may have been moved: the change of position, the factor for the strand, and the remedy.
_MISTAKES = (
    (-1, 1, "they fit one base earlier, so they seem to count from 1: subtract 1"),
    (1, 1, "they fit one base later: add 1"),
    (0, -1, "they fit the other strand: swap + and -"),
    (0, 0, "they fit if their strands are ignored: correct those, or write . instead"),
)


class PlacedRows(NamedTuple):
    place: Places
    strand: NDArray[np.int8]
    verdict: Verdicts
    line: NDArray[np.int64]
    misread: NDArray[np.bool_]
    partner: NDArray[np.int8]

    def only(self, rows: NDArray[Any] | slice) -> "PlacedRows":
        return PlacedRows._make(column[rows] for column in self)


class Placer:
    """Iterate once, for the rows that lie on an adenine of their strand."""

    def __init__(self, reader: SiteReader, adenines: Adenines, genome: StrPath) -> None:
        self._reader, self._adenines, self._genome = reader, adenines, genome
        self.placed: Counter[Verdict] = Counter()
        self.misplaced_sites = 0  # on a base that is known, and no A
        self.unknown_sites = 0
        self._suspects = 0  # misplaced sites that no misread base explains
        self._first_suspect_line = 0
        self._fits_if_moved = [0] * len(_MISTAKES)
        self._sampled = self._sampled_fits = 0

    def __iter__(self) -> Iterator[PlacedRows]:
        enough = min(self._adenines.size // _SWEPT_BYTES_PER_ROW + _FEWEST_GATHERED, _MOST_GATHERED)
        for rows in _gathered(map(self._locate, self._reader), enough):
            plus, minus = self._adenines.strands(rows.place)
            fits = _on_adenine(plus, minus, rows.strand)
            sites = np.flatnonzero(rows.verdict == Verdict.METHYLATED)
            self._count(rows.only(sites), fits[sites], plus[sites] & minus[sites])
            if not fits.all():
                rows = rows.only(np.flatnonzero(fits))
            counts = np.bincount(rows.verdict).tolist()
            self.placed.update(dict(zip(Verdict, counts, strict=False)))
            yield rows
            # A file that is plainly wrong need not be read to its end.
            if self._suspects > max(_ENOUGH_ROWS, 2 * _MISREAD_SHARE * self._sites()):
                raise self._not_adenines()
        if self._suspects > self._allowed_share() * self._sites():
            raise self._not_adenines()

    def _locate(self, rows: SiteRows) -> PlacedRows:
        adenines, path = self._adenines, self._reader.path
        records = np.array([adenines.numbers.get(name, -1) for name in rows.names], np.int64)
        if (records < 0).any():
            check_names(rows.names, rows.chrom, rows.line, path, adenines.names, self._genome)
        record = records[rows.chrom] if len(records) > 1 else records
        for row in np.flatnonzero(rows.position >= adenines.lengths[record])[:1].tolist():
            number = records[rows.chrom[row]]
            problem = (
                f"the site lies past the end of {shown(adenines.names[number])}, which has "
                f"{adenines.lengths[number]:,} bases; check that the sites are for this assembly, "
                "and that starts count from 0"
            )
            raise InputError(path, problem, int(rows.line[row]))
        place = adenines.starts[record] + rows.position
        placed = PlacedRows(place, rows.strand, rows.verdict, rows.line, rows.misread, rows.partner)
        # In a list, a name such as `c` may only look like a modification, so its row stays.
        if self._reader.format == "BED" or (is_kept := rows.verdict != Verdict.OTHER).all():
            return placed
        return placed.only(np.flatnonzero(is_kept))

    def _count(
        self, sites: PlacedRows, fits: NDArray[np.bool_], unknown: NDArray[np.bool_]
    ) -> None:
        misplaced = ~fits & ~unknown
        suspect = misplaced & ~sites.misread
        self.unknown_sites += int(unknown.sum())
        self.misplaced_sites += int(misplaced.sum())
        if not suspect.any():
            return
        self._first_suspect_line = self._first_suspect_line or int(sites.line[suspect].min())
        self._suspects += int(suspect.sum())
        if self._sampled < 100 * _ENOUGH_ROWS:
            sample = ~unknown & ~sites.misread
            self._sampled += int(sample.sum())
            self._sampled_fits += int(fits[sample].sum())
            for index, (shift, factor, _) in enumerate(_MISTAKES):
                plus, minus = self._adenines.strands(sites.place[sample] + shift)
                moved = _on_adenine(plus, minus, sites.strand[sample] * np.int8(factor))
                self._fits_if_moved[index] += int(moved.sum())

    def _sites(self) -> int:
        return self.placed[Verdict.METHYLATED] + self.misplaced_sites + self.unknown_sites

    def _allowed_share(self) -> float:
        if self._reader.format != "bedMethyl":
            return 0
        listed, placed = (x[Verdict.UNMETHYLATED] for x in (self._reader.counts, self.placed))
        fits_well = listed >= _ENOUGH_ROWS and placed >= _GOOD_FIT * listed
        return _MISREAD_SHARE if fits_well and not self._reader.marks_misreads else _VARIANT_SHARE

    def _not_adenines(self) -> InputError:
        fits = max(self._fits_if_moved)
        cause = _MISTAKES[self._fits_if_moved.index(fits)][2]
        if fits < _GOOD_FIT * self._sampled or fits <= self._sampled_fits:
            cause = "check that they are 6mA sites called on this assembly"
            if self._suspects < _MISREAD_SHARE * self._sites():
                cause += "; if they are, remove these rows"
        problem = (
            f"{self._suspects:,} of {self._sites():,} sites ({self._suspects / self._sites():.1%}) "
            f"are not an A on their strand; {cause}"
        )
        return InputError(self._reader.path, problem, self._first_suspect_line)


def check_names(
    names: list[str],
    chrom: NDArray[np.int32],
    lines: NDArray[np.integer[Any]],
    path: StrPath,
    known: list[str],
    genome: StrPath,
) -> None:
    """Refuse the first row whose sequence is not among the genome's."""
    if lacking := set(names).difference(known):
        missing = [name for name in names if name in lacking]
        line = int(lines[np.argmax(chrom == names.index(missing[0]))])
        problem = (
            f"no sequence is named {some_names(missing)} in {genome}, which has "
            f"{some_names(known)}; use the genome's names, or remove the rows of other sequences"
        )
        raise InputError(path, problem, line)


def _on_adenine(
    plus: NDArray[np.bool_], minus: NDArray[np.bool_], strand: NDArray[np.int8]
) -> NDArray[np.bool_]:
    return plus & ~minus & (strand >= 0) | minus & ~plus & (strand <= 0)


def _gathered(batches: Iterator[PlacedRows], enough: int) -> Iterator[PlacedRows]:
    waiting: list[PlacedRows] = []
    count = 0
    for rows in batches:
        waiting.append(rows)
        count += len(rows.place)
        if count >= enough:
            yield _joined(waiting)
            count = 0
    if waiting:
        yield _joined(waiting)


def _joined(batches: list[PlacedRows]) -> PlacedRows:
    """Empties the list."""
    rows = PlacedRows(*map(np.concatenate, zip(*batches, strict=True)))
    batches.clear()
    return rows.only(slab_order(rows.place))
