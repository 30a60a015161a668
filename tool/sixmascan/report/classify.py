"""The page of `classify`: the table of results, and then how to read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.model.base import Model
from sixmascan.report.page import render
from sixmascan.report.svg import BLACK, BLUE, Plot, axis, axis_over
from sixmascan.terms import SCALE

# A record's name, window, score, false-positive rate, call and note.
Row = tuple[str, str, float | None, float | None, bool | None, str]


@dataclass(frozen=True, eq=False)
class ClassifyFindings:
    source: str
    model: Model
    cut: int  # in millionths
    records: int
    calls: int
    first_rows: Sequence[Row]
    histogram: NDArray[np.int64]  # the scored windows, in equal bins from 0 to 1
    unscored: Mapping[str, int]
    changed: Mapping[str, int]


def classify_page(findings: ClassifyFindings) -> str:
    background = findings.model.fpr_background
    return render(
        "classify.html",
        findings=findings,
        scored=int(findings.histogram.sum()),
        cut=findings.cut / SCALE,
        cut_fpr=float(background.fpr(findings.cut)) if background else None,
        histogram=_histogram(findings.histogram, findings.cut / SCALE),
    )


def _histogram(counts: NDArray[np.int64], cut: float) -> Plot:
    y = axis_over("Windows", np.append(counts, 4))  # so that ticks are whole numbers
    y = axis(y.label, 0, y.high, len(y.ticks) - 1, "{:,.0f}".format)
    plot, edges = Plot(axis("Score", 0, 1, 10), y), np.linspace(0, 1, len(counts) + 1)
    plot.bars(edges[:-1] + 0.002, edges[1:] - 0.002, counts, BLUE)
    plot.line(cut, [0, y.high], BLACK, 1.5, dashed=True)
    return plot
