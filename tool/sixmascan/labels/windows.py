"""Labelled windows, cleaned as i6mA-vote cleans them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.formats.readers.genome import read_records
from sixmascan.formats.readers.labels import read_labels
from sixmascan.labels.sets import WindowFile, WindowPair
from sixmascan.model.encodings import Windows, base_codes
from sixmascan.terms import BASES, FLANK, WIDTH, StrPath

_LETTERS = np.frombuffer(f"{BASES}N".encode(), np.uint8)


@dataclass(frozen=True, eq=False)
class Labelled:
    """Distinct windows with A at the centre, and what was dropped to get them."""

    source: str
    windows: Windows
    labels: NDArray[np.bool_]  # True for 6mA
    dropped: dict[str, int] = field(default_factory=dict)  # windows, by the reason

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Labelled":
        return replace(self, windows=self.windows[rows], labels=self.labels[rows])

    def drop(self, rows: NDArray[np.bool_], reason: str) -> "Labelled":
        """Without the marked windows, which are counted under the reason."""
        count = self.dropped.get(reason, 0) + int(rows.sum())
        return replace(self.take(~rows), dropped={**self.dropped, reason: count}) if count else self

    def scorable(self) -> "Labelled":
        """Without the windows that a scan would skip."""
        return self.drop(~all_known(self.windows), "with an unknown base")

    def describe(self) -> str:
        positives = int(self.labels.sum())
        kept = (
            f"{self.source}: {positives:,} positive and {len(self) - positives:,} negative windows"
        )
        return kept + (f"; dropped {counted(self.dropped)}" if self.dropped else "")

    def require_both_labels(self) -> None:
        if self.labels.all() or not self.labels.any():
            problem = self.describe().removeprefix(f"{self.source}: ")
            raise InputError(self.source, f"{problem}; both kinds are needed, {WINDOW_RULE}")


WINDOW_RULE = f"each of {WIDTH} bases with A at the centre"


def counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items())


def all_known(windows: Windows) -> NDArray[np.bool_]:
    return (windows != ord("N")).all(axis=1)


def keys(windows: Windows) -> NDArray[np.bytes_]:
    """Each window as one value, for numpy's set operations."""
    return np.ascontiguousarray(windows).view(f"S{WIDTH}").ravel()


def among(windows: Windows, others: Windows) -> NDArray[np.bool_]:
    """Which of the windows are also among the others?"""
    known, asked = np.sort(keys(others)), keys(windows)
    if not len(known):
        return np.zeros(len(asked), bool)
    return known.take(np.searchsorted(known, asked), mode="clip") == asked


def redundant(windows: Windows, labels: NDArray[np.bool_]) -> dict[str, NDArray[np.bool_]]:
    """The windows that carry both labels, and all but the first copy of each of the others."""
    _, firsts, kinds = np.unique(keys(windows), return_index=True, return_inverse=True)
    positives = np.bincount(kinds, labels)
    conflicting = ((positives > 0) & (positives < np.bincount(kinds)))[kinds]
    repeated = firsts[kinds] != np.arange(len(kinds))
    return {"with both labels": conflicting, "repeated": repeated & ~conflicting}


def clean(source: str, sequences: Sequence[bytes], labels: NDArray[np.bool_]) -> Labelled:
    fits = np.array([len(sequence) == WIDTH for sequence in sequences], bool)
    text = b"".join(sequence for sequence in sequences if len(sequence) == WIDTH).upper()
    windows = _LETTERS[base_codes(np.frombuffer(text, np.uint8).reshape(-1, WIDTH))]
    dropped = {} if fits.all() else {f"not {WIDTH} bases long": int((~fits).sum())}
    labelled = Labelled(source, windows, labels[fits], dropped)
    labelled = labelled.drop(windows[:, FLANK] != ord("A"), "without A at the centre")
    kept = np.ones(len(labelled), bool)
    for reason, rows in redundant(labelled.windows, labelled.labels).items():
        labelled = labelled.drop(rows[kept], reason)
        kept &= ~rows
    return labelled


def read_labelled(files: WindowPair | WindowFile) -> Labelled:
    if isinstance(files, WindowPair):
        return read_fasta_pair(files.positives, files.negatives)
    return read_table(files.path)


def read_fasta_pair(positives: StrPath, negatives: StrPath) -> Labelled:
    # Sets of windows often give every record the same name.
    sets = [
        [bases.tobytes() for _, bases in read_records(path, unique_names=False)]
        for path in (positives, negatives)
    ]
    labels = np.repeat([True, False], [len(sequences) for sequences in sets])
    source = f"{os.path.basename(positives)} and {os.path.basename(negatives)}"
    return clean(source, sets[0] + sets[1], labels)


def read_table(path: StrPath) -> Labelled:
    table = read_labels(path)
    sequences = [sequence.encode() for sequence in table.sequences]
    return clean(os.path.basename(path), sequences, table.labels)
