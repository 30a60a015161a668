"""Finding out what a fitted model's scores mean, on windows that it was not fitted on."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.scorer import margins, scorer_for
from sixmascan.evaluation.figures import Evaluation, Negatives
from sixmascan.evaluation.metrics import Ranking
from sixmascan.labels.training_data import BackgroundWindows, HeldOutWindows, TrainingData
from sixmascan.model.base import Model
from sixmascan.model.cascade import Cascade
from sixmascan.model.rates import Background, HeldOut
from sixmascan.packed import Packed
from sixmascan.progress import tell
from sixmascan.terms import SCALE
from sixmascan.training.scale import rarity_scale
from sixmascan.training.settings import DEFAULT_FPR, Settings

_SCORED_AT_ONCE = 1 << 18
# Scores are kept at ranks that grow by these factors, so that a file holds thousands, not millions.
_BACKGROUND_STEP, _HELD_OUT_STEP = 1.001, 1.005


def calibrated(
    model: Model, data: TrainingData, settings: Settings
) -> tuple[Model, Evaluation | None]:
    """The model with its scale, background, default cut and held-out scores; and its figures."""
    about: dict[str, Any] = {"cut": "for balanced classes"}
    if data.background and model.ranks:
        model = _with_background(model, data.background)
        assert model.background is not None
        fpr = max(settings.fpr or DEFAULT_FPR, model.background.finest_rate)
        if settings.fpr and fpr > settings.fpr:
            tell(f"the background cannot show a rate below {fpr:g}, so the default cut has that")
        model = replace(model, cut=model.background.cut(fpr))
        about = {"cut": f"a false-positive rate of {fpr:g}", "background": data.background.source}

    held, evaluation = data.held_out, None
    if held:
        parts = np.array_split(held.windows, len(held.labels) // _SCORED_AT_ONCE + 1, axis=1)
        ranking = Ranking.of(held.labels, _millionths(model, parts) / SCALE, held.stands_for)
        if held.in_genome and settings.fpr is None:
            model = replace(model, cut=ranking.best_f1_cut())
            about["cut"] = "the best F1 on held-out stretches"
        model = replace(model, held_out=_held_out(ranking, held, model.cut, settings.species))
        evaluation = _evaluation(ranking, held, model)
    return replace(model, about=about), evaluation


def _millionths(model: Model, parts: list[Packed]) -> NDArray[np.int32]:
    scorer = scorer_for(model)
    return np.concatenate([scorer.score_packed(part).millionths for part in parts])


def _with_background(model: Model, background: BackgroundWindows) -> Model:
    if isinstance(model, Cascade):
        found = np.concatenate([margins(model, x) for x in background.parts])
        model = replace(model, scale=rarity_scale(found))
    descending = np.sort(_millionths(model, background.parts))[::-1]
    # Each score rises to that of a slightly better rank, so no rate is understated.
    ranks = _growing_ranks(len(descending), _BACKGROUND_STEP)
    counts = np.diff(ranks, append=len(descending) + 1)
    return replace(model, background=Background.counted(descending[ranks - 1], counts))


def _growing_ranks(count: int, step: float) -> NDArray[np.int64]:
    """From 1 to at most `count`: every rank at first, and then each `step` times the last."""
    return np.unique(
        (step ** np.arange(np.log(count) / np.log(step) + 1)).astype(int).clip(1, count)
    )


def _held_out(ranking: Ranking, held: HeldOutWindows, cut: int, species: str | None) -> HeldOut:
    reached = [
        np.searchsorted(counts, _growing_ranks(int(counts[-1]), _HELD_OUT_STEP))
        for counts in (ranking.true, ranking.false)
        if counts[-1]
    ]
    at_the_cut = max(np.count_nonzero(ranking.cuts[1:] >= cut), 1)
    steps = np.unique(np.concatenate([*reached, [at_the_cut, len(ranking.cuts) - 1]]))
    sites, others = (np.diff(x[steps], prepend=0.0)[::-1] for x in (ranking.true, ranking.false))
    measured_on = species or "".join(filter(str.isprintable, held.on))
    scores = ranking.cuts[steps][::-1].astype(np.int32)
    return HeldOut(measured_on, scores, sites, others if held.in_genome else None)


def _evaluation(ranking: Ranking, held: HeldOutWindows, model: Model) -> Evaluation | None:
    if held.in_genome:
        estimated = bool((held.stands_for != 1).any())
        return Evaluation(held.on, ranking, model.cut, Negatives.GENOME, estimated)
    if ranking.negatives:
        return Evaluation(held.on, ranking, model.cut)
    if model.background is None:
        return None
    # Only positives were given, so they are set against the background.
    sites = np.bincount(ranking.cuts[1:], np.diff(ranking.true), SCALE + 1)
    others = np.bincount(model.background.scores, model.background.counts, SCALE + 1)
    return Evaluation(held.on, Ranking.of_counts(sites, others), model.cut, Negatives.BACKGROUND)
