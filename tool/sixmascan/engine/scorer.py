"""The engine as the rest of the package sees it: a model and sites in, scores out."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.candidates import PACKED_STRIDE, Candidates
from sixmascan.engine.cascades import CascadeScorer
from sixmascan.engine.sites import Search, windows_at
from sixmascan.engine.stacks import StackScorer, learner_stage
from sixmascan.jit.compiler import current_cpu
from sixmascan.jit.cpu import Cpu
from sixmascan.model.base import Model
from sixmascan.model.cascade import Cascade
from sixmascan.model.stack import Stack
from sixmascan.packed import Letters, Packed, pack

_BLOCK = 1 << 17  # packed windows that are scored together


class Scored(NamedTuple):
    centres: NDArray[np.int32]
    windows: Packed
    millionths: NDArray[np.int32]


class Scorer:
    """A model, ready to run from any thread. It gives the sites that score `cut` or more."""

    def __init__(self, model: Model) -> None:
        assert isinstance(model, Cascade | Stack)
        self._scorer = CascadeScorer(model) if isinstance(model, Cascade) else StackScorer(model)

    def score(self, search: Search, cut: int = 0) -> Scored:
        centres, millionths = _reaching(cut, *self._scorer.score_search(search, cut))
        return Scored(centres, windows_at(search.bits, centres), millionths)

    def score_packed(self, windows: Packed, cut: int = 0) -> Scored:
        """In the result, `centres` has each window's column among those given."""
        column_parts, score_parts = [], []
        for first, sites in _blocks(windows):
            centres, millionths = _reaching(cut, *self._scorer.score(sites, cut))
            column_parts.append(first + centres // PACKED_STRIDE)
            score_parts.append(millionths)
        columns = np.concatenate(column_parts)
        return Scored(columns, windows.take(columns, axis=1), np.concatenate(score_parts))


def scorer_for(model: Model) -> Scorer:
    """A scorer that is kept for the next call with the same model."""
    return _kept_scorer(model, current_cpu())


@lru_cache(8)
def _kept_scorer(model: Model, _: Cpu) -> Scorer:
    return Scorer(model)


def margins(model: Cascade, windows: Packed) -> NDArray[np.float32]:
    """Each window's final margin, before the scale turns it into a score."""
    scorer, parts = CascadeScorer(model), []
    for _, sites in _blocks(windows):
        parts.append(scorer.finish(sites, -math.inf).totals.copy())
    return np.concatenate(parts)


def first_layer(model: Stack, windows: Letters) -> NDArray[np.float32]:
    """Each learner's output, as [window, learner], for checked windows of upper-case letters."""
    outputs = np.empty((len(model.learners), len(windows)), np.float32)
    stages = [learner_stage(model, learner) for learner in model.learners]
    for first, sites in _blocks(pack(windows)):
        for stage, output in zip(stages, outputs, strict=True):
            stage.run(sites, math.inf)
            output[first : first + _BLOCK] = sites.totals
    return outputs.T


def _blocks(windows: Packed) -> Iterator[tuple[int, Candidates]]:
    for first in range(0, max(windows.shape[1], 1), _BLOCK):
        yield first, Candidates.from_packed(windows[:, first : first + _BLOCK])


def _reaching(
    cut: int, centres: NDArray[np.int32], millionths: NDArray[np.int32]
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The centres and scores that reach the cut, as arrays that the caller may keep."""
    if not cut:
        return centres.copy(), millionths
    kept = (millionths >= cut).nonzero()[0]
    return centres[kept], millionths[kept]
