"""Test the default recipe once on each of the four balanced benchmarks."""

import csv
from pathlib import Path

import numpy as np
from scipy.stats import binomtest
from xopen import xopen

from benchmarks.models import bundle, commands
from sixmascan.evaluation.metrics import balanced_metrics
from sixmascan.labels.windows import Labelled, among, clean
from sixmascan.scanning.windows import score_windows
from sixmascan.training.stacking import Work
from sixmascan.training.train import train

THALIANA = "--windows published/snn6ma_athaliana.train.tsv.gz"
RICE_FOLDS = range(10)

# The training set, the test set, and the related species that helped on a quarter of the
# training set. Rice has published folds instead.
SPLITS = {
    "rosaceae": (bundle.ROSACEAE, bundle.ROSACEAE_TEST, [bundle.RICE]),
    "thaliana": (THALIANA, THALIANA.replace("train", "test"), [bundle.DROSOPHILA, bundle.ROSACEAE]),
    "drosophila": (bundle.DROSOPHILA, bundle.DROSOPHILA_TEST, [THALIANA]),
}


def as_published(name: str, rows: list[dict[str, str]]) -> Labelled:
    """With repeated and conflicting windows kept, as in the figures that this is set against."""
    windows = np.array([list(row["sequence"].upper().encode()) for row in rows], np.uint8)
    return Labelled(name, windows, np.array([row["label"] == "1" for row in rows])).scorable()


def read_rows(data: Path, labels: str) -> list[dict[str, str]]:
    with xopen(data / labels.removeprefix("--windows ")) as file:
        return list(csv.DictReader(file, delimiter="\t"))


def read_as_published(data: Path, labels: str) -> Labelled:
    if labels.startswith("--windows"):
        return as_published(labels, read_rows(data, labels))
    return commands.read(data, labels).scorable()  # which its authors cleaned


def tested(training: Labelled, test: Labelled, related: list[Labelled], threads: int) -> np.ndarray:
    """Three rows: each test window's label, its score, and whether it occurs in training."""
    cleaned = clean(training.source, [x.tobytes() for x in training.windows], training.labels)
    related = [x.take(~among(x.windows, test.windows)) for x in related]
    model = train([cleaned], related=related, work=Work(threads)).model
    scores = score_windows(test.windows, model, threads)
    return np.array([test.labels, scores, among(test.windows, training.windows)])


def rice_fold(rows: list[dict[str, str]], fold: int, threads: int) -> np.ndarray:
    training, test = (
        as_published("rice", [row for row in rows if (int(row["fold"]) == fold) == held])
        for held in (False, True)
    )
    return tested(training, test, [], threads)


def report(name: str, results: np.ndarray) -> None:
    for title, (labels, scores, _) in (("all", results), ("unseen", results[:, results[2] == 0])):
        figures = balanced_metrics(labels, scores)
        right = round(figures["acc"] * len(labels))
        low, high = binomtest(right, len(labels)).proportion_ci(method="wilson")
        print(
            f"| {name} | {title} | {len(labels):,} | {figures['acc']:.4f} "
            f"({low:.4f} to {high:.4f}) | {figures['auc']:.4f} |",
            flush=True,
        )


def main() -> None:
    parser = commands.parser(__doc__)
    parser.add_argument("--sets", nargs="*", choices=SPLITS, default=list(SPLITS))
    parser.add_argument("--rice-folds", nargs="*", type=int, choices=RICE_FOLDS, default=RICE_FOLDS)
    args = parser.parse_args()
    print("| Set | Test windows | Number | ACC (95% interval) | AUC |\n|---|---|---|---|---|")
    for name in args.sets:
        training, test = (read_as_published(args.data, x) for x in SPLITS[name][:2])
        related = [commands.read(args.data, x) for x in SPLITS[name][2]]
        report(name, tested(training, test, related, args.threads))
    rows, results = read_rows(args.data, bundle.RICE), []
    for fold in args.rice_folds:
        results.append(rice_fold(rows, fold, args.threads))
        report(f"rice, {len(results)} of 10 folds", np.hstack(results))


if __name__ == "__main__":
    main()
