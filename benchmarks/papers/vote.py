"""How i6mA-vote chose its encoding: five-fold cross-validation of the Rosaceae set."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.papers import fits
from benchmarks.papers.encodings import COMPARISONS, encode
from benchmarks.papers.study import ROSACEAE, Study
from benchmarks.papers.tables import Table, cells, sampled
from sixmascan.evaluation.metrics import balanced_metrics
from sixmascan.labels.examples import FOLDS, stratified_folds
from sixmascan.labels.windows import Labelled
from sixmascan.training.learners import VOTERS
from sixmascan.training.published import VOTE_ENCODING

ENCODINGS = ("amnf", "adnf", "dpcp", "tpcp", "onehot", "dinucleotide")
FUSION = "onehot+dinucleotide"
PUBLISHED = dict.fromkeys(ENCODINGS[:4], "under 0.80") | dict.fromkeys(ENCODINGS[4:], "over 0.93")


def _cross_validated(study: Study, data: Labelled, encoding: str) -> dict[str, NDArray[np.float64]]:
    """Each voter's out-of-fold calls, and the share of voters that call each window."""
    features, fold = encode(data.windows, encoding), stratified_folds(data.labels, study.seed)
    calls = {name: np.empty(len(data)) for name in VOTERS}
    for held in (fold == number for number in range(FOLDS)):
        given = features[~held], data.labels[~held], features[held]
        for name, make in VOTERS.items():
            voter = make(study.seed)
            if encoding in COMPARISONS:
                # The voters' penalties suit columns of 0 and 1, and would crush small frequencies.
                voter = make_pipeline(StandardScaler(), voter)
            calls[name][held] = study.run(fits.calls, voter, *given)
    return {**calls, "vote": np.mean(list(calls.values()), axis=0)}


def voters(study: Study) -> Iterator[Table]:
    data = study.read_sample(ROSACEAE, study.vote_windows)
    metrics = {
        encoding: {
            name: balanced_metrics(data.labels, calls)
            for name, calls in _cross_validated(study, data, encoding).items()
        }
        for encoding in (*ENCODINGS, FUSION)
    }
    on = f"{FOLDS}-fold cross-validation of {sampled(len(data), len(study.read(ROSACEAE)))} windows"
    yield Table(
        f"i6mA-vote's learners on each encoding: ACC in {on}.",
        ("Encoding", *VOTERS, "vote", "Published, each learner"),
        [
            (encoding, *(f"{x['acc']:.4f}" for x in row.values()), PUBLISHED.get(encoding, ""))
            for encoding, row in metrics.items()
        ],
    )
    columns = ("MCC", "SN", "SP")
    yield Table(
        f"The same on {VOTE_ENCODING}, by the other metrics.",
        ("Learner", *columns),
        [(name, *cells(x, columns)) for name, x in metrics[VOTE_ENCODING].items()],
    )
