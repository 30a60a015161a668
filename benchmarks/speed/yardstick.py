"""The yardstick: the fastest general library, running a model of 6mA-StackingCV's size."""

import statistics
import timeit

from xgboost import XGBClassifier

from benchmarks.speed.inputs import Inputs
from sixmascan.labels.sets import WindowPair
from sixmascan.labels.windows import read_labelled
from sixmascan.model.encodings import encode

FOLD_MODELS = 15
ENCODING = "onehot+eiip"
WINDOWS = 200_000


def windows_per_second(inputs: Inputs) -> float:
    """XGBoost's `inplace_predict` on one thread, with 100 default trees, its time taken 15 times.

    The windows are encoded beforehand, so it is charged for nothing but its trees.
    """
    labelled = read_labelled(WindowPair(*inputs.rosaceae("train")))
    fitted = XGBClassifier(n_jobs=1).fit(encode(labelled.windows, ENCODING), labelled.labels)
    booster, features = fitted.get_booster(), encode(inputs.windows(WINDOWS), ENCODING)
    times = timeit.repeat(lambda: booster.inplace_predict(features), number=1, repeat=5)
    return len(features) / (FOLD_MODELS * statistics.median(times))
