"""Measured accuracy in words, for the terminal and the report."""

from collections.abc import Sequence
from typing import NamedTuple

from sixmascan.evaluation.by_gene_wording import comparison_lines
from sixmascan.evaluation.figures import Figures

AT_DEFAULT_CUT = "at the default cut"
_SEEN_WORTH_A_WARNING = 0.01  # the record of training sites errs on 0.05% of other windows
_ABBREVIATIONS = ("sn", "sp", "acc", "mcc", "auc")


class Figure(NamedTuple):
    value: float
    interval: Sequence[float] | None


def accuracy_tables(figures: Figures) -> dict[str, dict[str, Figure]]:
    """An evaluation's JSON, of any release, as titled groups of named figures."""
    intervals = figures.get("intervals", {})
    tables = {
        f"at a cut of {figures['cut']:g}": _named(figures, intervals, "sn", "sp", "acc", "mcc"),
        "over all cuts": _named(figures, intervals, "auc", "average_precision"),
    }
    for number, top in enumerate(figures.get("top", [])):
        ends = intervals["top"][number] if intervals else {}
        title = f"top {100 * top['share']:g}% of adenines"
        tables[title] = _named(top, ends, "recall", "precision")
    if called := figures.get("default_cut"):
        # Precision among chosen negatives says nothing about a genome, which this cut is for.
        keys = ("recall", "sp") if "sp" in called else ("recall", "precision", "calls")
        tables[AT_DEFAULT_CUT] = _named(called, intervals.get("default_cut", {}), "cut", *keys)
    if unseen := figures.get("unseen"):
        group = _named(unseen, unseen["intervals"], "positives", "sn", "auc", "recall")
        group["default recall"] = group.pop("recall")
        tables["sites not seen in training"] = group
    return tables


def side_by_side(models: Sequence[Figures]) -> dict[str, dict[str, list[Figure | None]]]:
    """As `accuracy_tables`, with each figure for every model that has it."""
    tables: dict[str, dict[str, list[Figure | None]]] = {}
    for number, figures in enumerate(models):
        for title, group in accuracy_tables(figures).items():
            for name, figure in group.items():
                row = tables.setdefault(title, {}).setdefault(name, [None] * len(models))
                row[number] = figure
    return tables


def _named(values: Figures, intervals: Figures, *keys: str) -> dict[str, Figure]:
    return {
        key.upper() if key in _ABBREVIATIONS else key.replace("_", " "): Figure(
            values[key], intervals.get(key)
        )
        for key in keys
        if values.get(key) is not None
    }


def printed(name: str, value: float) -> str:
    if name == "cut":
        return f"{value:.6f}"
    return f"{value:,}" if isinstance(value, int) else _share(value)


def _share(value: float) -> str:
    """In a large genome, four decimals would print a poor precision as 0."""
    return f"{value:.6f}" if 0 < abs(value) < 0.001 else f"{value:.4f}"


def printed_interval(figure: Figure) -> str:
    return f"({' to '.join(map(_share, figure.interval))})" if figure.interval else ""


def labels_in_words(figures: Figures) -> str:
    others = "background adenines" if figures.get("negatives_from") == "background" else "negative"
    return (
        f"on {figures['on']} ({figures['positives']:,} positive, {figures['negatives']:,} {others})"
    )


def accuracy_lines(figures: Figures) -> list[str]:
    """In brief: what was measured, and then a line for each group of figures."""
    tables = accuracy_tables(figures)
    if called := tables.pop(AT_DEFAULT_CUT, None):
        tables[f"{AT_DEFAULT_CUT}, {printed('cut', called.pop('cut').value)}"] = called
    width = max(map(len, tables)) + 1
    return [
        labels_in_words(figures),
        *(
            f"{title + ':':{width}} "
            + "  ".join(f"{name} {printed(name, x.value)}" for name, x in group.items())
            for title, group in tables.items()
        ),
    ]


def seen_in_words(share: float | None) -> str:
    return "unknown" if share is None else f"{share:.1%} of the sites"


def seen_warning(model: str, share: float | None) -> str | None:
    if share is None or share < _SEEN_WORTH_A_WARNING:
        return None
    return (
        f"Model {model} was trained on {share:.1%} of these sites, so these figures flatter it. "
        "Quote figures only for sites that it has not seen."
    )


def full_lines(models: Sequence[Figures]) -> list[str]:
    """What `evaluate` prints: a line for each figure, and a column for each model."""
    names = [printable(x["model"]) for x in models]
    rows = [["seen in training:", "", *(seen_in_words(x["seen_in_training"]) for x in models)]]
    if len(models) > 1:
        rows.insert(0, ["", "", *names])
    for title, group in side_by_side(models).items():
        for number, (name, figures) in enumerate(group.items()):
            cells = [
                f"{printed(name, x.value)} {printed_interval(x)}" if x else "" for x in figures
            ]
            rows.append(["" if number else f"{title}:", name, *cells])
    by_gene = [
        line
        for name, x in zip(names, models, strict=True)
        if "annotation" in x
        for line in ("", f"model {name} at its default cut", *comparison_lines(x["annotation"]))
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        f"model{'s' * (len(names) > 1)} {', '.join(names)} {labels_in_words(models[0])}",
        *(
            f"  {title:{widths[0]}} {name:>{widths[1]}} "
            + "   ".join(map(str.ljust, cells, widths[2:])).rstrip()
            for title, name, *cells in rows
        ),
        "  Brackets hold 95% confidence intervals.",
        *by_gene,
    ]


def printable(text: str) -> str:
    """A model file may come from anywhere, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
