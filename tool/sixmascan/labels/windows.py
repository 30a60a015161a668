"""Labelled windows, cleaned as i6mA-vote cleans them."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.labels.sets import WindowFile, WindowPair
from sixmascan.labels.window_files import read_labelled_records
from sixmascan.packed import Letters, pack, scrambled
from sixmascan.scanning.centring import FAULTS_IN_WORDS, Centred, Fault, counted
from sixmascan.terms import WIDTH

WINDOW_RULE = f"each of {WIDTH} bases with A at the centre"

Marks = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Labelled:
    """Distinct windows with A at the centre, and what was dropped to get them."""

    source: str
    windows: Letters
    labels: NDArray[np.bool_]  # True for 6mA
    dropped: dict[str, int] = field(default_factory=dict)  # windows, by the reason
    changed: dict[str, int] = field(default_factory=dict)  # kept, but not just as they were given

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
        return self.drop(~all_known(self.windows), FAULTS_IN_WORDS[Fault.UNKNOWN_BASE])

    def describe(self) -> str:
        positives = int(self.labels.sum())
        kept = (
            f"{self.source}: {positives:,} positive and {len(self) - positives:,} negative windows"
        )
        changed = f"; {counted(self.changed)}" if self.changed else ""
        return kept + changed + (f"; dropped {counted(self.dropped)}" if self.dropped else "")

    def require_both_labels(self) -> None:
        if self.labels.all() or not self.labels.any():
            problem = self.describe().removeprefix(f"{self.source}: ")
            raise InputError(self.source, f"{problem}; both kinds are needed, {WINDOW_RULE}")


def all_known(windows: Letters) -> NDArray[np.bool_]:
    return (windows != ord("N")).all(axis=1)


def keys(windows: Letters) -> NDArray[np.bytes_]:
    """Each window as one value, for numpy's set operations."""
    return np.ascontiguousarray(windows).view(f"S{WIDTH}").ravel()


def redundant(windows: Letters, labels: NDArray[np.bool_]) -> dict[str, NDArray[np.bool_]]:
    """The windows that carry both labels, and all but the first copy of each of the others."""
    # Sorting whole windows is slow, so it is done only for those that share their hash.
    strong, keto = pack(windows)
    _, hashes, uses = np.unique(scrambled(strong) ^ keto, return_inverse=True, return_counts=True)
    rows = np.flatnonzero(uses[hashes] > 1)
    _, firsts, kinds = np.unique(keys(windows[rows]), return_index=True, return_inverse=True)
    positives = np.bincount(kinds, labels[rows])
    conflicting, repeated = np.zeros((2, len(windows)), bool)
    conflicting[rows] = ((positives > 0) & (positives < np.bincount(kinds)))[kinds]
    repeated[rows] = firsts[kinds] != np.arange(len(kinds))
    return {"with both labels": conflicting, "repeated": repeated & ~conflicting}


def left_out(centred: Centred, labels: Marks) -> dict[str, Marks]:
    """The records that cleaning drops, each under one reason. Unknown bases are no reason."""
    reasons = {
        words: centred.faults == fault
        for fault, words in reversed(FAULTS_IN_WORDS.items())
        if fault > Fault.UNKNOWN_BASE
    }
    fit = centred.faults <= Fault.UNKNOWN_BASE
    windows = centred.windows if fit.all() else centred.windows[fit]
    for reason, rows in redundant(windows, labels[fit]).items():
        reasons[reason] = np.zeros(len(labels), bool)
        reasons[reason][fit] = rows
    return reasons


def cleaned(source: str, centred: Centred, labels: Marks, reasons: dict[str, Marks]) -> Labelled:
    kept = ~np.logical_or.reduce(list(reasons.values()))
    dropped = {reason: int(rows.sum()) for reason, rows in reasons.items() if rows.any()}
    return Labelled(source, centred.windows[kept], labels[kept], dropped, centred.changes(kept))


def read_labelled(files: WindowPair | WindowFile) -> Labelled:
    records = read_labelled_records(files)
    source, centred, labels = records.source, records.centred, records.labels
    del records  # the names take as much memory as the windows
    return cleaned(source, centred, labels, left_out(centred, labels))
