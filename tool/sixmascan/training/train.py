"""Training from start to end: labels in, a checked model with its cut and accuracy out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.scorer import first_layer
from sixmascan.errors import InputError, ModelError
from sixmascan.evaluation.evaluate import Evaluation, rank_genomes
from sixmascan.evaluation.metrics import Ranking
from sixmascan.labels.genomes import Genome
from sixmascan.labels.windows import WINDOW_RULE, Labelled, all_known, among, counted
from sixmascan.model.base import Model
from sixmascan.model.encodings import Windows
from sixmascan.model.rates import Background
from sixmascan.scanning.windows import score_windows
from sixmascan.training import published
from sixmascan.training.examples import Examples, Stretches, from_labelled, pooled
from sixmascan.training.ranked import fit_ranked
from sixmascan.training.settings import DEFAULT_ENCODINGS, Settings
from sixmascan.training.stacking import FOLDS, Fitted, Work

DEFAULT_FPR = 0.001
MIN_WINDOWS = 4 * FOLDS  # of each label

_SAMPLED_SITES = 360_000  # of each genome
_SAMPLED_ADENINES = 3_600_000  # of all genomes together
_BACKGROUND_ADENINES = 1_000_000
_BACKGROUND_STEP = 1.001
_CHECKED_WINDOWS = 1000
_LIBRARIES = ("sixmascan", "numpy", "sklearn", "xgboost", "lightgbm")


@dataclass(frozen=True, eq=False)
class Trained:
    model: Model
    fitted: Fitted  # the libraries' own objects
    examples: Examples
    evaluation: Evaluation | None  # on windows that the first layer was not fitted on


def train(
    sets: Sequence[Labelled | Genome],
    settings: Settings | None = None,
    backgrounds: Sequence[Genome] = (),
    related: Sequence[Labelled] = (),
    work: Work | None = None,
) -> Trained:
    """Fit a model to sets of windows and to genomes with their sites."""
    settings, work = settings or Settings(), work or Work()
    settings.check_data(len(sets), len(related))
    rng = np.random.default_rng(settings.seed)
    if settings.recipe == "ranked":
        sets = [x.scorable() for x in sets]
    related = [x.scorable() for x in related]
    backgrounds = [x for x in backgrounds if not _is_measured(x, sets, work)]
    parts = [Stretches.of(x, rng) if isinstance(x, Genome) else x for x in sets]
    measured = [x for x in parts if isinstance(x, Stretches)]
    genomes = [*(Stretches.of(genome, rng) for genome in backgrounds), *measured]

    labelled, dropped = pooled(
        _weighed([_examples(x, settings.seed, rng) for x in parts], settings)
    )
    sites = labelled.windows[labelled.labels]
    # The published recipes fit on balanced classes. Ours picks the hardest of many.
    most = _SAMPLED_ADENINES if settings.recipe == "ranked" else _balancing(len(sites))
    negatives = [_negatives(x, sites, most // len(genomes), rng) for x in genomes]
    _require_enough(len(sites), sum(map(len, [labelled, *negatives])) - len(sites), sets, dropped)
    data = [
        *(x.describe() for x in sets),
        *([f"dropped on pooling: {counted(dropped)}"] if dropped else []),
        *(f"related species, {x.describe()}" for x in related),
        *(f"background, {x.describe()}" for x in backgrounds),
    ]
    for note in data:
        work.tell(note)
    others = [from_labelled(x, settings.seed) for x in related]
    others = [x.take(~among(x.windows, labelled.windows)) for x in others]

    fitted, examples, scores = _fit(labelled, negatives, others, settings, work)
    model = checked_model(fitted, examples.windows)
    evaluation = None if scores is None else _cross_validated(examples, scores)
    about = {
        **{key: value for key, value in asdict(settings).items() if value is not None},
        "data": data,
        "libraries": {name: import_module(name).__version__ for name in _LIBRARIES},
        "cut": "for balanced classes",
    }
    if genomes and model.ranks:
        background = _background(model, genomes[0].held_out(), sites, rng, work.threads)
        model = replace(model, background=background, cut=background.cut(DEFAULT_FPR))
        about["background"] = f"held-out stretches of {genomes[0].genome.source}"
        about["cut"] = f"--fpr {DEFAULT_FPR}"
    if measured:
        ranking = rank_genomes(model, (x.held_out() for x in measured), work.threads)
        sources = ", ".join(x.genome.source for x in measured)
        if not ranking.negatives:
            raise InputError(sources, "no negative lies in a held-out stretch; give more rows")
        model = replace(model, cut=ranking.best_f1_cut())
        about["cut"] = "the best F1 on held-out stretches"
        evaluation = Evaluation(f"held-out stretches of {sources}", ranking, model.cut)
    about["accuracy"] = [evaluation.as_json()] if evaluation else []
    return Trained(replace(model, about=about), fitted, examples, evaluation)


def checked_model(fitted: Fitted, windows: Windows) -> Model:
    """The fitted learners as a model, once the engine has agreed with them on some windows."""
    model = fitted.to_model()
    sample = windows[:: max(len(windows) // _CHECKED_WINDOWS, 1)]
    sample = sample[all_known(sample)]
    # A vote on a margin of almost 0 may go either way.
    differs = np.abs(first_layer(model, sample) - fitted.outputs(sample)) > 1e-4
    if differs.sum() > 0.01 * len(sample):
        raise ModelError(
            "the converted model does not score as the fitted one does, so a library must have "
            "changed how it stores models; please report this, with `pip list`"
        )
    return model


def _is_measured(background: Genome, sets: Sequence[Labelled | Genome], work: Work) -> bool:
    """As a background, a measured genome would give its held-out sites as negatives."""
    same = any(isinstance(x, Genome) and np.array_equal(x.bases, background.bases) for x in sets)
    if same:
        work.tell(f"{background.source} is no extra background: --genome gives its adenines")
    return same


def _examples(part: Labelled | Stretches, seed: int, rng: np.random.Generator) -> Examples:
    if isinstance(part, Labelled):
        return from_labelled(part, seed)
    sites = part.genome.sites()
    if len(sites) > _SAMPLED_SITES:
        sites = rng.choice(sites, _SAMPLED_SITES, replace=False)
    return part.examples(sites, True)


def _weighed(sets: list[Examples], settings: Settings) -> list[Examples]:
    if settings.weights is None:
        return sets
    # By their positives, since a genome's negatives are sampled later.
    return [
        replace(
            x, weights=x.weights * weight / max(settings.weights) / (x.labels.sum() or len(x) or 1)
        )
        for x, weight in zip(sets, settings.weights, strict=True)
    ]


def _require_enough(
    positives: int, negatives: int, sets: Sequence[Labelled | Genome], dropped: dict[str, int]
) -> None:
    if min(positives, negatives) < MIN_WINDOWS:
        dropped = sum(
            (Counter(x.dropped) for x in sets if isinstance(x, Labelled)), Counter(dropped)
        )
        problem = (
            f"{positives:,} positive and {negatives:,} negative windows are left to fit on"
            + (f" (dropped: {counted(dropped)})" if dropped else "")
            + f"; training needs {MIN_WINDOWS} of each label, {WINDOW_RULE}"
        )
        raise InputError(", ".join(x.source for x in sets), problem)


def _balancing(sites: int) -> int:
    """How many adenines to sample, for about as many as the sites once some are held out."""
    return max(sites, 3 * MIN_WINDOWS) * (FOLDS + 1) // FOLDS


def _negatives(genome: Stretches, sites: Windows, most: int, rng: np.random.Generator) -> Examples:
    sample = genome.examples(genome.genome.sample_negatives(most, rng), False)
    return sample.take(~among(sample.windows, sites))


def _fit(
    labelled: Examples,
    negatives: list[Examples],
    related: list[Examples],
    settings: Settings,
    work: Work,
) -> tuple[Fitted, Examples, NDArray[np.float64] | None]:
    """The fitted recipe, its rows, and their out-of-fold scores if it has folds."""
    seed = settings.seed
    if settings.recipe == "ranked":
        return fit_ranked(labelled, negatives, related, settings, work)
    rows = Examples.joined([labelled, *negatives])
    if settings.recipe == "i6ma-vote":
        return published.i6ma_vote(rows.windows, rows.labels, seed, work), rows, None
    encoding = settings.encodings or DEFAULT_ENCODINGS
    first = published.stackingcv_first_layer(
        rows.windows, rows.labels, rows.fold, encoding, seed, work
    )
    fitted = published.stackingcv(
        first, rows.labels, encoding, settings.second_layer or "svm", seed
    )
    return fitted, rows, fitted.combine(first.out_of_fold)


def _cross_validated(examples: Examples, scores: NDArray[np.float64]) -> Evaluation | None:
    ranking = Ranking.of(examples.labels, scores, examples.stands_for)
    if not ranking.positives or not ranking.negatives:
        return None
    return Evaluation("the training windows, out of fold", ranking)


def _background(
    model: Model, genome: Genome, sites: Windows, rng: np.random.Generator, threads: int
) -> Background:
    windows = genome.windows(genome.sample_negatives(_BACKGROUND_ADENINES, rng))
    windows = windows[~among(windows, sites)]
    if not len(windows):
        problem = "its held-out stretches hold only known sites; give a genome as background"
        raise InputError(genome.source, problem)
    scores = np.sort(score_windows(windows, model, threads))[::-1]
    # Each score rises to that of a rank at most 0.1% higher. The top 1,000 stay as they are, no
    # rate is understated, and the file holds thousands of scores rather than a million.
    ranks = np.arange(1, len(scores) + 1)
    steps = np.floor(np.log(ranks) / np.log(_BACKGROUND_STEP))
    return Background.of(scores[np.searchsorted(steps, steps)])
