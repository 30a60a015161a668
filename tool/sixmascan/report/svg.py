"""Plots as SVG.

matplotlib would take longer to start than a chromosome takes to scan, and cannot be imported
where neither the home folder nor the temporary one is writable.

Shrinking a plot to fit a phone would shrink its text too. So a plot is drawn once for each of
a few widths, and the page shows the widest drawing that fits.
"""

from __future__ import annotations

import math
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, SKY, GREEN, ORANGE, VERMILLION = "#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00"
PURPLE, BLACK, GREY, PALE = "#cc79a7", "#1a1a1a", "#8c8c8c", "#e6e6e6"

PAGE_WIDTH = 920
_WIDTHS = (PAGE_WIDTH, 590, 340)  # for a desktop, for Galaxy's middle pane and for a phone
_FONT_SIZE, _LETTER_WIDTH = 13, 7.3
_RIGHT, _TOP, _BOTTOM = 20, 12, 44

_Pixels = Callable[[ArrayLike, ArrayLike], NDArray[np.float64]]


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    ticks: Mapping[float, str]

    def share(self, values: ArrayLike) -> NDArray[np.float64]:
        return (np.asarray(values, float) - self.low) / (self.high - self.low)


def round_step(least: float) -> float:
    """The smallest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * step for step in (1, 2, 5, 10) if power * step >= least * (1 - 1e-9))


def axis(
    label: str,
    low: float,
    high: float,
    steps: int = 5,
    text: Callable[[float], str] = "{:g}".format,
) -> Axis:
    """With ticks at round numbers, at most `steps` apart from end to end."""
    step = round_step((high - low) / steps)
    numbers = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return Axis(
        label, low, high, {n * step: text(n * step).replace("-", "\u2212") for n in numbers}
    )


def axis_over(label: str, values: ArrayLike, steps: int = 4) -> Axis:
    """From zero out to round numbers that take in the values."""
    low, high = np.min(values, initial=0), np.max(values, initial=0)
    step = round_step((high - low) / steps or 1)
    first, last = math.floor(low / step), math.ceil(high / step)
    last = max(last, first + 1)
    return axis(label, first * step, last * step, last - first)


@dataclass(frozen=True)
class Drawing:
    width: int
    data_uri: str  # an image's source. Where a sanitizer removes it, the image's description shows


class Plot:
    """Marks are placed in the axes' units, and sized in pixels. `width` is the most it takes."""

    def __init__(
        self, x: Axis, y: Axis, width: int = PAGE_WIDTH, height: int = 220, grid: bool = True
    ) -> None:
        self.x, self.y, self.width, self.height = x, y, width, height
        longest_tick = max(map(len, y.ticks.values()), default=0)
        self._left = round(_LETTER_WIDTH * max(longest_tick, 3)) + (32 if y.label else 10)
        # Each mark gives its SVG, once it is told where the axes' units lie in a drawing.
        self._marks: list[Callable[[_Pixels], str]] = []
        for value in y.ticks if grid else ():
            self.line([x.low, x.high], [value, value], PALE, 1)

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 2, dashed: bool = False
    ) -> None:
        def mark(pixels: _Pixels) -> str:
            # A curve may have a million points, of which few can be told from the one before.
            points = (pixels(x, y) * 2).round() / 2
            points = points[np.diff(points, axis=0, prepend=np.nan).any(axis=1)]
            dashes = {"stroke_dasharray": "6 4"} if dashed else {}
            path = "M" + _steps("{:g} {:g} ", points)
            return _path(path, fill="none", stroke=colour, stroke_width=width, **dashes)

        self._marks.append(mark)

    def level(self, y: float) -> None:
        """A dashed line across the plot."""
        self.line([self.x.low, self.x.high], y, BLACK, 1.5, dashed=True)

    def bars(self, left: ArrayLike, right: ArrayLike, height: ArrayLike, colour: str) -> None:
        def mark(pixels: _Pixels) -> str:
            corners = np.hstack([pixels(left, self.y.low), pixels(right, height)])
            return _path(_steps("M{0:g} {1:g}V{3:g}H{2:g}V{1:g}Z", corners), fill=colour)

        self._marks.append(mark)

    def dots(self, x: ArrayLike, y: ArrayLike, colour: str, size: float) -> None:
        def mark(pixels: _Pixels) -> str:
            path = _steps("M{:g} {:g}h0", pixels(x, y))
            return _path(path, stroke=colour, stroke_width=size, stroke_linecap="round")

        self._marks.append(mark)

    def segments(
        self, start: tuple[ArrayLike, ArrayLike], end: tuple[ArrayLike, ArrayLike], colour: str
    ) -> None:
        """Separate strokes, such as confidence intervals. Both ends are given as (x, y)."""

        def mark(pixels: _Pixels) -> str:
            path = _steps("M{:g} {:g}L{:g} {:g}", np.hstack([pixels(*start), pixels(*end)]))
            return _path(path, stroke=colour, stroke_width=1.5)

        self._marks.append(mark)

    def shape(self, path: str, x: tuple[float, float], y: tuple[float, float], colour: str) -> None:
        """Stretch a path, drawn in a square of side 100, between these coordinates."""

        def mark(pixels: _Pixels) -> str:
            (left, bottom), (right, top) = pixels(x, y)
            across, down = (right - left) / 100, (bottom - top) / 100
            matrix = f"matrix({across:.4f} 0 0 {down:.4f} {left:.1f} {top:.1f})"
            return _path(path, transform=matrix, fill=colour, fill_rule="evenodd")

        self._marks.append(mark)

    def label(self, x: float, y: float, text: str, **style: object) -> None:
        def mark(pixels: _Pixels) -> str:
            across, down = pixels(x, y)[0].round(1)
            return _text(text, across, down, **style)

        self._marks.append(mark)

    def drawings(self) -> list[Drawing]:
        """The widest first."""
        widths = dict.fromkeys(min(width, self.width) for width in _WIDTHS)
        return [self._draw(width) for width in widths]

    def _draw(self, width: int) -> Drawing:
        def pixels(x: ArrayLike, y: ArrayLike) -> NDArray[np.float64]:
            """A row for each point."""
            across = self._left + self.x.share(x) * (width - self._left - _RIGHT)
            down = _TOP + (1 - self.y.share(y)) * (self.height - _TOP - _BOTTOM)
            return np.column_stack(np.broadcast_arrays(across, down))

        svg = _element(
            "svg",
            "".join([*(mark(pixels) for mark in self._marks), *self._axes(pixels, width)]),
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width} {self.height}",
            width=width,
            height=self.height,
            font_family="Helvetica, Arial, sans-serif",
            font_size=_FONT_SIZE,
            text_anchor="middle",
        )
        return Drawing(width, "data:image/svg+xml;base64," + b64encode(svg.encode()).decode())

    def _axes(self, pixels: _Pixels, width: int) -> list[str]:
        left, right, bottom = self._left, width - _RIGHT, self.height - _BOTTOM
        path, texts = f"M{left} {_TOP}V{bottom}H{right}", []
        places = pixels(list(self.x.ticks), 0)[:, 0].round(1).tolist() if self.x.ticks else []
        path += "".join(f"M{across} {bottom}v4" for across in places)
        for across, text in _with_room(list(zip(places, self.x.ticks.values(), strict=True))):
            if _half_width(text) <= across <= width - _half_width(text):
                texts.append(_text(text, across, bottom + 14))
        for value, text in self.y.ticks.items():
            down = pixels(0, value)[0, 1].round(1)
            path += f"M{left} {down}h-4"
            texts.append(_text(text, left - 7, down, text_anchor="end"))
        middle = min((left + right) / 2, max(width - _half_width(self.x.label), width / 2))
        return [
            _path(path, fill="none", stroke=BLACK),
            *texts,
            _text(self.x.label, round(middle), bottom + 33),
            _text(self.y.label, -(_TOP + bottom) / 2, 9, transform="rotate(-90)"),
        ]


def _with_room(ticks: list[tuple[float, str]]) -> list[tuple[float, str]]:
    """Every tick, or every second, fifth and so on, so that their texts do not touch."""
    zero = next((i for i, (_, text) in enumerate(ticks) if text == "0"), 0)
    for stride in (1, 2, 5, 10):
        kept = ticks[zero % stride :: stride]
        if all(
            after - before > _half_width(first) + _half_width(second) + 4
            for (before, first), (after, second) in pairwise(kept)
        ):
            break
    return kept


def _half_width(text: str) -> float:
    return _LETTER_WIDTH * len(text) / 2


def _steps(step: str, rows: NDArray[Any]) -> str:
    return "".join(step.format(*row) for row in rows.round(1).tolist())


def _path(steps: str, **style: object) -> str:
    return _element("path", "", d=steps, **style)


def _text(text: str, x: float, y: float, **style: object) -> str:
    return _element("text", escape(text), x=x, y=y, dy=".35em", **style)


def _element(tag: str, content: str, **attributes: object) -> str:
    pairs = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in attributes.items())
    return f"<{tag}{pairs}>{content}</{tag}>"
