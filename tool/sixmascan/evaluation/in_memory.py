"""Setting a model's scores against labels. Needs no learner."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.scorer import Scorer
from sixmascan.engine.sites import Search
from sixmascan.evaluation.metrics import BALANCED_CUT, TOP_SHARES, Ranking, paper_metrics
from sixmascan.formats.readers.measured import METHYLATED, UNCERTAIN
from sixmascan.labels.genomes import BLOCK, Genome
from sixmascan.labels.windows import Labelled
from sixmascan.model.base import Model
from sixmascan.scanning.windows import score_windows
from sixmascan.scanning.workers import Workers
from sixmascan.terms import FLANK, SCALE

SCHEMA_VERSION = 1


@dataclass(frozen=True, eq=False)
class Evaluation:
    on: str  # the labels, in words
    ranking: Ranking
    # For a genome, whose sites are at their true prevalence: the model's default cut.
    default_cut: int | None = None

    def as_json(self) -> dict[str, Any]:
        ranking = self.ranking
        figures = {
            "on": self.on,
            "positives": ranking.positives,
            "negatives": ranking.negatives,
            "cut": BALANCED_CUT / SCALE,
            **paper_metrics(ranking),
        }
        if self.default_cut is None:
            return figures
        called = ranking.at_cut(self.default_cut)
        return {
            **figures,
            "prevalence": ranking.positives / (ranking.positives + ranking.negatives),
            "average_precision": ranking.average_precision(),
            "top": [ranking.at_top(share) for share in TOP_SHARES],
            "default_cut": {
                "cut": self.default_cut / SCALE,
                "calls": called["calls"],
                "recall": called["sn"],
                "precision": called["precision"],
            },
        }


def evaluate(model: Model, labels: Labelled | Genome, threads: int = 1) -> Evaluation:
    """Windows with an unknown base are left out, as a scan leaves them out."""
    if isinstance(labels, Genome):
        return Evaluation(labels.source, rank_genomes(model, [labels], threads), model.cut)
    labels = labels.scorable()
    labels.require_both_labels()
    scores = score_windows(labels.windows, model, threads)
    return Evaluation(labels.source, Ranking.of(labels.labels, scores))


def rank_genomes(model: Model, genomes: Iterable[Genome], threads: int = 1) -> Ranking:
    """Score each adenine whose state is known."""
    scorer = Scorer(model)

    def score(block: tuple[Genome, int]) -> NDArray[np.int32]:
        genome, start = block
        states = genome.state[start : start + BLOCK]
        known = np.flatnonzero(states != UNCERTAIN)
        first = max(start - FLANK, 0)
        centres = known + (start - first)
        bases = genome.bases[first : start + BLOCK + FLANK]
        scores = scorer.score(Search(bases, np.column_stack([centres, centres + 1]))).millionths
        return scores + (SCALE + 1) * (states[known] != METHYLATED)

    blocks = ((x, start) for x in genomes for start in range(0, len(x.state), BLOCK))
    counts = np.zeros(2 * (SCALE + 1), np.int64)
    with Workers(threads) as workers:
        for cells in workers.map(score, blocks):
            counts += np.bincount(cells, minlength=len(counts))
    return Ranking.of_counts(*counts.reshape(2, -1))
