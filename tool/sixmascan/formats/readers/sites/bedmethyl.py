"""bedMethyl, as modkit, Megalodon, deepsignal and modbam2bed write it."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from sixmascan.errors import InputError, shown
from sixmascan.formats.readers.batches import Batch, Table
from sixmascan.formats.readers.cells import Cells, bytes_of, cells_of, distinct, take, to_numpy
from sixmascan.formats.readers.sites.rows import (
    OTHER_MODIFICATION,
    SIX_MA,
    Filters,
    SiteRows,
    Verdict,
    figures,
    positions,
    strands,
)
from sixmascan.formats.readers.table import Layout
from sixmascan.terms import FLANK, StrPath

_CODE, _STRAND, _COVERAGE, _PERCENT = 3, 5, 9, 10
_OTHER_BASES = 16  # modkit's count of the reads that have another base here
_MODKIT_COLUMNS = 18
_ANY_CODE = re.compile(r"(?:[A-Za-z]|\d+)(?:,[A-Za-z]+,\d+)?")
_NOT_A_ROW = (
    "this is not a bedMethyl row, which has coverage in column 10 and a percent in column 11; "
    "give the file as its tool wrote it"
)


def is_bedmethyl(fields: list[str]) -> bool:
    """Errs towards yes: a pileup taken for a list of sites would call every adenine methylated."""
    # A one-base BED12 row ends with its one block, of size 1, at 0.
    if len(fields) < 10 or [field.rstrip(",") for field in fields[9:]] == ["1", "1", "0"]:
        return False
    if len(fields[_STRAND]) != 1 or fields[_STRAND].isalnum():
        return False
    has_thick_part = all(re.fullmatch(r"[0-9,]+(?:\.0+)?", field) for field in fields[6:8])
    code = fields[_CODE]
    return has_thick_part or bool(_ANY_CODE.fullmatch(code) or SIX_MA.fullmatch(code))


def is_from_modkit(fields: list[str]) -> bool:
    return len(" ".join(fields[_COVERAGE:]).split()) >= _MODKIT_COLUMNS - _COVERAGE


def read_bedmethyl(
    table: Table, layout: Layout, is_modkit: bool, filters: Filters
) -> Iterator[SiteRows]:
    path = table.path
    columns = [0, 1, 2, _CODE, _STRAND, _COVERAGE, _PERCENT, *[_OTHER_BASES] * is_modkit]
    for batch in table.batches(layout, columns):
        position = positions(batch, path)
        cells = _counts(batch, path)
        coverage = figures(cells[_COVERAGE], "coverage", math.inf, path, batch.lines)
        percent = figures(cells[_PERCENT], "percent", 100, path, batch.lines)
        verdict = filters.verdicts(coverage, percent / 100)
        codes, code = distinct(batch.columns[_CODE])
        for index, text in enumerate(codes):
            if not _is_six_ma(text, path, int(batch.lines[np.argmax(code == index)])):
                verdict[code == index] = Verdict.OTHER
        strand = strands(batch.columns[_STRAND], path, batch.lines)
        rows = SiteRows.of(batch, position, strand, verdict)
        if not strand.all():
            rows = replace(rows, partner=np.array([*map(_partner, codes)], np.int8)[code])
        if is_modkit and len(sites := np.flatnonzero(verdict == Verdict.METHYLATED)):
            others = take(cells[_OTHER_BASES], sites)
            count = figures(others, "count of other bases", math.inf, path, batch.lines[sites])
            rows.misread[sites] = count > coverage[sites]
        yield rows


def _counts(batch: Batch, path: StrPath) -> dict[int, Cells]:
    """The columns from the tenth on, which older versions of modkit separate with spaces."""
    cells = {at: column for at, column in batch.columns.items() if at >= _COVERAGE}
    if np.diff(bytes_of(cells[_PERCENT])[1]).all():
        return cells
    joined = cells[_COVERAGE]
    if np.diff(bytes_of(cells[_PERCENT])[1]).any():
        # Files of both kinds were joined into one.
        joined = pc.binary_join_element_wise(joined, cells[_PERCENT], cells_of([" "])[0])
    words = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(joined))
    offsets = to_numpy(words.offsets, np.int32)
    for row in np.flatnonzero(np.diff(offsets) < 2)[:1].tolist():
        raise InputError(path, _NOT_A_ROW, int(batch.lines[row]))
    # A row without the last count takes its coverage for it, which shows no misread base.
    places = {at: offsets[:-1] + at - _COVERAGE for at in cells}
    return {
        at: take(words.values, np.where(place < offsets[1:], place, offsets[:-1]))
        for at, place in places.items()
    }


def _is_six_ma(code: str, path: StrPath, line: int) -> bool:
    # Megalodon and deepsignal write a file for each modification, and no name in its rows.
    if code in (".", "") or SIX_MA.fullmatch(code):
        return True
    if _ANY_CODE.fullmatch(code) or OTHER_MODIFICATION.fullmatch(code):
        return False
    problem = (
        f"this seems to be bedMethyl, but {shown(code)} in column 4 is no modification that "
        "sixmascan knows; write `a` there in the rows of 6mA, and remove the other rows"
    )
    raise InputError(path, problem, line)


def _partner(code: str) -> int:
    """In a palindrome such as a,GATC,1, the other strand's A is at the mirror image of this one."""
    if code.count(",") != 2:
        return 0
    _, motif, offset = code.split(",")
    distance = len(motif) - 1 - 2 * int(offset)
    return distance if abs(distance) <= FLANK else 0
