"""The page of a model's training, or of the evaluation of one model or several."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from sixmascan.report.logos import (
    BASE_COLOURS,
    SIGNIFICANCE,
    Shap,
    shap_logo,
    signed,
    two_sample_logo,
)
from sixmascan.report.page import render
from sixmascan.report.svg import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PAGE_WIDTH,
    PALE,
    PURPLE,
    SKY,
    VERMILLION,
    Axis,
    Plot,
    axis,
    axis_over,
)
from sixmascan.terms import BASES, FLANK

MODEL_COLOURS = (BLUE, VERMILLION, GREEN, ORANGE, PURPLE, SKY)

_RARE = 0.05  # with a smaller share of positives, what matters lies at a linear axis's very edge
_SWARM_POSITIONS, _SWARM_WINDOWS = 12, 1000

Counts = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Curves:
    """Of one model."""

    model: str
    # The points of the curves: the positives and the negatives that reach ever lower cuts.
    true: Counts
    false: Counts
    marked: int  # the point of the model's cut


@dataclass(frozen=True, eq=False)
class Assessment:
    """How some models did on the same labels."""

    on: str
    # Under a heading and a figure's name, each model's value and its interval, as text.
    tables: Mapping[str, Mapping[str, Sequence[tuple[str, str]]]]
    models: Sequence[Curves]
    marked_cut: str  # in words
    has_precision: bool  # False if the negatives may hold sites


@dataclass(frozen=True, eq=False)
class ModelPage:
    title: str
    facts: Sequence[tuple[str, str]]  # labels and plain text: the data, the recipe, the cut
    assessment: Assessment | None
    positives: Counts  # for the logo: how many windows have each base, as [position, base]
    negatives: Counts
    shap: Shap | None = None
    warnings: Sequence[str] = ()  # what the reader must know before any figure
    gene_section: str = ""  # ready HTML

    def html(self) -> str:
        models = self.assessment.models if self.assessment else []
        coloured = list(zip(cycle(MODEL_COLOURS), models))
        return render(
            "model.html",
            page=self,
            colours=[(colour, x.model) for colour, x in coloured],
            roc=models and _roc(coloured),
            precision=models and _precision(coloured),
            logo=two_sample_logo(self.positives, self.negatives),
            significance=SIGNIFICANCE,
            shap_logo=self.shap and shap_logo(self.shap),
            swarm=self.shap and _swarm(self.shap),
        )


def _square(x: Axis, y_label: str) -> Plot:
    return Plot(x, axis(y_label, 0, 1), PAGE_WIDTH // 2 - 10, 380)


def _roc(models: list[tuple[str, Curves]]) -> Plot:
    positives, negatives = models[0][1].true[-1], models[0][1].false[-1]
    x = axis("False-positive rate (1 \u2212 SP)", 0, 1)
    is_logarithmic = positives < _RARE * (positives + negatives)
    if is_logarithmic:
        low = -min(math.ceil(math.log10(negatives)), 5)
        ticks = {float(n): f"{10.0**n:.{-n}f}" for n in range(low, 1)}
        x = Axis(f"{x.label}, on a log scale", low, 0, ticks)
    plot, across = _square(x, "Recall (SN)"), np.linspace(x.low, x.high, 100)
    plot.line(across, 10**across if is_logarithmic else across, GREY, 1.5, dashed=True)
    for colour, model in models:
        recall, rate = model.true / positives, model.false / negatives
        if is_logarithmic:
            rate = np.log10(rate.clip(min=10.0**x.low))
        plot.line(rate, recall, colour)
        plot.dots(rate[model.marked], recall[model.marked], colour, 11)
    return plot


def _precision(models: list[tuple[str, Curves]]) -> Plot:
    positives, negatives = models[0][1].true[-1], models[0][1].false[-1]
    plot = _square(axis("Recall (SN)", 0, 1), "Precision")
    plot.line([0, 1], positives / (positives + negatives), GREY, 1.5, dashed=True)
    for colour, model in models:
        recall = model.true / positives
        precision = model.true / (model.true + model.false).clip(min=1)
        # In steps, as average precision adds it up: a straight line between points would flatter.
        plot.line(np.repeat(recall, 2)[1:-1], np.repeat(precision[1:], 2), colour)
        if model.marked:
            plot.dots(recall[model.marked], precision[model.marked], colour, 11)
    return plot


def _swarm(shap: Shap) -> Plot:
    """A row for each of the weightiest positions, with a lane of dots for each base."""
    order = np.argsort(-abs(shap.values).mean(axis=0), kind="stable")[:_SWARM_POSITIONS]
    rng = np.random.default_rng(0)
    sample = rng.permutation(len(shap.values))[:_SWARM_WINDOWS]
    values, windows = shap.values[sample][:, order], shap.windows[sample][:, order]
    x = axis_over("SHAP value (log-odds): right is towards 6mA", values, 8)
    margin = (x.high - x.low) / 40
    x = Axis(x.label, x.low - margin, x.high, x.ticks)
    rows = {-float(row): signed(position - FLANK) for row, position in enumerate(order)}
    y = Axis("Position, the weightiest first", 0.5 - len(order), 0.5, rows)
    plot = Plot(x, y, height=54 + 64 * len(order), grid=False)
    plot.line(0, [y.low, y.high], BLACK, 1)
    for row in range(len(order)):
        plot.line([x.low, x.high], 0.5 - row, PALE, 1)
        for lane, (base, colour) in enumerate(zip(BASES, BASE_COLOURS, strict=True)):
            middle = 0.33 - 0.22 * lane - row
            found = values[windows[:, row] == ord(base), row]
            plot.dots(found, middle + rng.uniform(-0.06, 0.06, len(found)), colour, 2.5)
            plot.label(x.low + margin / 2, middle, base)
    return plot
