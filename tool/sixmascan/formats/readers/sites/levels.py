"""Noticing a level of methylation in a column that nothing explains.

Such a file lists unmethylated bases too, so it must not be read as a list of sites. The level's
scale cannot be told for certain either, so the file is refused until a header names it.
"""

import math
import re
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from sixmascan.formats.readers.cells import Cells, distinct
from sixmascan.formats.readers.sites.rows import NO, YES, looked_up

NAME_THE_COLUMNS = (
    "add a first line that names every column, with the file's own separator, such as `chrom "
    "start end percent`: call a level of methylation `fraction` (0 to 1), `percent` or "
    "`permille`, the number of reads `coverage`, and other numbers `ignore`"
)

_NOT_MEASURED = re.compile(r"(?i)-?nan|n/?a|#n/a")
_MAX_SCORE = 1000  # BED's own
_MIN_SERIAL_NUMBERS = 10


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[0-9.,]*[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?%?", text))


def are_values(names: Cells) -> bool:
    """Whether column 4 holds measurements, as bedGraph's does, and not names."""
    texts, _ = distinct(names)
    numbers = [text for text in texts if not _NOT_MEASURED.fullmatch(text) and text != "."]
    if not numbers or not all(map(is_number, numbers)):
        return False
    if not all(text.isdigit() and len(text) < 19 for text in texts):
        return True
    # Whole numbers may be names too: serial numbers, positions, or modkit's ChEBI numbers.
    values = np.array(texts, np.int64)
    is_serial = len(values) == len(names) >= _MIN_SERIAL_NUMBERS and (np.diff(values) > 0).all()
    return not (is_serial or np.median(values) > _MAX_SCORE)


class PossibleLevel:
    """What one column has held so far, in the rows that would be sites."""

    def __init__(self) -> None:
        self._lowest, self._highest = math.inf, -math.inf
        self._count = self._zeros = 0
        self._has_decimals = False

    def add(self, cells: Cells, is_site: NDArray[np.bool_]) -> None:
        values = looked_up(cells, _level, np.float64)
        values = values[is_site & ~np.isnan(values)]
        self._lowest = values.min(initial=self._lowest)
        self._highest = values.max(initial=self._highest)
        self._count += len(values)
        self._zeros += int(np.count_nonzero(values == 0))
        self._has_decimals |= bool((values != np.floor(values)).any())

    def shows_unmethylated_rows(self) -> bool:
        if self._lowest >= self._highest:
            return False
        if self._highest > 100:
            # A list of calls may have low scores, but few of 0.
            return self._highest <= _MAX_SCORE and self._zeros * 10 >= self._count
        half = 0.5 if self._highest <= 1 else 50
        # Whole numbers from 10 up are more often a quality or a coverage than a percent.
        low = half if self._has_decimals else 10
        return self._zeros > 0 or self._lowest < low <= half <= self._highest


def _level(text: str) -> float:
    """NaN for text that is no level."""
    if NO.fullmatch(text) or _NOT_MEASURED.fullmatch(text):
        return 0
    with suppress(ValueError):
        return float(text.replace(",", ".").removesuffix("%"))
    return 1 if YES.fullmatch(text) else math.nan
