"""What `evaluate` gathers from labelled adenines, in memory that does not grow with the genome."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.counting import Centres
from sixmascan.engine.scorer import scorer_for
from sixmascan.evaluation.by_gene import ByGene, GeneComparison
from sixmascan.evaluation.figures import Evaluation, Negatives, unseen_figures
from sixmascan.evaluation.metrics import BALANCED_CUT, Ranking
from sixmascan.genes.annotation import Annotation
from sixmascan.model.base import Model
from sixmascan.packed import Packed, unpack
from sixmascan.report.logos import count_bases
from sixmascan.results import Pieces, Sequences, Sites
from sixmascan.terms import BASES, SCALE, WIDTH

_LOGO_WINDOWS = 200_000  # of each label, at least


@dataclass(frozen=True, eq=False)
class Judged:
    """A batch of adenines that have a label, with every model's scores."""

    windows: Packed
    is_site: NDArray[np.bool_]
    millionths: list[NDArray[np.int32]]  # for each model
    places: Sites | None = None  # if they come from a genome

    @classmethod
    def by(
        cls,
        models: Sequence[Model],
        windows: Packed,
        is_site: NDArray[np.bool_],
        places: Sites | None = None,
    ) -> "Judged":
        scores = [scorer_for(model).score_packed(windows).millionths for model in models]
        return cls(windows, is_site, scores, places)


class _Scores(NamedTuple):
    sites: NDArray[np.int32]
    seen_sites: NDArray[np.int32]
    negatives: NDArray[np.int32]


class ScoreCounts:
    """How often one model gave each score, to the sites and to the negatives."""

    def __init__(self, model: Model, number: int) -> None:
        self._model, self._number = model, number
        kinds = np.uint32, np.uint32, np.int64
        self._counts: list[NDArray[Any]] = [np.zeros(SCALE + 1, kind) for kind in kinds]

    def prepare(self, batch: Judged) -> _Scores:
        scores, sites = batch.millionths[self._number], np.flatnonzero(batch.is_site)
        sketch, seen = self._model.training_sites, sites[:0]
        if sketch is not None and len(sites):
            seen = sites[sketch.holds(batch.windows.take(sites, axis=1))]
        return _Scores(scores[sites], scores[seen], scores[~batch.is_site])

    def add(self, part: _Scores) -> None:
        for counts, scores in zip(self._counts, part, strict=True):
            np.add.at(counts, scores, counts.dtype.type(1))

    def finish(self, on: str, negatives_from: Negatives) -> Evaluation:
        """Call it once: it gives up the counts, to make room for the next model's work."""
        (sites, seen, negatives), self._counts = self._counts, []
        cut, share, unseen = self._model.cut, None, None

        def ranking(positives: NDArray[Any]) -> Ranking:
            return Ranking.of_counts(positives, negatives).condensed(BALANCED_CUT, cut)

        if self._model.training_sites is not None:
            share = int(seen.sum()) / int(sites.sum())
            if 0 < share < 1:
                unseen = unseen_figures(ranking(sites - seen), cut)
        return Evaluation(on, ranking(sites), cut, negatives_from, seen=share, unseen=unseen)


class BaseCounts:
    """For the logo: the bases at each position of the sites' windows, and of the negatives'.

    It is told about how many of each to expect, and samples a genome's evenly by their position.
    """

    def __init__(self, sites: int, negatives: int) -> None:
        self._strides = [max(count // _LOGO_WINDOWS, 1) for count in (sites, negatives)]
        self.counts = np.zeros((2, WIDTH, len(BASES)), np.int64)

    def prepare(self, batch: Judged) -> NDArray[np.int64]:
        places = np.arange(len(batch.is_site)) if batch.places is None else batch.places.start
        counts = []
        for rows, stride in zip((batch.is_site, ~batch.is_site), self._strides, strict=True):
            sample = np.flatnonzero(rows & (places % stride == 0))
            counts.append(count_bases(unpack(batch.windows.take(sample, axis=1))))
        return np.stack(counts)

    def add(self, part: NDArray[np.int64]) -> None:
        self.counts += part


class ComparisonByGene:
    """Where among the genes the measured sites lie, and where one model's calls at a cut do."""

    def __init__(self, annotation: Annotation, sequences: Sequences, cut: int, number: int) -> None:
        self._comparison, self._sequences = GeneComparison(annotation), sequences
        self._cut, self._number = cut, number

    def prepare(self, batch: Judged) -> tuple[Pieces, Centres, Centres, Centres]:
        assert batch.places is not None
        known, is_call = batch.places.centres, batch.millionths[self._number] >= self._cut
        return batch.places.pieces, known, known[batch.is_site], known[is_call]

    def add(self, part: tuple[Pieces, Centres, Centres, Centres]) -> None:
        self._comparison.add(*part)

    def finish(self) -> ByGene:
        return self._comparison.finish(self._sequences)
