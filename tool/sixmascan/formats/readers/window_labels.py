"""Which windows a file says are 6mA: in a table's column, or in its FASTA headers."""

import re

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError, shown
from sixmascan.formats.readers.cells import Cells, distinct, matches, texts_of
from sixmascan.options import option
from sixmascan.terms import StrPath

SIGNS = {"+": True, "-": False}
_WORDS = {
    **dict.fromkeys(["true", "t", "pos", "positive", "yes"], True),
    **dict.fromkeys(["false", "f", "neg", "negative", "no"], False),
    **dict.fromkeys(["6ma", "m6a", "methylated"], True),
    **dict.fromkeys(["non-6ma", "non6ma", "non_6ma", "non-m6a", "unmethylated"], False),
    **SIGNS,
}

# A header's label is a sign at its start, a word, or a digit in one of the usual places. `pos=7`
# is a position.
_IN_HEADER = (
    r"(?i)^{sign}|{word}|(^|[^a-z]){short}([^a-z=:]|$)"
    r"|^[^|]*\|{digit}(\||$)|\s{digit}$|(label|class)[=:_ ]?{digit}(\D|$)"
)
_POSITIVE = _IN_HEADER.format(sign=r"\+", word="positive", short="pos", digit="1")
_NEGATIVE = _IN_HEADER.format(sign="-", word="negative", short="neg", digit="0")
_NEGATED = r"(?i)(non|not|false)[\W_]?(pos|neg)"
# These count only where a header has no other label, since any name in such a file may hold "6mA".
_STARTS_6MA, _STARTS_NON_6MA = r"(?i)^(6ma|m6a)([\W_]?\d+)?$", r"(?i)^non[\W_]?(6ma|m6a)"


def label_of(text: str) -> bool | None:
    """True for 6mA. None if the text is no label."""
    if number := re.fullmatch(r"(?i)(\+?1|-1|0)([.,]0*)?(e[-+]?0+)?", text):
        return number[1] in ("1", "+1")
    return _WORDS.get(text.lower())


def column_labels(cells: Cells, lines: NDArray[np.int64], path: StrPath) -> NDArray[np.bool_]:
    texts, index = distinct(cells)
    for at, text in enumerate(texts):
        if label_of(text) is None:
            found = f"the label {shown(text)} is not known" if text else "the row has no label"
            problem = f"{found}; use 1 and 0, true and false, or pos and neg"
            raise InputError(path, problem, int(lines[np.argmax(index == at)]))
    return np.array([label_of(text) for text in texts])[index]


def header_labels(headers: Cells, lines: NDArray[np.int64], path: StrPath) -> NDArray[np.bool_]:
    positive, negative = matches(headers, _POSITIVE), matches(headers, _NEGATIVE)
    if (neither := ~positive & ~negative).any():
        positive = positive | neither & matches(headers, _STARTS_6MA)
        negative = negative | neither & matches(headers, _STARTS_NON_6MA)
    for row in np.flatnonzero((positive == negative) | matches(headers, _NEGATED))[:1]:
        problem = (
            f"the header {shown(texts_of(headers[row : row + 1])[0])} does not say clearly whether "
            "the window is 6mA; begin each header with pos or neg, or give one file to "
            f"{option('positives')} and another to {option('negatives')}"
        )
        raise InputError(path, problem, int(lines[row]))
    return positive


def stated_labels(cells: Cells, are_headers: bool) -> dict[bool, NDArray[np.bool_]]:
    """The records that say beyond doubt that they are 6mA, and those that say they are not."""
    if are_headers:
        starts = {True: r"(?i)^pos(itive)?([^a-z]|$)", False: r"(?i)^neg(ative)?([^a-z]|$)"}
        return {label: matches(cells, start) for label, start in starts.items()}
    texts, index = distinct(cells)
    return {
        label: np.array([label_of(text) is label for text in texts])[index]
        for label in (True, False)
    }
