"""BED's first columns, which files of regions and of measured sites share."""

import re

from sixmascan.errors import InputError, shown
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
    objection=_one_based,
)
