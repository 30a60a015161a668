"""Plots along a scan's sequences, or along its regions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sixmascan.arrays import Integers
from sixmascan.report.findings import ScanFindings, Site
from sixmascan.report.svg import BLUE, GREY, PALE, SKY, Axis, Plot, axis, axis_over, round_step
from sixmascan.results import RegionCounts

MOST_PANELS = 24
_LEAST_SHARE = 0.005  # of the scored adenines, for a panel of its own among many sequences
_SCALE_SHARE = 0.02  # and for a say in the scale that the panels share
_FEWEST_BARS, _MOST_BARS, _CALLS_A_BAR = 25, 250, 5
_HEIGHT = 170
_CALLED = "Called (%)"


@dataclass(frozen=True, eq=False)
class Panel:
    """What one plot covers: a region, a sequence, or several sequences end to end."""

    records: NDArray[np.intp]
    origins: Integers  # where each starts along the axis
    low: int
    high: int
    region: int | None = None

    def place(self, record: Integers, start: Integers, size: int) -> tuple[Integers, Integers]:
        """Which stretches of this size reach into the panel, and where they start on its axis."""
        rows = np.flatnonzero(np.isin(record, self.records))
        start = self.origins[np.searchsorted(self.records, record[rows])] + start[rows]
        inside = (start + size > self.low) & (start < self.high)
        return rows[inside], start[inside]


@dataclass(frozen=True, eq=False)
class Bars:
    size: int
    edges: Integers
    scored: Integers
    percent: NDArray[np.float64]  # of the scored adenines that are calls


@dataclass(frozen=True, eq=False)
class Profile:
    panel: Panel
    plot: Plot
    bars: Bars | None = None


def profiles(findings: ScanFindings, scored: Integers) -> list[Profile]:
    """Each site's score if there are few, or else call density. `scored` is for each sequence.

    There are none for a scan of many regions, which has `region_plot` instead.
    """
    if findings.regions is None:
        panels = _sequence_panels(scored, findings.sequences.lengths)
    else:
        panels = _region_panels(findings, findings.regions)
    if findings.every is None:
        return list(_densities(findings, panels))
    return [_scores(findings.every, findings.summary.cut, panel) for panel in panels]


def region_plot(regions: RegionCounts, rate: float) -> tuple[Plot, int]:
    """A bar for each region in input order, or for each so many regions, and that number."""
    count = len(regions.scored)
    together = round(round_step(max(count / _MOST_BARS, 1)))
    firsts = np.arange(0, count, together)
    scored, calls = (np.add.reduceat(x, firsts) for x in (regions.scored, regions.calls))
    x = axis("Region, in the order given", 0.5, count + 0.5, 10, "{:,.0f}".format)
    bars = Bars(together, np.append(firsts, count), scored, 100 * calls / scored.clip(min=1))
    return _bar_plot(x, bars, 100 * rate, [], shift=0.5), together


def position_axis(low: int, high: int) -> Axis:
    name, unit = next(
        (name, unit)
        for name, unit in (("Mb", 10**6), ("kb", 10**3), ("bases", 1))
        if high - low >= 3 * unit or unit == 1
    )
    steps = min(high - low, 10 if high < 1000 * (high - low) else 6)
    return axis(f"Position ({name})", low, high, steps, lambda x: f"{x / unit:,.12g}")


def _sequence_panels(scored: Integers, lengths: Integers) -> list[Panel]:
    records = np.flatnonzero(scored)
    # A sequence of one site, such as a pasted window, would make a plot of one point.
    alone = records[scored[records] > 1]
    if len(alone) > MOST_PANELS:
        largest = np.argsort(-scored, kind="stable")[:MOST_PANELS]
        alone = np.sort(largest[scored[largest] >= _LEAST_SHARE * scored.sum()])
    groups = [*alone[:, None], np.setdiff1d(records, alone, assume_unique=True)]
    return [
        Panel(x, np.cumsum(lengths[x]) - lengths[x], 0, int(lengths[x].sum()))
        for x in groups
        if len(x)
    ]


def _region_panels(findings: ScanFindings, regions: RegionCounts) -> list[Panel]:
    rows, (names, lengths) = np.flatnonzero(regions.scored), findings.sequences
    panels = []
    for row in rows.tolist() if len(rows) <= MOST_PANELS else ():
        record = names.index(regions.chrom[row])
        low, high = int(regions.start[row]), int(min(regions.end[row], lengths[record]))
        panels.append(Panel(np.array([record]), np.array([0]), low, high, row))
    return panels


def _bars(findings: ScanFindings, panel: Panel) -> Bars:
    density, low, high = findings.density, panel.low, panel.high
    rows, start = panel.place(density.record, density.start, density.bin_size)
    counts = density.counts[:, rows]
    # Bars wide enough to hold a few calls each, or the plot would show only chance.
    count = np.clip(counts[1].sum() / _CALLS_A_BAR, _FEWEST_BARS, _MOST_BARS)
    size = round(round_step(max((high - low) / count, density.bin_size)))
    edges = np.arange(low // size * size, high + size, size).clip(low, high)
    scored, calls = (np.bincount(start // size - low // size, x, len(edges) - 1) for x in counts)
    return Bars(size, edges, scored.astype(np.int64), 100 * calls / scored.clip(min=1))


def _densities(findings: ScanFindings, panels: list[Panel]) -> Iterator[Profile]:
    summary, every = findings.summary, [_bars(findings, panel) for panel in panels]
    overall = 100 * summary.calls / max(summary.scored, 1)
    # One scale, so that panels compare by eye. A small one's chance peak stretches only its own.
    peaks = [x.percent.max() for x in every if x.scored.sum() >= _SCALE_SHARE * summary.scored]
    for panel, bars in zip(panels, every, strict=True):
        plot = _bar_plot(position_axis(panel.low, panel.high), bars, overall, peaks)
        yield Profile(panel, plot, bars)


def _bar_plot(x: Axis, bars: Bars, overall: float, peaks: list[float], shift: float = 0) -> Plot:
    left, right, percent = bars.edges[:-1] + shift, bars.edges[1:] + shift, bars.percent
    y = axis_over(_CALLED, [overall, *peaks, percent.max()])
    plot = Plot(x, y, height=_HEIGHT)
    plot.bars(left[bars.scored == 0], right[bars.scored == 0], y.high, PALE)
    plot.bars(left[percent > 0], right[percent > 0], percent[percent > 0], SKY)
    plot.level(overall)
    return plot


def _scores(sites: Sequence[Site], cut: float, panel: Panel) -> Profile:
    record, start, _, score, _, is_call = map(np.array, zip(*sites, strict=True))
    rows, start = panel.place(record, start, 1)
    score, is_call = score[rows], is_call[rows]
    plot = Plot(position_axis(panel.low, panel.high), axis("Score", 0, 1, 2), height=_HEIGHT)
    plot.level(cut)
    plot.dots(start[~is_call] + 0.5, score[~is_call], GREY, 4)
    plot.dots(start[is_call] + 0.5, score[is_call], BLUE, 9)
    return Profile(panel, plot)
