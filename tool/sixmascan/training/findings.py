"""What the pages of `train` and `evaluate` show."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sixmascan.evaluation.evaluate import Evaluation
from sixmascan.evaluation.metrics import BALANCED_CUT
from sixmascan.evaluation.wording import accuracy_tables, model_facts
from sixmascan.findings import Assessment, ModelFindings, Shap
from sixmascan.labels.genomes import Genome
from sixmascan.labels.windows import Labelled
from sixmascan.model.base import Model
from sixmascan.model.encodings import Windows, columns_of, encode
from sixmascan.terms import WIDTH

if TYPE_CHECKING:
    from sixmascan.training.stacking import Fitted
    from sixmascan.training.train import Trained

_LOGO_NEGATIVES = 200_000
_SHAP_WINDOWS = 500  # of each label


def evaluation_findings(
    model: Model, labels: Labelled | Genome, evaluation: Evaluation
) -> ModelFindings:
    if isinstance(labels, Genome):
        others = labels.sample_negatives(_LOGO_NEGATIVES, np.random.default_rng(0))
        positives, negatives = labels.windows(labels.sites()), labels.windows(others)
    else:
        positives, negatives = labels.windows[labels.labels], labels.windows[~labels.labels]
    return ModelFindings(
        title=f"Evaluation of {model.name}",
        facts=[("Labels", labels.describe())],
        assessments=[_assessment(evaluation)],
        positives=positives,
        negatives=negatives,
    )


def training_findings(trained: Trained, name: str) -> ModelFindings:
    rng = np.random.default_rng(0)
    positives, negatives = (trained.examples.unbiased(label, rng) for label in (True, False))
    explained = np.concatenate([positives[:_SHAP_WINDOWS], negatives[:_SHAP_WINDOWS]])
    facts = model_facts(trained.model)
    del facts["Model"]
    return ModelFindings(
        title=f"Training of {name}",
        facts=[(heading, line) for heading, lines in facts.items() for line in lines],
        assessments=[_assessment(trained.evaluation)] if trained.evaluation else [],
        positives=positives,
        negatives=negatives,
        shap=Shap(explained, shap_by_position(trained.fitted, explained), "the XGBoost learner"),
    )


def shap_by_position(fitted: Fitted, windows: Windows) -> NDArray[np.float64]:
    """XGBoost's SHAP values in log odds, as [window, position], averaged over its fold models.

    Every recipe has this learner. A column that spans several positions is shared among them.
    """
    from xgboost import DMatrix

    features = DMatrix(encode(windows, fitted.encoding), nthread=1)
    boosters: list[Any] = [estimator.get_booster() for estimator in fitted.folds["xgboost"]]
    values = np.mean([x.predict(features, pred_contribs=True) for x in boosters], axis=0)
    columns = columns_of(fitted.encoding)
    shares = np.zeros((len(columns), WIDTH))
    for row, column in zip(shares, columns, strict=True):
        row[list(column.positions)] = 1 / len(column.positions)
    return values[:, :-1] @ shares  # the last column is the bias


def _assessment(evaluation: Evaluation) -> Assessment:
    tables = accuracy_tables(evaluation.as_json())
    ranking, cut = evaluation.ranking, evaluation.default_cut
    return Assessment(
        f"On {evaluation.on}",
        {
            _capital(title): {_capital(k): x for k, x in row.items()}
            for title, row in tables.items()
        },
        ranking.cuts,
        ranking.true,
        ranking.false,
        cut=BALANCED_CUT if cut is None else cut,
    )


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
