"""Slow, plain ways to score, and random cascades to try them on."""

import numpy as np

from helpers import random_forest, random_windows
from sixmascan.model.cascade import Cascade, ScoreScale, Stage
from sixmascan.terms import SPLITS


def answers(windows, tallies=()):
    base = np.column_stack(
        [np.isin(column, list(split.encode())) for column in windows.T for split in SPLITS]
    )
    counted = [base[:, x[1:][x[1:] >= 0]].sum(axis=1) >= x[0] for x in tallies]
    return np.column_stack([base, *counted])


def walk(forest, yes):
    asks = forest.question >= 0
    child = forest.trees + 2 * (np.cumsum(asks) - 1)
    node = np.tile(np.arange(forest.trees), (len(yes), 1))
    while asks[node].any():
        turn = np.take_along_axis(yes, forest.question[node].clip(0).astype(int), axis=1)
        node = np.where(asks[node], child[node] + turn, node)
    return forest.value.astype(float)[(np.cumsum(~asks) - 1)[node]].sum(axis=1) + forest.bias


def cascade_margins(stages, windows):
    """Each window's margin, and whether it ever came so near an entry that rounding decides."""
    yes, margins = answers(windows), np.zeros(len(windows))
    going, unsure = np.ones(len(windows), bool), np.zeros(len(windows), bool)
    for stage in stages:
        if stage.entry is not None:
            unsure |= going & (abs(margins - stage.entry) < 1e-5)
            going &= margins >= stage.entry
        margins += np.where(going, walk(stage.forest, yes), 0)
    return margins, unsure


def random_cascade(seed=0, stages=3, **forest):
    """Its entries are in no order, and between a fifth and all of the sites pass each."""
    rng, made = np.random.default_rng(seed), []
    for _ in range(stages):
        entry = None
        if made:
            margins, _ = cascade_margins(made, random_windows(50, seed))
            entry = float(np.quantile(margins, rng.uniform(0, 0.8))) + 1e-3
        made.append(Stage(entry, random_forest(rng, **forest)))
    rises = rng.random(200) * (rng.random(200) < 0.9)
    scores = (np.cumsum(rises) / rises.sum()).clip(0, 1).astype(np.float32)
    return Cascade(tuple(made), ScoreScale(-5.0, 0.05, scores))
