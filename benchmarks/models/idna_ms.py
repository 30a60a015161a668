"""Train and test on the nine sets of iDNA-MS, and print the accuracies beside published ones.

Settings are chosen with --split, which scores no test half.
"""

import argparse
import csv
import gzip
import json
import random
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import sixmascan
from sixmascan.evaluation.intervals import wilson

# Keywords of `sixmascan.train`, the same for all nine. `related` says whether the other eight
# species' training halves are given too.
SETTINGS: dict[str, Any] = {"related": False, "hold_out": False}

_SPLIT_SHARE = 0.25  # of a training half, to test on with --split


class Published(NamedTuple):
    species: str
    idna_abf: float | None  # from a rerun of its code
    idna_gat: float | None  # its authors' own; for A. thaliana they used another set


SETS = {
    "athaliana": Published("A. thaliana", 0.859, None),
    "celegans": Published("C. elegans", 0.910, 0.928),
    "dmelanogaster": Published("D. melanogaster", 0.921, 0.926),
    "fvesca": Published("F. vesca", 0.942, 0.955),
    "hsapiens": Published("H. sapiens", 0.905, 0.914),
    "rchinensis": Published("R. chinensis", 0.863, 0.926),
    "scerevisiae": Published("S. cerevisiae", 0.830, 0.842),
    "tthermophila": Published("T. thermophila", None, 0.881),
    "xoc": Published("Xoc", 0.882, 0.901),
}

Rows = list[tuple[str, int]]  # each window, with 1 for 6mA


class Result(NamedTuple):
    windows: int
    accuracy: float
    auc: float
    seen: float | None  # the share of the test's sites that the model was trained on


def read_half(data: Path, name: str, half: str) -> Rows:
    rows: Rows = []
    for label, kind in ((1, "pos"), (0, "neg")):
        path = data / "published" / "idna_ms" / f"{name}.{half}.{kind}.txt.gz"
        rows += ((window, label) for window in gzip.decompress(path.read_bytes()).decode().split())
    return rows


def write_table(path: Path, rows: Rows) -> Path:
    path.write_text("sequence\tlabel\n" + "".join(f"{window}\t{label}\n" for window, label in rows))
    return path


def related_tables(data: Path, name: str, test: Rows, folder: Path) -> list[Path]:
    """The other species' training halves, less `test` and every window of any test half."""
    barred = {window for other in SETS for window, _ in read_half(data, other, "test")}
    barred |= {window for window, _ in test}
    return [
        write_table(
            folder / f"{other}.tsv",
            [row for row in read_half(data, other, "train") if row[0] not in barred],
        )
        for other in SETS
        if other != name
    ]


def run(data: Path, name: str, settings: dict[str, Any], split: bool, threads: int) -> Result:
    training = read_half(data, name, "train")
    if split:
        random.Random(0).shuffle(training)
        size = round(_SPLIT_SHARE * len(training))
        test, training = training[:size], training[size:]
    else:
        test = read_half(data, name, "test")
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        related = related_tables(data, name, test, folder) if settings["related"] else []
        model = sixmascan.train(
            windows=write_table(folder / "training.tsv", training),
            threads=threads,
            **{**settings, "related": related},
        ).model
        scores, table = folder / "scores.tsv", write_table(folder / "test.tsv", test)
        figures = sixmascan.evaluate(model, windows=table, per_window=scores, threads=threads)
        with scores.open() as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
    # `evaluate` counts a repeated window once, but published accuracies count every record. One
    # that cannot be scored is taken as wrong.
    right = [
        row[model.name] != "NA" and (float(row[model.name]) >= 0.5) == (row["label"] == "1")
        for row in rows
    ]
    return Result(len(right), statistics.mean(right), figures["auc"], figures["seen_in_training"])


def print_row(*cells: object) -> None:
    texts = ("" if x is None else f"{x:.3f}" if isinstance(x, float) else str(x) for x in cells)
    print("|", " | ".join(texts), "|", flush=True)


def print_means(results: dict[str, Result]) -> None:
    for title, field in (("iDNA-ABF", "idna_abf"), ("iDNA-GAT", "idna_gat")):
        theirs = {name: x for name in results if (x := getattr(SETS[name], field)) is not None}
        if theirs:
            ours = statistics.mean(results[name].accuracy for name in theirs)
            mean = statistics.mean(theirs.values())
            print(f"Mean of the {len(theirs)} that {title} has: {ours:.4f} against its {mean:.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.models.idna_ms", description=__doc__
    )
    add = parser.add_argument
    add("data", type=Path, help="the data folder, as docs/models.md lays it out")
    add("--sets", nargs="+", choices=SETS, default=list(SETS), help="default: all nine")
    add("--split", action="store_true", help="test on a random quarter of each training half")
    add("--settings", type=json.loads, default={}, help='with --split: such as {"related": true}')
    add("--threads", type=int, default=1)
    args = parser.parse_args()
    if args.settings and not args.split:
        parser.error("--settings needs --split, so that nothing is tuned on the test halves")

    settings = {**SETTINGS, **args.settings}
    tested = "a quarter of each training half" if args.split else "the test halves"
    print(f"Settings: {json.dumps(settings)}. Tested on {tested}.\n")
    titles = "Set", "Windows", "Accuracy", "95% interval", "AUC", "Sites seen"
    print_row(*titles, "iDNA-ABF", "iDNA-GAT")
    print("|---|" + "--:|" * (len(titles) + 1))
    results = {}
    for name in args.sets:
        x = results[name] = run(args.data, name, settings, args.split, args.threads)
        interval = "{:.3f} to {:.3f}".format(*wilson(x.accuracy, x.windows))
        species, *published = SETS[name]
        print_row(species, f"{x.windows:,}", x.accuracy, interval, x.auc, x.seen, *published)
    print()
    print_means(results)


if __name__ == "__main__":
    main()
