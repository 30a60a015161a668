"""Our own recipe: the paper's stack, made to rank a genome's adenines and to scan quickly."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier

from sixmascan.model.base import Model
from sixmascan.model.encodings import columns_of, encode
from sixmascan.model.stack import Linear
from sixmascan.scanning.windows import score_windows
from sixmascan.terms import FLANK, WIDTH
from sixmascan.training.convert import to_model
from sixmascan.training.distil import students, teach
from sixmascan.training.examples import Examples
from sixmascan.training.learners import Estimator, Narrowed, NonNegativeSvm, lightgbm, xgboost
from sixmascan.training.settings import DEFAULT_TREES, Settings
from sixmascan.training.stacking import FittedStack, Work, fit_first_layer, one_thread, to_labels
from sixmascan.training.teacher import QUICK, THOROUGH

ENCODING = "splits"

# Background outweighs the sites by this much, which spends the trees on the top of the ranking.
BACKGROUND_WEIGHT = 10.0
RELATED_WEIGHT = 0.4
_RELATED_ROWS = 80_000  # of each set
_KEPT_NEGATIVES, _KEPT_TO_DISTIL = 100_000, 300_000
_NEGATIVES_A_POSITIVE = 20
_EASY_CHANCE = 0.02  # added to each negative's chance of being kept, so that no weight is huge
_PILOT_ROWS = 20_000  # of each label
_CORE_POSITIONS = 18
_PENALTY = 5.0
_DEEP = 6  # the deepest tree that the engine's fast kernel takes
# Few trees mean few sites or a need for speed. The last level adds half to a scan's time.
_TREES_TO_GO_DEEP = 200


def fit_ranked(
    labelled: Examples,
    backgrounds: Sequence[Examples],
    related: Sequence[Examples],
    settings: Settings,
    work: Work,
) -> tuple[FittedStack, Examples, NDArray[np.float64]]:
    """The stack, the rows that it was fitted on (related ones aside), and their own scores."""
    seed = settings.seed
    rng = np.random.default_rng(seed)
    # Scaled so that the weights add up to what so many uneven rows are worth.
    sites = labelled.weights[labelled.labels]
    labelled = replace(labelled, weights=labelled.weights * sites.sum() / (sites @ sites))
    worth = labelled.weights[labelled.labels].sum()
    share = BACKGROUND_WEIGHT * worth / max(len(backgrounds), 1)
    own = Examples.joined([labelled, *(background.weighing(share) for background in backgrounds)])

    pilot = _fit_pilot(own, rng, seed)
    most = _KEPT_TO_DISTIL if settings.distil else _KEPT_NEGATIVES
    own = _keep_hard_negatives(own, most, pilot, rng, work.threads)
    balance = own.weights[~own.labels].sum() / own.weights[own.labels].sum()
    shift = float(np.log(balance))

    trees = settings.trees or int(np.clip(worth / 20, 40, DEFAULT_TREES))
    depth = _DEEP if trees >= _TREES_TO_GO_DEEP else _DEEP - 1
    if settings.distil:
        rows, learners = own, students(seed, trees, depth)
        plan = THOROUGH if trees > DEFAULT_TREES else QUICK
        fit = teach(plan, own, related, ENCODING, shift, seed, work)
        features = encode(rows.windows, ENCODING)
    else:
        rows = Examples.joined([own, *(_marked(x, i, rng) for i, x in enumerate(related))])
        learners = _learners(pilot, worth, trees, depth, seed)
        features = encode(rows.windows, ENCODING)
        fit = to_labels(features, rows.labels, rows.fold, rows.weights)
    first = fit_first_layer(learners, fit, features, rows.fold, work, shift)
    outputs = first.out_of_fold[: len(own)]
    with one_thread():
        second = NonNegativeSvm().fit(
            outputs, own.labels, own.weights * np.where(own.labels, balance, 1)
        )
    fitted = FittedStack(ENCODING, first, second)
    return fitted, own, fitted.combine(outputs)


def _marked(related: Examples, number: int, rng: np.random.Generator) -> Examples:
    """Another letter at the centre lets trees tell these windows apart where their species differs.

    A scanned window always has A there, so the branches for the others are left out of the model.
    """
    if len(related) > _RELATED_ROWS:
        related = related.take(rng.choice(len(related), _RELATED_ROWS, replace=False))
    windows = related.windows.copy()
    windows[:, FLANK] = b"CGT"[number % 3]
    return replace(related, windows=windows, weights=related.weights * RELATED_WEIGHT)


def _fit_pilot(examples: Examples, rng: np.random.Generator, seed: int) -> Estimator:
    """One small model on balanced classes, to find the hard negatives and the telling positions."""
    count = min(_PILOT_ROWS, int(examples.labels.sum()))
    chances = [examples.weights * (examples.labels == label) for label in (True, False)]
    sample = examples.take(
        np.concatenate([rng.choice(len(x), count, p=x / x.sum()) for x in chances])
    )
    pilot = lightgbm(
        seed, n_estimators=60, learning_rate=0.25, max_depth=_DEEP, reg_lambda=_PENALTY
    )
    return pilot.fit(encode(sample.windows, ENCODING), sample.labels)


def _keep_hard_negatives(
    examples: Examples, most: int, pilot: Estimator, rng: np.random.Generator, threads: int
) -> Examples:
    """Keep mostly the negatives that look like sites, weighted up so that they stand for all."""
    negatives = examples.take(~examples.labels)
    positives = examples.take(examples.labels)
    wanted = min(_NEGATIVES_A_POSITIVE * len(positives), most + len(positives) // 4)
    if len(negatives) <= wanted:
        return examples
    scores = score_windows(negatives.windows, _as_model(pilot), threads)
    hardness = (scores + _EASY_CHANCE) * negatives.weights
    chance = np.minimum(hardness * wanted / hardness.sum(), 1)
    kept = rng.random(len(chance)) < chance
    negatives, chance = negatives.take(kept), chance[kept]
    negatives = replace(
        negatives, weights=negatives.weights / chance, stands_for=negatives.stands_for / chance
    )
    return Examples.joined([positives, negatives])


def _as_model(pilot: Estimator) -> Model:
    """Its score rises with the pilot's probability, and is close to it."""
    model = to_model({"pilot": [pilot]}, ENCODING, None)
    return replace(model, second=Linear(np.array([8.0]), -4.0))


