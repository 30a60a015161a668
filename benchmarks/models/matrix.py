"""Evaluate every scanning model on every species' evaluation data."""

import math
from collections.abc import Callable
from typing import Any

import sixmascan
from benchmarks.models.data import Keywords, measured, parser, rosaceae, within
from sixmascan.model.store import SPECIES_MODELS

Figures = dict[str, Any]

ON_GENOMES: dict[str, Keywords] = {
    "Arabidopsis": measured("arabidopsis", "eval"),
    "Arabidopsis, MethSMRT": {
        **measured("arabidopsis", "eval"),
        "sites": "arabidopsis/eval.methsmrt.bed",
    },
    "Rice": measured("rice", "eval"),
    "Drosophila": measured("drosophila", "eval"),
    "C. elegans": measured("celegans", "eval"),
    "Yeast": measured("yeast", "eval"),
    "Human": {"positives": "human/eval.positives.fa.gz", "background": "human/eval.fa.gz"},
    "Paramecium": {
        **measured("tetrahymena", "paramecium"),
        "bed": "tetrahymena/paramecium.assayed.bed",
    },
    "E. coli": {"genome": "genomes/ecoli.fa.gz", "sites": "genomes/ecoli.sites.bed.gz"},
}
# There is no measured genome for these.
ON_WINDOWS: dict[str, Keywords] = {
    "Rosaceae": rosaceae("test"),
    "Tetrahymena": {"windows": "tetrahymena/eval.windows.tsv.gz"},
}


def with_error(share: float, count: int) -> str:
    """A share and its binomial standard error, which is given in thousandths."""
    return f"{share:.3f} ({1000 * math.sqrt(share * (1 - share) / count):.0f})"


def recall_in_top(share: float) -> Callable[[Figures], str]:
    def cell(figures: Figures) -> str:
        (top,) = (x for x in figures["top"] if x["share"] == share)
        return with_error(top["recall"], figures["positives"])

    return cell


def accuracy(figures: Figures) -> str:
    return with_error(figures["acc"], figures["positives"] + figures["negatives"])


def print_table(
    title: str, models: list[str], results: dict[str, list[Figures]], cell: Callable[[Figures], str]
) -> None:
    print(f"\n{title}\n")
    print("| Data | Sites |", " | ".join(f"`{name}`" for name in models), "|")
    print("|---|" + "--:|" * (1 + len(models)))
    for name, row in results.items():
        print(f"| {name} | {row[0]['positives']:,} |", " | ".join(map(cell, row)), "|")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--models", nargs="+", default=list(SPECIES_MODELS), metavar="NAME|FILE")
    args = options.parse_args()

    def evaluated(labels: Keywords) -> list[Figures]:
        result = sixmascan.evaluate(args.models, threads=args.threads, **within(args.data, labels))
        return result.get("models", [result])

    genomes = {name: evaluated(labels) for name, labels in ON_GENOMES.items()}
    windows = {name: evaluated(labels) for name, labels in ON_WINDOWS.items()}
    for title, results, cell in (
        ("Share of the sites in the top 1% of adenines", genomes, recall_in_top(0.01)),
        ("Share of the sites in the top 0.1% of adenines", genomes, recall_in_top(0.001)),
        ("Accuracy on balanced windows, at a cut of 0.5", windows, accuracy),
        ("AUC", genomes | windows, lambda x: f"{x['auc']:.3f}"),
        ("Share of the sites seen in training", genomes | windows, seen_in_training),
    ):
        print_table(title, args.models, results, cell)


def seen_in_training(figures: Figures) -> str:
    share = figures["seen_in_training"]
    return "unknown" if share is None else f"{share:.3f}"


if __name__ == "__main__":
    main()
