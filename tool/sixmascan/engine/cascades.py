"""Scoring with a `Cascade`. A site's total is its margin."""

import math

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.candidates import Candidates
from sixmascan.engine.sites import Search
from sixmascan.engine.stages import Stage
from sixmascan.engine.trees import sum_forest
from sixmascan.jit.arguments import Double, Floats, Int32s, Int64s, Integer
from sixmascan.jit.compiler import run
from sixmascan.jit.kernel import MANY, Kernel
from sixmascan.jit.values import F64, I32, I64
from sixmascan.model.cascade import Cascade
from sixmascan.terms import BASE_QUESTIONS, SCALE

# What a stage costs besides its trees, counted in trees: for each base that it sweeps, and for each
# window that it cuts out.
_TREES_PER_BASE, _TREES_PER_WINDOW = 10, 70
# Bits after the binary point, of a place between two of the scale's points and of a millionth.
_PLACE_BITS, _SCORE_BITS = 26, 12


class CascadeScorer:
    def __init__(self, model: Cascade) -> None:
        self._stages = [
            Stage([sum_forest(x.forest, BASE_QUESTIONS, adds=True)]) for x in model.stages
        ]
        # What a site needs after each stage, to go on to the next.
        entries = [_rounded_up(x.entry) for x in model.stages if x.entry is not None]
        self._entries = [*entries, math.inf]
        self._first_trees = model.stages[0].forest.trees
        self._scale = model.scale
        scores = model.scale.scores.astype(np.float64)
        # The last comes twice, so that every point has one after it.
        self._points = np.rint(np.append(scores, scores[-1]) * (SCALE << _SCORE_BITS)).astype("i8")

    def score_search(self, search: Search, cut: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        if search.count and not self._is_worth_sweeping(search):
            return self.score(Candidates.from_search(search), cut)
        least, entry = self._least_margin(cut), self._entries[0]
        sites = self._stages[0].sweep(search, min(least, entry))
        entering = sites if entry <= least else sites.reaching(entry)
        return self._scores(self._after(0, sites, entering, least), least)

    def score(self, sites: Candidates, cut: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The centres and scores of the sites that may reach the cut."""
        least = self._least_margin(cut)
        return self._scores(self.finish(sites, least), least)

    def finish(self, sites: Candidates, least: float, stage: int = 0) -> Candidates:
        """Run this stage and the later ones. Sites that end below `least` may be left out."""
        entering = self._stages[stage].run(sites, self._entries[stage])
        return self._after(stage, sites, entering, least)

    def _after(
        self, stage: int, sites: Candidates, entering: Candidates, least: float
    ) -> Candidates:
        """As `finish`, for sites that have been through a stage. Some are entering the next."""
        if stage + 1 == len(self._stages):
            return sites
        if self._entries[stage] <= least:  # so the others are not wanted
            return self.finish(entering, least, stage + 1)
        sites.take_totals_from(self.finish(entering, -math.inf, stage + 1))
        return sites

    def _is_worth_sweeping(self, search: Search) -> bool:
        """It is not for a first stage of many trees, or where few of the bases are sites."""
        sweeping = search.size * (self._first_trees + _TREES_PER_BASE)
        return sweeping < search.count * (self._first_trees + _TREES_PER_WINDOW)

    def _least_margin(self, cut: int) -> float:
        """No lower margin reaches the cut: it is that of the scale's last point well below it."""
        below = int(self._points.searchsorted(cut - 1 << _SCORE_BITS))
        if not below:
            return -math.inf
        return -_rounded_up(-self._scale.lowest_margin - self._scale.step * (below - 1))

    def _scores(
        self, sites: Candidates, least: float
    ) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        centres, margins = sites.centres, sites.totals
        if least > -math.inf:
            chosen = (margins >= np.float32(least)).nonzero()[0]
            centres, margins = centres[chosen], margins[chosen]
        millionths = np.empty(len(margins), np.int32)
        run(
            _apply_scale,
            len(margins) >= MANY,
            lowest=self._scale.lowest_margin,
            per_margin=2**_PLACE_BITS / self._scale.step,
            points=self._points,
            last=len(self._scale.scores) - 1 << _PLACE_BITS,
            margins=margins,
            count=len(margins),
            millionths=millionths,
        )
        return centres, millionths


def _rounded_up(number: float) -> float:
    """The lowest 32-bit float that is at least `number`, which a margin compares with alike."""
    nearest = np.float32(number)
    return float(nearest if float(nearest) >= number else np.nextafter(nearest, np.float32("inf")))


def _apply_scale(
    k: Kernel,
    many: bool,
    *,
    lowest: Double,
    per_margin: Double,
    last: Double,
    points: Int64s,
    margins: Floats,
    count: Integer,
    millionths: Int32s,
) -> None:
    """Join the scale's points with straight lines, and round to the nearest millionth."""
    k.optimised = many
    with k.loop(0, count) as i:
        place = ((margins[i].to(F64) - lowest) * per_margin).at_least(0).at_most(last).to(I64)
        point, beyond = points + (place >> _PLACE_BITS), place & (1 << _PLACE_BITS) - 1
        score = point[0] + ((point[1] - point[0]) * beyond >> _PLACE_BITS)
        millionths[i] = (score + (1 << _SCORE_BITS - 1) >> _SCORE_BITS).to(I32)
