"""Finished results, as tracks, tables and report pages take them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]


class Bins(NamedTuple):
    """Equal stretches that hold a scored adenine, in genome order."""

    record: Counts  # the sequence's number in the genome
    start: Counts
    scored: Counts
    calls: Counts


@dataclass(frozen=True, eq=False)
class RegionCounts:
    """For each region, in input order."""

    chrom: Sequence[str]
    start: Counts
    end: Counts
    name: Sequence[str]  # "." for none
    scored: Counts
    calls: Counts


@dataclass(frozen=True, eq=False)
class Assessment:
    """How a model did on one set of labelled windows."""

    name: str
    # Numbers under headings: {"At a score of 0.5": {"SN": 0.96, "Calls": 7301}}.
    figures: Mapping[str, Mapping[str, float]]
    # Each score that occurs, in millionths and the highest first, with the positives and the
    # negatives that reach it. The first is above every score.
    cuts: Counts
    true: Counts
    false: Counts
    cut: int  # the one to mark on the curves


@dataclass(frozen=True, eq=False)
class Shap:
    """SHAP values of a sample of windows. Those of a position's features are added up."""

    windows: NDArray[np.uint8]  # [window, position], in upper-case ASCII
    values: NDArray[np.floating]  # [window, position], in log-odds
    of: str  # what they explain, such as "the first layer's XGBoost models"


@dataclass(frozen=True, eq=False)
class ModelFindings:
    """What `train` or `evaluate` found."""

    title: str
    facts: Sequence[tuple[str, str]]  # labels and plain text: the data, the recipe, the cut
    assessments: Sequence[Assessment]
    positives: NDArray[np.uint8]  # windows for the logo, as in `Shap`
    negatives: NDArray[np.uint8]
    shap: Shap | None = None
