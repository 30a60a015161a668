"""The two published recipes."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sixmascan.model.encodings import Windows, encode
from sixmascan.training.jobs import one_thread, run_jobs
from sixmascan.training.learners import FIRST_LAYER, SECOND_LAYERS, VOTERS, Estimator
from sixmascan.training.stacking import (
    FirstLayer,
    FittedStack,
    FittedVote,
    fit_first_layer,
)

VOTE_ENCODING = "dinucleotide"


def stackingcv_first_layer(
    windows: Windows,
    labels: NDArray[np.bool_],
    fold: NDArray[np.int8],
    encoding: str,
    seed: int,
    threads: int,
) -> FirstLayer:
    learners = {name: make(seed) for name, make in FIRST_LAYER.items()}
    features = encode(windows, encoding)
    return fit_first_layer(learners, features, labels, fold, threads)


def stackingcv(
    first: FirstLayer, labels: NDArray[np.bool_], encoding: str, second_layer: str, seed: int
) -> FittedStack:
    """Put a second layer on a first one, which several may share."""
    with one_thread():
        second = SECOND_LAYERS[second_layer](seed).fit(first.out_of_fold, labels)
    return FittedStack(encoding, first, second)


def i6ma_vote(windows: Windows, labels: NDArray[np.bool_], seed: int, threads: int) -> FittedVote:
    features = encode(windows, VOTE_ENCODING)
    voters: Mapping[str, Estimator] = {name: make(seed) for name, make in VOTERS.items()}
    jobs = [partial(voter.fit, features, labels) for voter in voters.values()]
    fitted = run_jobs(jobs, threads, "fitting the voters")
    return FittedVote(VOTE_ENCODING, {name: (x,) for name, x in zip(voters, fitted, strict=True)})
