"""Rows of measured sites, whatever their format, and what each says of its adenine."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sixmascan.errors import InputError, UsageError, shown
from sixmascan.formats.readers.batches import Batch
from sixmascan.formats.readers.bed import intervals
from sixmascan.formats.readers.cells import Cells, bytes_of, distinct, texts_of, to_numpy
from sixmascan.options import option
from sixmascan.terms import StrPath

MAX_UNMETHYLATED_FRACTION = 0.05

# modkit writes a letter or a ChEBI number, then perhaps a motif and an offset in it: a,GATC,1.
_IN_MOTIF = r"(?:,[A-Za-z]+,\d+)?"
SIX_MA = re.compile(rf"(?:[aA]|28871){_IN_MOTIF}|(?i:6ma|m6a)")
OTHER_MODIFICATION = re.compile(
    rf"[mhfcC]{_IN_MOTIF}|(?i:[45](?:h?m|f|ca)[cu]|h?m[45]c|cp?g|ch[gh])"
)
YES = re.compile(r"(?i)true|yes|pos(?:itive)?|meth(?:ylated)?|mod(?:ified)?|6ma|m6a")
NO = re.compile(
    r"(?i)false|no|neg(?:ative)?|canonical"
    r"|(?:un|non|not)[\W_]?(?:meth(?:ylated)?|mod(?:ified)?|6ma|m6a)"
)

_NO_VALUE = re.compile(r"(?i)-?nan|n/?a|#n/a|null|none|\.|")
_STRANDS = {"+": 1, "-": -1, ".": 0, "": 0, "*": 0, "?": 0}


class Verdict(IntEnum):
    METHYLATED = 0
    UNMETHYLATED = 1
    THIN = 2  # too few reads, and no sign of 6mA in them
    THIN_METHYLATED = 3  # too few reads, with 6mA in some
    PARTIAL = 4
    NOT_MEASURED = 5
    UNIDENTIFIED = 6
    OTHER = 7


Verdicts = NDArray[np.uint8]

VERDICT_WORDS = {
    Verdict.METHYLATED: "methylated",
    Verdict.UNMETHYLATED: "unmethylated",
    Verdict.THIN: "with too little coverage",
    Verdict.THIN_METHYLATED: "with too little coverage",
    Verdict.PARTIAL: "with too small a methylated fraction",
    Verdict.NOT_MEASURED: "not measured",
    Verdict.UNIDENTIFIED: "modified, but not identified as 6mA",
    Verdict.OTHER: "of other modifications",
}


@dataclass(frozen=True, eq=False)
class SiteRows:
    names: list[str]
    chrom: NDArray[np.int32]  # an index into `names`
    position: NDArray[np.int64]  # 0-based
    strand: NDArray[np.int8]  # 1, -1, or 0 for unknown
    verdict: Verdicts
    line: NDArray[np.int64]
    misread: NDArray[np.bool_]  # most reads have another base here, so the genome may have too
    partner: NDArray[np.int8]  # how far off the other A of a named palindrome is, or 0

    @classmethod
    def of(
        cls,
        batch: Batch,
        position: NDArray[np.int64],
        strand: NDArray[np.int8],
        verdict: Verdicts,
    ) -> "SiteRows":
        names, chrom = distinct(batch.columns[0])
        misread, partner = np.zeros(len(batch), np.bool_), np.zeros(len(batch), np.int8)
        return cls(names, chrom, position, strand, verdict, batch.lines, misread, partner)


@dataclass(frozen=True)
class Filters:
    min_coverage: float
    min_fraction: float

    def __post_init__(self) -> None:
        if not (self.min_coverage >= 0 and 0 <= self.min_fraction <= 1):
            raise UsageError(
                f"{option('min_coverage')} must be 0 or more, and {option('min_fraction')} "
                "from 0 to 1"
            )

    def verdicts(self, coverage: NDArray[Any], fraction: NDArray[np.float64]) -> Verdicts:
        """Give infinity for a figure that the file lacks, and NaN for one that was not measured."""
        # The margin keeps 28.3 percent from falling just short of a fraction of 0.283.
        is_low = fraction <= MAX_UNMETHYLATED_FRACTION + 1e-12
        passes = (fraction >= self.min_fraction - 1e-12) & (fraction > 0)
        is_thin = coverage < self.min_coverage
        verdict = np.full(len(fraction), Verdict.UNMETHYLATED, np.uint8)
        verdict[~is_low] = Verdict.PARTIAL
        verdict[passes] = Verdict.METHYLATED
        verdict[is_thin] = np.where(is_low[is_thin], Verdict.THIN, Verdict.THIN_METHYLATED)
        verdict[np.isnan(fraction) | ~(coverage > 0)] = Verdict.NOT_MEASURED
        return verdict


def looked_up(cells: Cells, meaning: Callable[[str], Any], dtype: type[Any]) -> NDArray[Any]:
    """What each cell means. `meaning` is asked once for each different text."""
    texts, index = distinct(cells)
    return np.array([meaning(text) for text in texts], dtype).take(index, axis=0)


def positions(batch: Batch, path: StrPath) -> NDArray[np.int64]:
    start, end = intervals(batch, path)
    for row in np.flatnonzero(end != start + 1)[:1].tolist():
        remedy = "give a row for each site"
        if start[row] == end[row]:
            remedy = "subtract 1 from starts that count from 1"
        problem = f"{start[row]} to {end[row]} is not one base (BED's end is its start plus 1)"
        raise InputError(path, f"{problem}; {remedy}", int(batch.lines[row]))
    return start


def strands(cells: Cells, path: StrPath, lines: NDArray[np.int64]) -> NDArray[np.int8]:
    data, offsets = bytes_of(cells)
    if (np.diff(offsets) == 1).all():
        letters = data[offsets[0] : offsets[-1]]
        strand = (letters == ord("+")).view(np.int8) - (letters == ord("-")).view(np.int8)
        if strand.all():
            return strand
    strand = looked_up(cells, lambda text: _STRANDS.get(text, 2), np.int8)
    for row in np.flatnonzero(strand == 2)[:1].tolist():
        problem = f"the strand {shown(texts_of(cells)[row])} is not +, - or .; write one of those"
        raise InputError(path, problem, int(lines[row]))
    return strand


def figures(
    cells: Cells, what: str, highest: float, path: StrPath, lines: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Numbers from 0 to `highest`, and NaN for nan, NA or an empty cell."""

    def number(text: str) -> float:
        if highest == 1 and (YES.fullmatch(text) or NO.fullmatch(text)):
            return float(bool(YES.fullmatch(text)))
        if highest == 100:
            text = text.removesuffix("%")
        # A comma marks decimals in a share, and thousands in a count.
        with suppress(ValueError):
            return float(text.replace(",", "." if highest < math.inf else ""))
        return math.nan if _NO_VALUE.fullmatch(text) else -1

    try:
        numbers = to_numpy(cells, np.float64)
    except pa.ArrowInvalid:
        numbers = looked_up(cells, number, np.float64)
    for row in np.flatnonzero((numbers < 0) | (numbers > highest))[:1].tolist():
        limits = f"from 0 to {highest}" if highest < math.inf else "of 0 or more"
        problem = f"the {what} {shown(texts_of(cells)[row])} is not a number {limits}"
        raise InputError(path, f"{problem}; check the columns", int(lines[row]))
    return numbers
