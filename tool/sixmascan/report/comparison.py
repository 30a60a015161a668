"""The part of an evaluation's page that sets measured sites beside calls, by gene and by place."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import cycle, groupby
from typing import Any, NamedTuple, Protocol

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from sixmascan.report.page import render
from sixmascan.report.profiles import position_axis
from sixmascan.report.svg import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    SKY,
    VERMILLION,
    Axis,
    Plot,
    axis_over,
)

_MODEL_COLOURS = (BLUE, VERMILLION, GREEN, ORANGE, PURPLE, SKY)
_ENRICHMENT = "Enrichment"

Json = dict[str, Any]


class Comparison(Protocol):
    def as_json(self) -> Json: ...


class Series(NamedTuple):
    """The measured sites, or one model's calls: their rates in each stretch."""

    label: str
    colour: str
    rates: list[Json]


def comparison_section(models: Mapping[str, Comparison]) -> Markup:
    comparisons = {name: result.as_json() for name, result in models.items()}
    first = next(iter(comparisons.values()))

    def series(stretches: Callable[[Json], list[Json]]) -> list[Series]:
        found = [Series("Measured", BLACK, [x["measured"] for x in stretches(first)])]
        for (name, comparison), colour in zip(comparisons.items(), cycle(_MODEL_COLOURS)):
            label = name if len(comparisons) > 1 else "Calls"
            found.append(Series(label, colour, [x["calls"] for x in stretches(comparison)]))
        return found

    features = series(lambda x: x["by_feature"])
    page = render(
        "comparison.html",
        first=first,
        comparisons=comparisons,
        colours=[(x.colour, x.label) for x in features],
        features=features,
        feature_plot=_feature_plot([x["feature"] for x in first["by_feature"]], features),
        parts=series(lambda x: x["along_genes"]["parts"]),
        gene_plot=_gene_plot(series(lambda x: x["along_genes"]["steps"])),
        sequence_plot=_sequence_plot(
            first["along_sequences"], series(lambda x: x["along_sequences"]["bins"])
        ),
    )
    return Markup(page)  # the template has escaped every value


def _points(rates: list[Json]) -> Any:
    """Rows of the enrichment and the two ends of its interval, with NaN where there is none."""
    rows = [[x["enrichment"], *(x["interval"] or [None, None])] for x in rates]
    return np.array(rows, float).reshape(-1, 3)


def _enrichment_axis(every: list[Series], steps: int = 4) -> Axis:
    """A stretch with few adenines has a huge interval, which may run off the plot."""
    points = np.nan_to_num(np.vstack([_points(x.rates) for x in every]))
    highest = min(points[:, 2].max(initial=0), 1.5 * points[:, 0].max(initial=0))
    return axis_over(_ENRICHMENT, [1, highest], steps)


def _feature_plot(features: list[str], every: list[Series]) -> Plot:
    x = _enrichment_axis(every, 6)
    y = Axis("", 0.5 - len(features), 0.5, {-float(i): name for i, name in enumerate(features)})
    plot = Plot(x, y, 590, 56 + len(features) * (14 + 9 * len(every)), grid=False)
    plot.line(1, [y.low, y.high], GREY, 1.5, dashed=True)
    for series, shift in zip(every, _side_by_side(len(every)), strict=True):
        points = _points(series.rates)
        rows = np.flatnonzero(~np.isnan(points[:, 0]))
        value, low, high = points[rows].clip(max=x.high).T
        plot.segments((low, -rows - shift), (high, -rows - shift), series.colour)
        plot.dots(value, -rows - shift, series.colour, 8)
    return plot


def _gene_plot(every: list[Series]) -> Plot:
    ticks = {0.0: "\u2212800", 2.0: "start", 4.5: "body", 7.0: "end", 9.0: "+800"}
    x = Axis("Along the gene, 5' to 3'", 0, 9, ticks)
    plot = Plot(x, _enrichment_axis(every), 590, 260)
    for edge in (2, 7):
        plot.line(edge, [0, plot.y.high], GREY, 1)
    _draw_along(plot, np.arange(9) + 0.5, 0.5, every, [slice(None)], 7)
    return plot


def _sequence_plot(along: Json, every: list[Series]) -> Plot | None:
    """The sequences end to end, each from its first bin to its last."""
    size, starts, runs = along["bin_size"], list[int](), []
    for chrom, bins in groupby(along["bins"], lambda x: x["chrom"]):
        own = [i * size if chrom is None else x["start"] for i, x in enumerate(bins)]
        shift = starts[-1] + size - own[0] if starts else 0
        runs.append(slice(len(starts), len(starts) + len(own)))
        starts += [start + shift for start in own]
    if not starts:
        return None
    x = position_axis(starts[0], starts[-1] + size)
    if len(runs) > 1:
        x = replace(x, label=f"{x.label}, sequences end to end")
    plot = Plot(x, _enrichment_axis(every), height=260)
    for run in runs[1:]:
        plot.line(starts[run.start], [0, plot.y.high], GREY, 1)
    _draw_along(plot, np.array(starts) + size / 2, size / 2, every, runs, 4)
    return plot


def _draw_along(
    plot: Plot, middles: ArrayLike, room: float, every: list[Series], runs: list[slice], dot: int
) -> None:
    """A line joins the points of each run."""
    plot.line([plot.x.low, plot.x.high], 1, GREY, 1.5, dashed=True)
    for series, shift in zip(every, _side_by_side(len(every)), strict=True):
        points = np.column_stack(
            [middles + shift * room, _points(series.rates).clip(0, plot.y.high)]
        )
        for run in runs:
            x, value, low, high = points[run][~np.isnan(points[run, 1])].T
            if len(x):
                plot.segments((x, low), (x, high), series.colour)
                plot.line(x, value, series.colour, 1.5)
                plot.dots(x, value, series.colour, dot)


def _side_by_side(count: int) -> Any:
    """Small shifts, so that the intervals of one stretch do not hide each other."""
    return (np.arange(count) - (count - 1) / 2) * 0.6 / count
