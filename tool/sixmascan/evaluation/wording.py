"""A model and its measured accuracy in words, for the terminal and the report."""

from typing import Any

from sixmascan.errors import ModelError
from sixmascan.model.base import Model
from sixmascan.model.forest import Forest
from sixmascan.model.stack import Boosted, Linear, Rbf, Stack, Vote
from sixmascan.terms import SCALE

_SECOND_LAYERS = {Linear: "linear", Rbf: "RBF SVM", Boosted: "LightGBM", Vote: "majority vote"}
_HEADING_WIDTH = 14


def accuracy_tables(figures: dict[str, Any]) -> dict[str, dict[str, float]]:
    """An evaluation's JSON as titled rows of named figures."""
    balanced = {key.upper(): figures[key] for key in ("sn", "sp", "acc", "mcc")}
    tables = {
        f"at a cut of {figures['cut']:g}": balanced,
        "over all cuts": {"AUC": figures["auc"]},
    }
    if "top" in figures:
        tables["over all cuts"]["average precision"] = figures["average_precision"]
        for top in figures["top"]:
            title = f"top {100 * top['share']:g}% of adenines"
            tables[title] = {key: top[key] for key in ("recall", "precision")}
        called = dict(figures["default_cut"])
        title = f"at the default cut, {called.pop('cut'):.6f}"
        tables[title] = {key: called[key] for key in ("recall", "precision", "calls")}
    return tables


def accuracy_lines(figures: dict[str, Any]) -> list[str]:
    """What was measured, and then a line for each row of figures."""
    tables = accuracy_tables(figures)
    width = max(map(len, tables)) + 1
    return [
        "on {on} ({positives:,} positive, {negatives:,} negative)".format_map(figures),
        *(
            f"{title + ':':{width}} "
            + "  ".join(
                f"{name} {value:{',' if isinstance(value, int) else '.4f'}}"
                for name, value in row.items()
            )
            for title, row in tables.items()
        ),
    ]


def cut_in_words(model: Model) -> str:
    reason = model.about.get("cut")
    return f"{model.cut / SCALE:.6f}" + (f" ({reason})" if reason else "")


def model_facts(model: Model) -> dict[str, list[str]]:
    """What a model says about itself, its accuracy aside."""
    assert isinstance(model, Stack)
    about = model.about
    options = ("encodings", "second_layer", "trees", "weights", "seed")
    recipe = [about.get("recipe", "unknown"), *(["distilled"] if about.get("distil") else [])]
    recipe += [f"{key.replace('_', ' ')} {about[key]}" for key in options if key in about]
    background = "none, so it takes no --fpr"
    if model.fpr_background:
        origin = about.get("background", "an unnamed genome")
        background = f"{model.fpr_background.counts.sum():,} adenines from {origin}"
    libraries = ", ".join(f"{name} {x}" for name, x in about.get("libraries", {}).items())
    facts = {
        "Model": [model.name, about.get("summary")],
        "Recipe": [", ".join(recipe)],
        "First layer": [_learner_in_words(x.name, x.folds) for x in model.learners],
        "Second layer": [_SECOND_LAYERS[type(model.second)]],
        "Data": about.get("data", []),
        "Credit": about.get("credit", []),
        "Background": [background],
        "Default cut": [cut_in_words(model)],
        "Command": [about.get("command")],
        "Made with": [libraries],
    }
    return {key: kept for key, lines in facts.items() if (kept := [str(x) for x in lines if x])}


def model_lines(model: Model) -> list[str]:
    try:
        facts = model_facts(model)
        for figures in model.about.get("accuracy", []):
            first, *rest = accuracy_lines(figures)
            facts.setdefault("Accuracy", []).extend([first, *(f"  {line}" for line in rest)])
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        problem = f"its description is not one that `sixmascan train` writes ({error!r})"
        raise ModelError(f"{model.name}: {problem}") from error
    return [
        f"{'' if i else heading:{_HEADING_WIDTH}}{_printable(line)}"
        for heading, lines in facts.items()
        for i, line in enumerate(lines)
    ]


def _learner_in_words(name: str, folds: tuple[object, ...]) -> str:
    trees = sum(fold.trees for fold in folds if isinstance(fold, Forest))
    sizes = [f"{len(folds)} fold models"] * (len(folds) > 1) + [f"{trees:,} trees"] * (trees > 0)
    return f"{name}: {', '.join(sizes)}" if sizes else name


def _printable(text: str) -> str:
    """A model file may come from anywhere, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
