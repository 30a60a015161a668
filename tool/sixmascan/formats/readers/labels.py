"""A table of labelled windows: a sequence and a label in each row."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError, shown
from sixmascan.formats.readers.table import Shape, read_lines, read_rows
from sixmascan.terms import StrPath

_LABELS = {
    **dict.fromkeys(["1", "+1", "1.0", "1.00", "true", "t", "pos", "positive", "yes"], True),
    **dict.fromkeys(["0", "-1", "0.0", "0.00", "false", "f", "neg", "negative", "no"], False),
}
_SEQUENCE = re.compile(r"[A-Za-z-]+")
_RUN_OF_BASES = re.compile(r"[ACGTUN]{10}", re.IGNORECASE)

_TABLE = Shape(
    titles=(r"seq(uence)?s?|windows?", r"labels?|class|target"),
    required=2,
    fits=lambda fields: len(fields) >= 2 and bool(_RUN_OF_BASES.search(fields[0])),
    is_title=lambda fields: not any(_RUN_OF_BASES.search(x) or x in _LABELS for x in fields),
)


@dataclass(frozen=True, eq=False)
class LabelledWindows:
    """Sequences as they were given: of any length and case, perhaps repeated or with N."""

    sequences: list[str]
    labels: NDArray[np.bool_]  # True for 6mA


def read_labels(path: StrPath) -> LabelledWindows:
    sequences, labels = [], []
    for line, fields in read_rows(read_lines(path), _TABLE, path):
        sequence, text = (*fields, "")[:2]
        label = _LABELS.get(text.lower())
        if label is None or not _SEQUENCE.fullmatch(sequence):
            raise InputError(path, _fault(sequence, text), line)
        sequences.append(sequence)
        labels.append(label)
    if not sequences:
        raise InputError(path, "the table has no rows; each needs a sequence and a label")
    return LabelledWindows(sequences, np.array(labels))


def _fault(sequence: str, label: str) -> str:
    if sequence.startswith(">"):
        return "this seems to be FASTA; give FASTA files to --positives and --negatives"
    if not _SEQUENCE.fullmatch(sequence):
        return (
            f"{shown(sequence)} is not a sequence; put the sequence first and the label second, "
            "or name the columns `sequence` and `label`"
        )
    found = f"the label {shown(label)} is not known" if label else "the row has no label"
    return f"{found}; use 1 and 0, true and false, or pos and neg"
