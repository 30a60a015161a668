"""BED's first columns, which files of regions and of measured sites share."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sixmascan.errors import InputError, shown
from sixmascan.formats.readers.batches import Batch
from sixmascan.formats.readers.cells import Cells, bytes_of, texts_of, to_numpy
from sixmascan.formats.readers.table import Shape
from sixmascan.terms import StrPath

_MAX_DIGITS = 15
# Browsers group digits with commas and pandas adds .0; but 1.000 may be one or a thousand.
_WHOLE_NUMBER = r"\+?([0-9]{1,15}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})(?:\.00?)?"
_NUMBER = r"[-+]?[0-9][-+0-9.,eE]*"
_NO_VALUE = r"(?i)n/?a|nan|null|none|#.*"
_NAME_AND_NUMBERS = r"\S+ [\s\d,;:.-]+"


def is_gff(fields: list[str]) -> bool:
    return (
        len(fields) >= 8
        and not fields[2].isdigit()
        and fields[3].isdigit()
        and fields[4].isdigit()
        and fields[6] in ("+", "-", ".", "?")
    )


def intervals(batch: Batch, path: StrPath) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The starts and ends of a batch that has BED's first three columns."""
    start, end = (_plain_numbers(batch.columns[column]) for column in (1, 2))
    all_named = np.diff(bytes_of(batch.columns[0])[1]).all()
    if start is not None and end is not None and all_named and (start <= end).all():
        return start, end
    found = [
        interval(batch.fields(row), path, line) for row, line in enumerate(batch.lines.tolist())
    ]
    start, end = np.array(found, np.int64).T.copy()
    return start, end


def whole_numbers(
    cells: Cells, what: str, path: StrPath, lines: NDArray[np.int64]
) -> NDArray[np.int64]:
    """A column of coordinates or counts. `what` names it in an error."""
    numbers = _plain_numbers(cells)
    if numbers is not None:
        return numbers
    rows = zip(texts_of(cells), lines.tolist(), strict=True)
    return np.array([whole_number(text, what, path, line) for text, line in rows], np.int64)


def _plain_numbers(cells: Cells) -> NDArray[np.int64] | None:
    """None unless every cell is just digits, or every cell is as pandas writes a whole number."""
    data, offsets = bytes_of(cells)
    text = data[offsets[0] : offsets[-1]]
    if len(text) and (text.min() < ord("0") or text.max() > ord("9")):
        if not to_numpy(pc.ends_with(cells, ".0"), np.bool_).all():
            return None
        cells = pc.binary_slice(cells.view(pa.binary()), 0, -2).view(pa.string())
        if not to_numpy(pc.ascii_is_decimal(cells), np.bool_).all():
            return None
    with suppress(pa.ArrowInvalid):
        numbers = to_numpy(cells, np.int64)
        if numbers.max(initial=0) < 10**_MAX_DIGITS:
            return numbers
    return None


def interval(fields: list[str], path: StrPath, line: int) -> tuple[int, int]:
    """A row's start and end."""
    if len(fields) < 3 or not fields[0]:
        raise InputError(path, _not_a_row(fields), line)
    start = whole_number(fields[1], "start", path, line)
    end = whole_number(fields[2], "end", path, line)
    if start > end:
        raise InputError(
            path,
            f"the start ({start}) is after the end ({end}); "
            "BED has the smaller coordinate first, on either strand",
            line,
        )
    return start, end


def whole_number(text: str, what: str, path: StrPath, line: int) -> int:
    if text.isdigit() and text.isascii() and len(text) <= _MAX_DIGITS:
        return int(text)
    if match := re.fullmatch(_WHOLE_NUMBER, text):
        return int(match[1].replace(",", ""))
    match = re.fullmatch(r"([0-9])\.([0-9]+)[eE]\+?(0?[0-9]|1[0-4])", text)
    # Scientific notation is safe where it spells out every digit, as numpy's savetxt does.
    if match and len(match[2].rstrip("0")) <= int(match[3]) <= len(match[2]):
        return int(match[1] + match[2][: int(match[3])])
    if re.fullmatch(r"[0-9.,]+[eE]\+?[0-9]+", text):
        problem = (
            "is in scientific notation, so digits may have been lost; write it in full "
            "(in a spreadsheet, format the column as a number; in R, set options(scipen=999))"
        )
    elif re.fullmatch("-[0-9]+", text):
        problem = "is negative; the lowest is 0"
    elif re.fullmatch("[0-9]+", text):
        problem = f"has more than {_MAX_DIGITS} digits; check the columns"
    else:
        problem = "is not a whole number; write digits only, and start a title or note with #"
    raise InputError(path, f"the {what} {shown(text)} {problem}", line)


def _not_a_row(fields: list[str]) -> str:
    if fields[0].startswith(">"):
        return "this seems to be FASTA, where BED is expected; check the order of the files"
    found = shown(" ".join(fields).strip())
    if re.fullmatch(r"\S+:[0-9,]+-[0-9,]+", fields[0]):
        return f"{found} is not BED; write three columns (chrom, start less 1, end)"
    return f"expected the columns chrom, start and end, but found {found}; start a note with #"


def _fits(fields: list[str]) -> bool:
    return len(fields) >= 3 and all(re.fullmatch(_NUMBER, field) for field in fields[1:3])


def _is_title(fields: list[str]) -> bool:
    first, coordinates = fields[0], fields[1:3]
    if re.search(r"\d", "".join(coordinates)) or any(map(str.isdigit, fields[3:])):
        return False
    words = [x for x in coordinates if re.search(r"\w", x) and not re.fullmatch(_NO_VALUE, x)]
    # One word may be a sequence's name, and a name with numbers a region written another way.
    is_phrase = (" " in first or first.endswith(":")) and not re.fullmatch(_NAME_AND_NUMBERS, first)
    return len(words) == 2 or is_phrase


def _one_based(named: dict[str, str]) -> str | None:
    start, end, width = (named.get(name, "") for name in ("start", "end", "width"))
    numbers = all(re.fullmatch("[0-9]{1,15}", text) for text in (start, end, width))
    if numbers and int(width) == int(end) - int(start) + 1:
        return (
            "the width shows that starts count from 1, as in R's GRanges, but BED counts from 0; "
            "export it with rtracklayer::export.bed"
        )
    return None


# V1 and X1 are the names that R gives to the columns of a file without a header.
BED = Shape(
    titles=(
        r"chr(om(osome)?)?([\W_].*|name)?|seq[\W_]?(id|names?)|contig|scaffold|[vx]1",
        r"(chrom|tx|.*[\W_])?(start|begin)([\W_].*|pos)?|from|[vx]2",
        r"(chrom|tx|.*[\W_])?(end|stop)([\W_].*|pos)?|to|[vx]3",
        r"names?|[vx]4",
        r"score|[vx]5",
        r"strand|[vx]6",
    ),
    required=3,
    fits=_fits,
    is_title=_is_title,
    fault_in_header=_one_based,
)