def _learners(
    pilot: Estimator, sites: float, trees: int, depth: int, seed: int
) -> dict[str, Estimator]:
    # Fewer trees need longer steps, and more sites allow them.
    rate = float(np.clip(0.12 * (DEFAULT_TREES / trees) ** 0.6 * (sites / 1e4) ** 0.25, 0.02, 0.5))
    boosting = {"learning_rate": rate, "max_depth": depth}
    core = _core_columns(pilot)
    histogram = HistGradientBoostingClassifier(
        max_iter=trees,
        max_leaf_nodes=None,
        max_features=0.4,
        l2_regularization=_PENALTY,
        early_stopping=False,
        **boosting,
    )
    leafwise = lightgbm(
        seed,
        n_estimators=trees,
        num_leaves=2**depth,
        feature_fraction_bynode=0.5,
        reg_lambda=_PENALTY,
        **boosting,
    )
    # One learner sees the whole window, which tells repeats apart. For the other two, the
    # positions that say little are only noise to fit.
    return {
        "xgboost": xgboost(seed, n_estimators=trees, reg_lambda=_PENALTY, **boosting),
        "histogram-boosting": Narrowed(histogram, core, seed),
        "lightgbm": Narrowed(leafwise, core, seed),
    }


def _core_columns(pilot: Estimator) -> list[int]:
    positions = np.array([column.positions[0] for column in columns_of(ENCODING)])
    gains = np.bincount(positions, pilot.booster_.feature_importance("gain"), WIDTH)
    best = np.argsort(-gains, kind="stable")[:_CORE_POSITIONS]
    return np.flatnonzero(np.isin(positions, [*best, FLANK])).tolist()
