"""What `classify` gives: an answer for each record, and the counts of them."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import UsageError
from sixmascan.formats.readers.cells import Cells, texts_of
from sixmascan.formats.readers.windows import Records
from sixmascan.formats.writers.cell_table import (
    MISSING,
    chosen_cells,
    decimal_cells,
    safe_cells,
    tsv_rows,
    window_cells,
)
from sixmascan.model.base import Model
from sixmascan.model.rates import Background
from sixmascan.options import option
from sixmascan.scanning.centring import FAULTS_IN_WORDS, Centred, Fault, counted
from sixmascan.terms import SCALE

if TYPE_CHECKING:
    from sixmascan.report.classify import ClassifyFindings

ROWS_IN_REPORT = 1000
_SCORE_BINS = 20
_FPR_DECIMALS = 7
_LONGEST_LIKELY_WINDOW = 1001


class Answer(NamedTuple):
    """One row. Where it has NA, this has None."""

    name: str
    window: str
    score: float | None
    fpr: float | None
    call: bool | None
    note: str


HEADER = ("\t".join(Answer._fields) + "\n").encode()


@dataclass(frozen=True, eq=False)
class Answers:
    """For a batch of records."""

    records: Records
    centred: Centred
    millionths: NDArray[np.int32]  # -1 where a record cannot be scored
    cut: int
    background: Background | None

    def tsv(self) -> memoryview:
        calls = (self.millionths >= 0).astype(np.int8) + (self.millionths >= self.cut)
        windows = self._windows()
        return tsv_rows(
            [
                safe_cells(self.records.names),
                safe_cells(windows) if self.centred.faults.any() else windows,
                decimal_cells(self.millionths, 6),
                decimal_cells(self._printed_fpr(), _FPR_DECIMALS),
                chosen_cells([MISSING, "0", "1"], calls),
                self.centred.notes(),
            ]
        )

    def __iter__(self) -> Iterator[Answer]:
        texts = map(texts_of, (self.records.names, self._windows(), self.centred.notes()))
        numbers = self.millionths.tolist(), self._printed_fpr().tolist()
        for name, window, note, score, fpr in zip(*texts, *numbers, strict=True):
            rate = None if fpr < 0 else fpr / 10**_FPR_DECIMALS
            if score < 0:
                yield Answer(name, window, None, None, None, note)
            else:
                yield Answer(name, window, score / SCALE, rate, score >= self.cut, note)

    def _windows(self) -> Cells:
        return window_cells(self.centred.windows, self.millionths < 0, self.records.sequences)

    def _printed_fpr(self) -> NDArray[np.int32]:
        if self.background is None:
            return np.full_like(self.millionths, -1)
        rates = np.rint(self.background.fpr(self.millionths) * 10**_FPR_DECIMALS)
        return np.where(self.millionths < 0, -1, rates).astype(np.int32)


@dataclass
class Classification:
    """The counts of a finished `classify`. If it had no output, iterate for each `Answer`."""

    source: str
    model: Model = field(repr=False)
    cut_in_millionths: int
    keeps_rows: bool = field(repr=False)
    records: int = 0
    scored: int = 0
    calls: int = 0
    unscored: Counter[str] = field(default_factory=Counter)  # by the reason
    changed: Counter[str] = field(default_factory=Counter)  # scored, but not just as given

    def __post_init__(self) -> None:
        self._batches: list[Answers] = []
        self._first_rows: list[Answer] = []
        self._histogram = np.zeros(_SCORE_BINS, np.int64)
        self._longest = 0

    @property
    def cut(self) -> float:
        return self.cut_in_millionths / SCALE

    def __len__(self) -> int:
        return self.records

    def __iter__(self) -> Iterator[Answer]:
        if not self.keeps_rows:
            raise UsageError(f"the rows went to {option('output')}; leave that out to keep them")
        return (answer for batch in self._batches for answer in batch)

    def to_dataframe(self) -> Any:
        """The TSV's columns, as a pandas DataFrame. pandas must be installed."""
        import pandas as pd

        frame = pd.DataFrame(list(self), columns=list(Answer._fields))
        return frame.astype({"score": float, "fpr": float, "call": "boolean"})

    def add(self, answers: Answers) -> None:
        scorable = answers.millionths >= 0
        scores = answers.millionths[scorable]
        self.records += len(scorable)
        self.scored += len(scores)
        self.calls += int(np.count_nonzero(scores >= answers.cut))
        faults = np.bincount(answers.centred.faults, minlength=len(Fault))
        self.unscored += Counter({x: int(faults[fault]) for fault, x in FAULTS_IN_WORDS.items()})
        self.changed.update(answers.centred.changes(scorable))
        bins = (scores // (SCALE // _SCORE_BINS)).clip(max=_SCORE_BINS - 1)
        self._histogram += np.bincount(bins, minlength=_SCORE_BINS)
        self._longest = max(self._longest, int(answers.centred.lengths.max()))
        if len(self._first_rows) < ROWS_IN_REPORT:
            self._first_rows += islice(answers, ROWS_IN_REPORT - len(self._first_rows))
        if self.keeps_rows:
            self._batches.append(answers)

    def advice(self) -> str:
        """What to add to a message about records so long that they were hardly meant as windows."""
        if self._longest <= _LONGEST_LIKELY_WINDOW:
            return ""
        return f"; to score every adenine of long sequences, use {option('sixmascan.scan')}"

    def describe(self) -> str:
        parts = [
            f"{self.calls:,} of {self.scored:,} windows called ({self.calls / self.scored:.1%}) "
            f"by model {self.model.name} at a cut of {self.cut:g}"
        ]
        if self.changed:
            parts.append(counted(self.changed))
        if self.unscored:
            parts.append(f"{self.records - self.scored:,} not scored ({counted(self.unscored)})")
        return "; ".join(parts) + self.advice()

    def for_report(self) -> ClassifyFindings:
        from sixmascan.report.classify import ClassifyFindings

        return ClassifyFindings(
            "standard input" if self.source == "-" else os.path.basename(self.source),
            self.model,
            self.cut_in_millionths,
            self.records,
            self.calls,
            self._first_rows,
            self._histogram,
            self.unscored,
            self.changed,
        )
