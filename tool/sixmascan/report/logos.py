"""Sequence logos: letters stacked at each position of the window."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from sixmascan.report.svg import BLACK, BLUE, GREEN, GREY, ORANGE, Axis, Plot, axis_over
from sixmascan.terms import BASES, FLANK

Counts = NDArray[np.int64]  # [position, base]
Heights = NDArray[np.float64]  # [position, base]

BASE_COLOURS = (GREEN, BLUE, ORANGE, BLACK)
SIGNIFICANCE = 0.05

# Outlines rather than text, since a font's letters do not fill their boxes.
_LETTERS = (
    "M0 100 39 0H61L100 100H78L69 75H31L22 100ZM37 58H63L50 23Z",
    "M97 27A50 50 0 1 0 97 73L78 65A30 32 0 1 1 78 35Z",
    "M96 25A50 50 0 1 0 100 62V46H54V63H79A29 32 0 1 1 77 34Z",
    "M0 0H100V18H61V100H39V18H0Z",
)
_HALF_LETTER = 0.46
_STRONGEST = 8


def signed(offset: float) -> str:
    return f"{offset:+g}".replace("-", "\u2212") if offset else "0"


_POSITIONS = Axis(
    "Position relative to the adenine, 5' to 3'",
    -FLANK - 0.7,
    FLANK + 0.7,
    {offset: signed(offset) for offset in range(-FLANK, FLANK + 1, 2)},
)


@dataclass(frozen=True, eq=False)
class Shap:
    """SHAP values of a sample of windows. Those of a position's features are added up."""

    windows: NDArray[np.uint8]  # [window, position], in upper-case ASCII
    values: NDArray[np.floating]  # [window, position], in log-odds
    of: str  # what they explain, such as "the first layer's XGBoost models"


@dataclass(frozen=True)
class Logo:
    plot: Plot
    # The tallest letters, for readers who cannot see the plot: "G at +1" and the like.
    above: list[str]
    below: list[str]


def count_bases(windows: NDArray[np.uint8]) -> Counts:
    return np.stack([(windows == ord(base)).sum(axis=0) for base in BASES], axis=1)


def information_logo(counts: Counts) -> Logo:
    """Schneider and Stephens's logo, with their correction for few windows."""
    shares = _shares(counts)
    entropy = -(shares * np.log2(shares.clip(min=1e-12))).sum(axis=1, keepdims=True)
    bias = (len(BASES) - 1) / (2 * np.log(2) * counts.sum(axis=1, keepdims=True))
    bits = (2 - entropy - bias).clip(min=0)
    bits[FLANK] = 2  # by definition, however few the windows
    return _logo(shares * bits, "Information (bits)")


def two_sample_logo(positives: Counts, negatives: Counts) -> Logo:
    """Each base's difference in frequency, where a two-proportion z-test finds one."""
    difference = _shares(positives) - _shares(negatives)
    pooled = _shares(positives + negatives)
    weight = sum(1 / x.sum(axis=1, keepdims=True).clip(min=1) for x in (positives, negatives))
    tests = 2 * FLANK * len(BASES)
    limit = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2 / tests)
    significant = abs(difference) > limit * np.sqrt(pooled * (1 - pooled) * weight)
    logo = _logo(100 * difference * significant, "Depleted or enriched (% points)", 300)
    # The base that all windows share sits on the line, as in Two Sample Logo.
    half = (logo.plot.y.high - logo.plot.y.low) / 25
    logo.plot.shape(_LETTERS[0], (-_HALF_LETTER, _HALF_LETTER), (-half, half), GREY)
    return logo


def shap_logo(shap: Shap) -> Logo:
    """The mean SHAP value of a position, among the windows that have each base there."""
    sums = [(shap.values * (shap.windows == ord(base))).sum(axis=0) for base in BASES]
    means = np.stack(sums, axis=1) / count_bases(shap.windows).clip(min=1)
    return _logo(means, "Mean SHAP value (log-odds)", 300)


def _shares(counts: Counts) -> Heights:
    return counts / counts.sum(axis=1, keepdims=True).clip(min=1)


def _logo(heights: Heights, label: str, pixels: int = 220) -> Logo:
    above, below = heights.clip(min=0), heights.clip(max=0)
    plot = Plot(_POSITIONS, axis_over(label, [above.sum(1), below.sum(1)], 6), height=pixels)
    too_small = (plot.y.high - plot.y.low) / pixels / 2
    for side in (above, below):
        for offset, stack in enumerate(side, -FLANK):
            # The tallest letter lies farthest from the axis.
            order = np.argsort(abs(stack), kind="stable")
            for base, edge in zip(order, np.cumsum(stack[order]), strict=True):
                if abs(stack[base]) > too_small:
                    low, high = sorted([edge - stack[base], edge])
                    across = (offset - _HALF_LETTER, offset + _HALF_LETTER)
                    plot.shape(_LETTERS[base], across, (low, high), BASE_COLOURS[base])
    plot.line([plot.x.low, plot.x.high], 0, BLACK, 1)
    return Logo(plot, _tallest(above), _tallest(-below))


def _tallest(heights: Heights) -> list[str]:
    order = np.argsort(-heights, axis=None, kind="stable")
    return [
        f"{BASES[base]} at {signed(position - FLANK)}"
        for position, base in zip(*np.unravel_index(order, heights.shape), strict=True)
        if position != FLANK and heights[position, base] > 0
    ][:_STRONGEST]
