"""The learners of both papers, as unfitted estimators in scikit-learn's manner.

Each uses one thread, so that a fit does not depend on the thread count. Folds run side by side.
"""

from collections.abc import Callable
from typing import Any

from lightgbm import LGBMClassifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from xgboost import XGBClassifier

Estimator = Any
Make = Callable[..., Estimator]


def xgboost(seed: int, **settings: Any) -> Estimator:
    return XGBClassifier(random_state=seed, n_jobs=1, **settings)


def lightgbm(seed: int) -> Estimator:
    # Left to itself, LightGBM picks a layout by timing both, and they round differently.
    fixed: dict[str, Any] = {"deterministic": True, "force_row_wise": True}
    return LGBMClassifier(random_state=seed, n_jobs=1, verbose=-1, **fixed)


# Each takes the seed. 6mA-StackingCV, at the libraries' defaults.
FIRST_LAYER: dict[str, Make] = {
    "xgboost": xgboost,
    "gradient-boosting": lambda seed: GradientBoostingClassifier(random_state=seed),
    "lightgbm": lightgbm,
}
SECOND_LAYERS: dict[str, Make] = {
    # SVC's own `probability` is deprecated, and strays from its Platt sigmoid.
    "svm": lambda seed: CalibratedClassifierCV(SVC(), ensemble=False),
    "lightgbm": lightgbm,
    "logistic": lambda seed: LogisticRegression(),
}

# i6mA-vote. Its settings are unpublished, so these are ours. The forest is bounded for size.
VOTERS: dict[str, Make] = {
    "random-forest": lambda seed: RandomForestClassifier(max_leaf_nodes=500, random_state=seed),
    "mlp": lambda seed: MLPClassifier(
        (64,), alpha=0.1, early_stopping=True, n_iter_no_change=4, random_state=seed
    ),
    "sgd": lambda seed: SGDClassifier(alpha=1e-3, random_state=seed),
    # One-hot columns are collinear, which a little shrinkage mends.
    "lda": lambda seed: LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.01),
    "xgboost": lambda seed: xgboost(seed, n_estimators=300, learning_rate=0.2),
}
