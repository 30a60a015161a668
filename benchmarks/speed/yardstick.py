"""The yardstick: the fastest general library, running a model of 6mA-StackingCV's size."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from xgboost import XGBClassifier

import sixmascan
from benchmarks.speed.timing import Bench
from sixmascan.labels.windows import read_fasta_pair
from sixmascan.model.encodings import encode

FOLD_MODELS = 15
ENCODING = "onehot+eiip"


def rosaceae(data: Path, part: str) -> list[Path]:
    return [data / "published" / f"rosaceae.{part}.{label}.fa.gz" for label in ("pos", "neg")]


def real_windows(genome: Path, count: int) -> NDArray[np.uint8]:
    """The genome's first windows."""
    batches = []
    for sites in sixmascan.scan(genome, all_sites=True):
        batches.append(sites.window)
        if sum(map(len, batches)) >= count:
            break
    return np.concatenate(batches)[:count].view(np.uint8).reshape(-1, 41)


def windows_per_second(bench: Bench, data: Path, windows: NDArray[np.uint8]) -> float:
    """XGBoost's `inplace_predict` on one thread, with 100 default trees, its time taken 15 times.

    The windows are encoded beforehand, so it is charged for nothing but its trees.
    """
    labelled = read_fasta_pair(*rosaceae(data, "train"))
    fitted = XGBClassifier(n_jobs=1).fit(encode(labelled.windows, ENCODING), labelled.labels)
    booster, features = fitted.get_booster(), encode(windows, ENCODING)
    return len(windows) / (FOLD_MODELS * bench.call(lambda: booster.inplace_predict(features)))
