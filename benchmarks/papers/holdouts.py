"""How 6mA-StackingCV chose its encodings and learners: 8:2 hold-outs of the Rosaceae set."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.papers import fits, search
from benchmarks.papers.encodings import encode
from benchmarks.papers.fits import Labels
from benchmarks.papers.search import Choice
from benchmarks.papers.study import ROSACEAE, Study
from benchmarks.papers.tables import Metrics, Table, mean, sampled, with_interval
from sixmascan.evaluation.metrics import balanced_metrics
from sixmascan.labels.examples import stratified_folds
from sixmascan.training.learners import FIRST_LAYER, SECOND_LAYERS, Make, xgboost
from sixmascan.training.settings import DEFAULT_ENCODINGS
from sixmascan.training.stacking import Outputs

HOLDOUTS = 5
ENCODINGS = ("onehot", "eiip", "ncp", "enac", "kmer", "nac", "anf")
# The paper leaves the encodings that do badly alone out of its search.
LAG = 0.05
LEARNERS: dict[str, Make] = {
    **FIRST_LAYER,
    "random-forest": lambda seed: RandomForestClassifier(random_state=seed),
    "logistic": SECOND_LAYERS["logistic"],
    "decision-tree": lambda seed: DecisionTreeClassifier(random_state=seed),
}
# A call needs only the sign of the SVM's margin, which saves Platt scaling's five further fits.
SECOND: dict[str, Make] = {"svm": lambda seed: SVC(), **LEARNERS}

PUBLISHED_ALONE = dict.fromkeys(ENCODINGS[:4], "over 0.93") | dict.fromkeys(
    ENCODINGS[4:], "under 0.81"
)
PUBLISHED_COMBINED = {
    "onehot+eiip": "0.9469",
    "onehot+ncp": "0.9468",
    "onehot+enac": "0.9459",
    "onehot+eiip+ncp": "0.9458",
    "onehot+eiip+enac": "0.9462",
}
PUBLISHED_SECOND = {"svm": "0.9488", "lightgbm": "0.9490"}
COLUMNS = ("ACC", "MCC", "SN", "SP")


def held_rows(study: Study) -> list[Labels]:
    """For each hold-out, a fifth of each label's windows, drawn afresh."""
    labels = study.read(ROSACEAE).labels
    return [stratified_folds(labels, study.seed + i) == 0 for i in range(HOLDOUTS)]


def _cells(repeats: list[Metrics]) -> list[str]:
    others = (f"{mean(repeats, column.lower()):.3f}" for column in COLUMNS[1:])
    return [with_interval([metrics["acc"] for metrics in repeats]), *others]


def _recorded(
    measure: Callable[[Choice], list[Metrics]],
) -> tuple[search.Merit, dict[Choice, list[Metrics]]]:
    """Mean accuracy as a search's merit, and a record of every choice that it is asked about."""
    tried: dict[Choice, list[Metrics]] = {}

    def merit(choice: Choice) -> float:
        if choice not in tried:
            tried[choice] = measure(choice)
        return mean(tried[choice], "acc")

    return merit, tried


def encodings(study: Study) -> Iterator[Table]:
    data = study.read(ROSACEAE)

    def measure(choice: Choice) -> list[Metrics]:
        features, labels = encode(data.windows, "+".join(choice)), data.labels
        repeats = []
        for held in held_rows(study):
            given = features[~held], labels[~held], features[held]
            calls = study.run(fits.calls, xgboost(study.seed), *given)
            repeats.append(balanced_metrics(labels[held], calls))
        return repeats

    merit, tried = _recorded(measure)
    best = max(merit((name,)) for name in ENCODINGS)
    found = search.forward(tuple(x for x in ENCODINGS if merit((x,)) > best - LAG), merit)
    for encoding in PUBLISHED_COMBINED:
        merit(tuple(encoding.split("+")))

    published = PUBLISHED_ALONE | PUBLISHED_COMBINED
    named = {"+".join(choice): tried[choice] for choice in sorted(tried, key=len)}
    yield Table(
        f"XGBoost on each encoding, {HOLDOUTS} hold-outs. "
        f"The forward search ends at {'+'.join(found)}.",
        ("Encoding", *COLUMNS, "Published ACC"),
        [(name, *_cells(repeats), published.get(name, "")) for name, repeats in named.items()],
    )


def learners(study: Study) -> Iterator[Table]:
    data, holdouts = study.read(ROSACEAE), held_rows(study)
    features, labels = encode(data.windows, DEFAULT_ENCODINGS), data.labels

    @cache
    def outputs(number: int, name: str) -> Outputs:
        held = holdouts[number]
        given = features[~held], labels[~held], features[held]
        return study.run(fits.fold_outputs, LEARNERS[name](study.seed), *given, study.seed)

    def measure(first: Choice, second: str = "svm", most: int = 0) -> list[Metrics]:
        repeats = []
        for number, held in enumerate(holdouts):
            columns = np.column_stack([outputs(number, name) for name in first])
            train, test = np.split(columns, [np.count_nonzero(~held)])
            rows = study.sample(len(train), most)
            given = train[rows], labels[~held][rows], test
            calls = study.run(fits.calls, SECOND[second](study.seed), *given)
            repeats.append(balanced_metrics(labels[held], calls))
        return repeats

    papers_choice = tuple(FIRST_LAYER)
    yield Table(
        f"Second layers over {', '.join(papers_choice)}, {HOLDOUTS} hold-outs.",
        ("Second layer", *COLUMNS, "Published ACC"),
        [(x, *_cells(measure(papers_choice, x)), PUBLISHED_SECOND.get(x, "")) for x in SECOND],
    )

    merit, tried = _recorded(partial(measure, most=study.svm_windows))
    found = search.backward(tuple(LEARNERS), merit)
    merit(papers_choice)
    count = np.count_nonzero(~holdouts[0])
    yield Table(
        f"First layers, {HOLDOUTS} hold-outs. The SVM is fitted on "
        f"{sampled(len(study.sample(count, study.svm_windows)), count)} windows. "
        f"The backward search ends at {', '.join(found)}.",
        ("First layer", *COLUMNS),
        [(", ".join(choice), *_cells(repeats)) for choice, repeats in tried.items()],
    )
