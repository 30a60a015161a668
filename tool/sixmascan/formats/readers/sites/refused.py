"""Tables of methylation that cannot be read for certain, each with a way to one that can."""

import re

_BY_HEADER = (
    (
        r"refName\W+tpl\W+strand",
        "ipdSummary's CSV, which lists every base and calls no 6mA; give the GFF from the same "
        "run, made with --identify m6A",
    ),
    (
        r"fire_coverage|m6a_coverage|msp_coverage",
        "a pileup from fibertools, which lists unmethylated bases too and joins equal rows; give "
        "the bedMethyl that `modkit pileup` makes from the same BAM file",
    ),
    (
        r"read_id|read_?name",
        "a table with a row for each read; give the bedMethyl that the same tool makes from it, "
        "such as that of `modkit pileup`",
    ),
)
_ONE_COORDINATE = (
    "a table with one coordinate in each row, which may count from 0 or from 1; write it as BED "
    "under the header `chrom start end strand fraction`, where start counts from 0 and end is "
    "start plus 1 (leave out `fraction` if every row is a site)"
)
_COORDINATE = r"\+?[0-9][0-9,]*(?:\.0+)?"


def describe_unreadable(titles: list[str], row: list[str]) -> str | None:
    """From the lines above a file's first row, and that row."""
    for pattern, kind in _BY_HEADER:
        if any(re.search(pattern, title, re.IGNORECASE) for title in titles):
            return f"this seems to be {kind}"
    first, second, third = (*row, "", "")[:3]
    if re.fullmatch(r"\S+:[0-9]+", first) and not re.fullmatch(_COORDINATE, second):
        return f"this seems to be {_ONE_COORDINATE}"
    if not re.fullmatch(_COORDINATE, second) or re.search(r"[0-9][eE]", third):
        return None
    if not re.fullmatch(_COORDINATE, third) or _value(third) < _value(second):
        return f"this seems to be {_ONE_COORDINATE}"
    return None


def _value(coordinate: str) -> float:
    return float(coordinate.replace(",", ""))
