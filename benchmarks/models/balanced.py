"""Test the default recipe once on each of the four balanced benchmarks."""

import csv
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from xopen import xopen

import sixmascan
from benchmarks.models.data import parser
from sixmascan.evaluation.intervals import wilson
from sixmascan.evaluation.metrics import balanced_metrics

Windows = list[tuple[str, bool]]  # with their labels
SETS = ("rosaceae", "athaliana", "dmelanogaster", "rice")


def read_table(path: Path, folds: Sequence[int] | None = None) -> Windows:
    """With repeated and conflicting windows kept, as in the figures that this is set against."""
    with xopen(path) as file:
        rows = csv.DictReader(file, delimiter="\t")
        chosen = (row for row in rows if folds is None or int(row["fold"]) in folds)
        return [(row["sequence"].upper(), row["label"] == "1") for row in chosen]


def read_half(folder: Path, name: str, half: str) -> Windows:
    if name == "rice":  # the first of its ten published folds is the test set
        return read_table(folder / "rice.tsv.gz", [0] if half == "test" else range(1, 10))
    if name != "rosaceae":
        return read_table(folder / f"snn6ma_{name}.{half}.tsv.gz")
    windows = []
    for label, word in ((True, "pos"), (False, "neg")):
        with xopen(folder / f"rosaceae.{half}.{word}.fa.gz") as file:
            windows += [(line.strip(), label) for line in file if not line.startswith(">")]
    return windows


def report(name: str, training: Windows, test: Windows, distil: bool, threads: int) -> None:
    with TemporaryDirectory() as folder:
        table = Path(folder, "training.tsv")
        table.write_text("".join(f"{window}\t{label:d}\n" for window, label in training))
        model = sixmascan.train(windows=table, distil=distil, hold_out=False, threads=threads).model
    test = [(window, label) for window, label in test if "N" not in window]
    windows, labels = map(np.array, zip(*test, strict=True))
    scores = sixmascan.score_windows(windows.tolist(), model)
    unseen = ~np.isin(windows, [window for window, _ in training])
    every, new = balanced_metrics(labels, scores), balanced_metrics(labels[unseen], scores[unseen])
    low, high = wilson(every["acc"], len(test))
    print(
        f"| {name} | {len(test):,} | {every['acc']:.4f} ({low:.4f} to {high:.4f}) | "
        f"{every['auc']:.3f} | {new['acc']:.4f}, {new['auc']:.3f} |",
        flush=True,
    )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--sets", nargs="*", choices=SETS, default=SETS)
    options.add_argument("--distil", action="store_true")
    args = options.parse_args()
    print("| Set | Test windows | ACC (95% interval) | AUC | Unseen: ACC, AUC |")
    print("|---|--:|--:|--:|--:|")
    for name in args.sets:
        training, test = (read_half(args.data / "published", name, x) for x in ("train", "test"))
        report(name, training, test, args.distil, args.threads)


if __name__ == "__main__":
    main()
