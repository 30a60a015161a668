"""A model in words: what it is for, what it was made from, and how it did."""

from sixmascan.errors import ModelError
from sixmascan.evaluation.wording import accuracy_lines, printable
from sixmascan.model.base import Model
from sixmascan.model.cascade import Cascade
from sixmascan.model.forest import Forest
from sixmascan.model.stack import Boosted, Learner, Linear, Rbf, Stack, Vote
from sixmascan.options import option
from sixmascan.shares import rough_percent
from sixmascan.terms import SCALE

_SECOND_LAYERS = {Linear: "linear", Rbf: "RBF SVM", Boosted: "LightGBM", Vote: "majority vote"}
_HEADING_WIDTH = 14


def cut_in_words(model: Model) -> str:
    reason = model.about.get("cut")
    return f"{model.cut / SCALE:.6f}" + (f" ({reason})" if reason else "")


def model_facts(model: Model) -> dict[str, list[str]]:
    """What a model says about itself, its accuracy aside."""
    about = model.about
    settings = ("encodings", "second_layer", "trees", "weights", "seed")
    recipe = [about.get("recipe", "unknown"), *(["distilled"] if about.get("distil") else [])]
    recipe += [f"{key.replace('_', ' ')} {about[key]}" for key in settings if key in about]
    background = "none, so it has no false-positive rates"
    if model.fpr_background:
        origin = about.get("background", "an unnamed genome")
        background = f"{model.fpr_background.size:,} adenines from {origin}"
    libraries = ", ".join(f"{name} {x}" for name, x in about.get("libraries", {}).items())
    facts = {
        "Model": [model.name, about.get("summary")],
        "For": [model.organisms],
        "Default cut": [cut_in_words(model)],
        "Yield": [_yield_in_words(model)],
        "Recipe": [", ".join(recipe)],
        **_structure(model),
        "Data": about.get("data", []),
        "Credit": about.get("credit", []),
        "Background": [background],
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
        problem = f"its description is not one that {option('sixmascan.train')} writes ({error!r})"
        raise ModelError(f"{model.name}: {problem}") from error
    return [
        f"{'' if i else heading:{_HEADING_WIDTH}}{printable(line)}"
        for heading, lines in facts.items()
        for i, line in enumerate(lines)
    ]


def _yield_in_words(model: Model) -> str | None:
    recall, precision, measured_on = model.expected(model.cut)
    if model.held_out is None or recall is None:
        return None
    sites = model.held_out.sites.sum()
    found = f"that cut finds {rough_percent(recall)} of {sites:,.0f} held-out sites"
    if precision is not None:
        found += f", and {rough_percent(precision)} of its calls are measured sites"
    return f"{found} ({measured_on})"


def _structure(model: Model) -> dict[str, list[str]]:
    if isinstance(model, Cascade):
        return {"Stages": [", then ".join(f"{x.forest.trees:,}" for x in model.stages) + " trees"]}
    assert isinstance(model, Stack)
    return {
        "First layer": [_learner_in_words(x) for x in model.learners],
        "Second layer": [_SECOND_LAYERS[type(model.second)]],
    }


def _learner_in_words(learner: Learner) -> str:
    folds = learner.folds
    trees = sum(fold.trees for fold in folds if isinstance(fold, Forest))
    sizes = [f"{len(folds)} fold models"] * (len(folds) > 1) + [f"{trees:,} trees"] * (trees > 0)
    return f"{learner.name}: {', '.join(sizes)}" if sizes else learner.name
