"""Evaluations as an HTML page, for `evaluate` and for `train`."""

from collections.abc import Mapping, Sequence

import numpy as np

from sixmascan.evaluation.figures import Evaluation, Figures, Negatives
from sixmascan.evaluation.metrics import BALANCED_CUT, Ranking
from sixmascan.evaluation.wording import printed, printed_interval, side_by_side
from sixmascan.report.logos import Shap
from sixmascan.report.model import Assessment, Counts, Curves, ModelPage

_POINTS = 2000  # along each axis of a curve, which is several to a pixel


def accuracy_page(
    title: str,
    facts: Sequence[tuple[str, str]],
    evaluations: Mapping[str, Evaluation],
    positives: Counts,
    negatives: Counts,
    shap: Shap | None = None,
    *,
    warnings: Sequence[str] = (),
    gene_section: str = "",
) -> str:
    """`evaluations` are by the model's name. The counts, from `count_bases`, are for the logo."""
    assessment = None
    if evaluations:
        first = next(iter(evaluations.values()))
        on_windows = first.negatives is Negatives.WINDOWS
        assessment = Assessment(
            first.on,
            _tables([x.as_json() for x in evaluations.values()]),
            [
                _curves(name, x.ranking, BALANCED_CUT if on_windows else x.cut)
                for name, x in evaluations.items()
            ],
            marked_cut="a cut of 0.5" if on_windows else "the model's default cut",
            has_precision=first.negatives is not Negatives.BACKGROUND,
        )
    page = ModelPage(title, facts, assessment, positives, negatives, shap, warnings, gene_section)
    return page.html()


def _tables(models: Sequence[Figures]) -> dict[str, dict[str, list[tuple[str, str]]]]:
    return {
        _capital(title): {
            _capital(name): [
                (printed(name, x.value), printed_interval(x)) if x else ("NA", "") for x in figures
            ]
            for name, figures in group.items()
        }
        for title, group in side_by_side(models).items()
    }


def _curves(name: str, ranking: Ranking, cut: int) -> Curves:
    # A genome gives up to a million points. Those that a plot can tell apart are enough.
    marked = ranking.step_of(cut)
    by_recall = np.searchsorted(ranking.true, np.linspace(0, ranking.positives, _POINTS))
    rates = [*np.linspace(0, 1, _POINTS), *np.geomspace(1 / ranking.negatives, 1, _POINTS)]
    by_rate = np.searchsorted(ranking.false, np.multiply(rates, ranking.negatives))
    ends = [marked, len(ranking.cuts) - 1]
    points = np.unique(np.concatenate([by_recall, by_recall - 1, by_rate, ends]).clip(0, ends[1]))
    place = int(np.searchsorted(points, marked))
    return Curves(name, ranking.true[points], ranking.false[points], place)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
