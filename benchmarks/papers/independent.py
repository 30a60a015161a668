"""Finished models on the papers' independent test sets."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from benchmarks.papers import fits
from benchmarks.papers.encodings import encode
from benchmarks.papers.study import Study
from benchmarks.papers.tables import Table, cells, sampled
from sixmascan import score_windows
from sixmascan.evaluation.metrics import balanced_metrics
from sixmascan.labels.windows import Labelled, keys
from sixmascan.model.store import VARIANT_ENCODINGS, VARIANT_LEARNERS
from sixmascan.training.learners import FIRST_LAYER, SECOND_LAYERS
from sixmascan.training.settings import DEFAULT_ENCODINGS

SPECIES = {"Rosaceae": "rosaceae.test", "Rice": "rice", "Arabidopsis": "arabidopsis"}
SNN6MA = {"A. thaliana": "snn6ma_athaliana", "D. melanogaster": "snn6ma_dmelanogaster"}
COLUMNS = ("ACC", "MCC", "SN", "SP", "AUC")

PUBLISHED_BUNDLED = {
    ("stackingcv", "Rosaceae"): "ACC 0.960, MCC 0.920, SN 0.959, SP 0.961",
    ("stackingcv", "Rice"): "ACC 0.845",
    ("stackingcv", "Arabidopsis"): "ACC under 0.8",
    ("i6ma-vote", "Rosaceae"): "ACC 0.955, MCC 0.909, SN 0.955, SP 0.954",
    ("i6ma-vote", "Rice"): "ACC 0.882, MCC 0.774, SN 0.961",
    ("i6ma-vote", "Arabidopsis"): "",
}
PUBLISHED_ACROSS = {
    ("Rice", "Rosaceae"): "0.943",
    ("Rice", "Arabidopsis"): "under 0.8",
    ("Arabidopsis", "Rosaceae"): "second to 0.943",
}


def _test_set(study: Study, name: str) -> Labelled:
    return study.read(name).scorable()


def bundled(study: Study) -> Iterator[Table]:
    rows = []
    for (model, species), published in PUBLISHED_BUNDLED.items():
        test = _test_set(study, SPECIES[species])
        metrics = balanced_metrics(test.labels, score_windows(test.windows, model))
        rows.append((f"`{model}`", species, f"{len(test):,}", *cells(metrics, COLUMNS), published))
    header = ("Model", "Test set", "Windows", *COLUMNS, "Published")
    yield Table("The bundled models, trained on Rosaceae.", header, rows)


def variants(study: Study) -> Iterator[Table]:
    test = _test_set(study, SPECIES["Rosaceae"])

    def cell(encoding: str, learner: str) -> str:
        scores = score_windows(test.windows, f"stackingcv-{encoding}-{learner}")
        return ", ".join(cells(balanced_metrics(test.labels, scores), ("ACC", "AUC")))

    yield Table(
        "The twelve bundled variants on the Rosaceae test set: ACC, AUC.",
        ("Encodings", *VARIANT_LEARNERS),
        [(x, *(cell(x, learner) for learner in VARIANT_LEARNERS)) for x in VARIANT_ENCODINGS],
    )


def _stack_scores(
    study: Study, train: Labelled, tests: list[Labelled]
) -> list[NDArray[np.float64]]:
    """Fit 6mA-StackingCV once, and score each test set."""
    scores = study.run(
        fits.stack_scores,
        {name: make(study.seed) for name, make in FIRST_LAYER.items()},
        SECOND_LAYERS["svm"](study.seed),
        DEFAULT_ENCODINGS,
        encode(train.windows, DEFAULT_ENCODINGS),
        train.labels,
        np.concatenate([test.windows for test in tests]),
        study.seed,
    )
    return np.split(scores, np.cumsum([len(test) for test in tests])[:-1])


def across_species(study: Study) -> Iterator[Table]:
    """Training on Rosaceae gives the bundled model, so only the other two are fitted."""
    rows = []
    for trained in ("Rice", "Arabidopsis"):
        train = study.read_sample(SPECIES[trained], study.species_windows)
        size = sampled(len(train), len(study.read(SPECIES[trained])))
        tests = {x: _test_set(study, name) for x, name in SPECIES.items() if x != trained}
        scored = _stack_scores(study, train, list(tests.values()))
        for (tested, test), scores in zip(tests.items(), scored, strict=True):
            figures = cells(balanced_metrics(test.labels, scores), COLUMNS)
            published = PUBLISHED_ACROSS.get((trained, tested), "")
            rows.append((f"{trained}, {size}", tested, *figures, published))
    header = ("Trained on", "Test set", *COLUMNS, "Published ACC")
    yield Table("6mA-StackingCV across species.", header, rows)


def snn6ma(study: Study) -> Iterator[Table]:
    rows = []
    for species, name in SNN6MA.items():
        train, test = study.read(f"{name}.train"), _test_set(study, f"{name}.test")
        (scores,) = _stack_scores(study, train, [test])
        unseen = ~np.isin(keys(test.windows), keys(train.windows))
        figures = cells(balanced_metrics(test.labels, scores), COLUMNS)
        (fair,) = cells(balanced_metrics(test.labels[unseen], scores[unseen]), ("ACC",))
        rows.append((species, f"{len(train):,}, {len(test):,}", *figures, fair, "over 0.91"))
    header = ("Species", "Train, test", *COLUMNS, "ACC on unseen windows", "Published ACC")
    yield Table("6mA-StackingCV on the SNN6mA splits.", header, rows)
