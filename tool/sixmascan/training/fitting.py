"""From the gathered windows to a checked model, by any recipe."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.scorer import first_layer, margins
from sixmascan.errors import ModelError
from sixmascan.evaluation.figures import Evaluation, Figures
from sixmascan.evaluation.metrics import Ranking
from sixmascan.labels.examples import Examples
from sixmascan.labels.training_data import TrainingData
from sixmascan.labels.windows import all_known
from sixmascan.model.base import Model
from sixmascan.model.sketch import Sketch
from sixmascan.packed import Letters, pack, unpack
from sixmascan.training.calibration import calibrated
from sixmascan.training.fitted_cascade import FittedCascade
from sixmascan.training.ranked import fit_ranked
from sixmascan.training.settings import DEFAULT_ENCODINGS, Settings

if TYPE_CHECKING:
    from sixmascan.training.stacking import Fitted

_CHECKED_WINDOWS = 1000


@dataclass(frozen=True, eq=False)
class Trained:
    model: Model
    fitted: FittedCascade | Fitted  # the libraries' own objects
    data: TrainingData
    evaluation: Evaluation | None  # on windows that were not fitted on

    @property
    def figures(self) -> Figures | None:
        """The accuracy that `train` prints, in the form that `evaluate` gives."""
        return self.evaluation.as_json() if self.evaluation else None


def fit(data: TrainingData, settings: Settings, threads: int) -> Trained:
    fitted: FittedCascade | Fitted
    out_of_fold, libraries = None, ["sixmascan", "numpy", "lightgbm"]
    if settings.recipe == "ranked":
        fitted = fit_ranked(data, settings, threads)
    else:
        fitted, out_of_fold = _fit_as_published(data, settings, threads)
        libraries += ["sklearn", "xgboost"]
    model, evaluation = calibrated(checked_model(fitted, data.labelled.windows), data, settings)
    if evaluation is None and out_of_fold:
        evaluation = Evaluation("the training windows, out of fold", out_of_fold, model.cut)

    defaults = asdict(Settings())
    about = {
        "recipe": settings.recipe,
        "seed": settings.seed,
        **{key: value for key, value in asdict(settings).items() if value != defaults[key]},
        "data": data.notes,
        "libraries": {name: import_module(name).__version__ for name in libraries},
        **model.about,
        "accuracy": [evaluation.as_json()] if evaluation else [],
    }
    model = replace(model, about=about, training_sites=_sketch(data))
    return Trained(model, fitted, data, evaluation)


def checked_model(fitted: FittedCascade | Fitted, windows: Letters) -> Model:
    """The fitted learners as a model, once the engine has agreed with them on some windows."""
    sample = windows[:: max(len(windows) // _CHECKED_WINDOWS, 1)]
    sample = sample[all_known(sample)]
    model: Model
    gaps: NDArray[np.floating]
    if isinstance(fitted, FittedCascade):
        model = cascade = fitted.to_model()
        gaps = margins(cascade, pack(sample)) - fitted.margins(pack(sample))
    else:
        model = stack = fitted.to_model()
        gaps = first_layer(stack, sample) - fitted.outputs(sample)
    # A vote on a margin of almost 0 may go either way.
    if np.count_nonzero(np.abs(gaps) > 1e-4) > 0.01 * len(sample):
        raise ModelError(
            "the converted model does not score as the fitted one does, so a library must have "
            "changed how it stores models; please report this, with `pip list`"
        )
    return model


def _sketch(data: TrainingData) -> Sketch:
    sites = np.concatenate([data.labelled.windows[data.labelled.labels], *data.related])
    return Sketch.of(pack(sites[all_known(sites)]))


def _fit_as_published(
    data: TrainingData, settings: Settings, threads: int
) -> tuple[Fitted, Ranking | None]:
    """With how the given windows rank out of fold, if the recipe has folds."""
    # These load scikit-learn and XGBoost, which the ranked recipe does without.
    from sixmascan.training import published

    negatives = [Examples.of(unpack(x.windows), False, x.tags, True) for x in data.genome_negatives]
    rows, seed = Examples.joined([data.labelled, *negatives]), settings.seed
    if settings.recipe == "i6ma-vote":
        return published.i6ma_vote(rows.windows, rows.labels, seed, threads), None
    encoding, second_layer = settings.encodings or DEFAULT_ENCODINGS, settings.second_layer or "svm"
    first = published.stackingcv_first_layer(
        rows.windows, rows.labels, rows.fold, encoding, seed, threads
    )
    fitted = published.stackingcv(first, rows.labels, encoding, second_layer, seed)
    ranking = Ranking.of(rows.labels, fitted.combine(first.out_of_fold), ~rows.from_genome)
    return fitted, ranking if ranking.positives and ranking.negatives else None
