"""The page that `train` writes."""

import numpy as np
from numpy.typing import NDArray

from sixmascan.evaluation.description import model_facts
from sixmascan.evaluation.page import accuracy_page
from sixmascan.model.encodings import columns_of, encode
from sixmascan.packed import Letters, pack, unpack
from sixmascan.report.logos import Shap, count_bases
from sixmascan.terms import WIDTH
from sixmascan.training.fitted_cascade import FittedCascade
from sixmascan.training.fitting import Trained
from sixmascan.training.stacking import Fitted

_LOGO_WINDOWS = 200_000  # from each genome
_SHAP_WINDOWS = 300  # of each label


def training_page(trained: Trained) -> str:
    rng, labelled = np.random.default_rng(0), trained.data.labelled
    positives = labelled.windows[labelled.labels]
    drawn = [x.windows[:, :: x.size // _LOGO_WINDOWS + 1] for x in trained.data.genome_negatives]
    negatives = np.concatenate([labelled.windows[~labelled.labels], *map(unpack, drawn)])
    explained = np.concatenate([rng.permutation(x)[:_SHAP_WINDOWS] for x in (positives, negatives)])
    facts = model_facts(trained.model)
    del facts["Model"]
    return accuracy_page(
        f"Training of {trained.model.organisms or trained.model.name}",
        [(heading, line) for heading, lines in facts.items() for line in lines],
        {trained.model.name: trained.evaluation} if trained.evaluation else {},
        count_bases(positives),
        count_bases(negatives),
        explain(trained.fitted, explained),
    )


def explain(fitted: FittedCascade | Fitted, windows: Letters) -> Shap:
    if isinstance(fitted, FittedCascade):
        return Shap(windows, fitted.shap_values(pack(windows)), "the model's trees")
    return Shap(windows, _xgboost_values(fitted, windows), "the XGBoost learner")


def _xgboost_values(fitted: Fitted, windows: Letters) -> NDArray[np.float64]:
    """SHAP values in log odds, as [window, position], averaged over XGBoost's fold models.

    Both published recipes have this learner. A column that spans several positions is shared
    among them.
    """
    from xgboost import DMatrix

    features = DMatrix(encode(windows, fitted.encoding), nthread=1)
    boosters = [estimator.get_booster() for estimator in fitted.folds["xgboost"]]
    values = np.mean([x.predict(features, pred_contribs=True) for x in boosters], axis=0)
    columns = columns_of(fitted.encoding)
    shares = np.zeros((len(columns), WIDTH))
    for row, column in zip(shares, columns, strict=True):
        row[list(column.positions)] = 1 / len(column.positions)
    return values[:, :-1] @ shares  # the last column is the bias
