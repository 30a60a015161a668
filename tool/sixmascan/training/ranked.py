"""Our own recipe, made to rank a genome's adenines and to scan quickly.

Small networks learn from the labels, and a cascade of boosted trees learns from the networks.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from sixmascan.engine.scorer import margins
from sixmascan.labels.examples import Examples
from sixmascan.labels.training_data import TrainingData
from sixmascan.model.cascade import Cascade, Stage
from sixmascan.packed import Packed, pack, unpack
from sixmascan.training.balanced import fit_balanced
from sixmascan.training.booster import fit_booster, to_forest
from sixmascan.training.fitted_cascade import FittedCascade
from sixmascan.training.scale import SIGMOID
from sixmascan.training.settings import Settings
from sixmascan.training.stages import StagePlan, fit_stages
from sixmascan.training.teacher import Effort, fit_teacher

# Genomes' adenines outweigh the sites by this much, which spends the fit on the top of the ranking.
BACKGROUND_WEIGHT = 10.0
_KEPT_NEGATIVES, _NEGATIVES_A_SITE = 400_000, 70
_EASY_CHANCE = 0.02  # added to each negative's chance of being kept, so that no weight is huge
_PILOT_WINDOWS = 20_000  # of each label
_MOST_TREES_FOR_SPEED = 800  # a larger last stage gets deeper trees, and a third gate
_DRAWN_WINDOWS = 400_000  # where a draw by weight stands for a set


class _Size(NamedTuple):
    effort: Effort
    trees: int  # in the last stage
    lesson: int  # the windows that it learns from


_USUAL = _Size(Effort(most_networks=3, steps_of_each=4000, steps_in_all=4000), 300, 120_000)
# With no genome, the trees learn from the labels too, and a longer fit adds nothing to them.
_USUAL_BALANCED = _USUAL._replace(effort=_USUAL.effort._replace(steps_of_each=2500))
_THOROUGH = _Size(Effort(most_networks=6, steps_of_each=20_000, steps_in_all=90_000), 1500, 700_000)


def fit_ranked(data: TrainingData, settings: Settings, threads: int) -> FittedCascade:
    seed, genomes = settings.seed, [x.windows for x in data.genome_negatives]
    usual = _USUAL if genomes else _USUAL_BALANCED
    size = _THOROUGH if settings.distil else usual
    rng = np.random.default_rng(seed)
    # Scaled so that the sites' weights add up to what so many uneven windows are worth.
    site_weights = data.labelled.weights[data.labelled.labels]
    labelled = data.labelled.scaled(site_weights.sum() / (site_weights @ site_weights))
    worth = labelled.weights[labelled.labels].sum()
    # A few sites have little to teach, and need no long lesson.
    lesson = min(size.lesson, round(worth * size.lesson / 1500))
    trees = settings.trees or size.trees

    if not genomes:
        teacher = fit_teacher(labelled, data.related, size.effort, seed, threads)
        return fit_balanced(teacher, labelled, trees, lesson, seed, threads)
    sites = pack(labelled.drawn(True, _DRAWN_WINDOWS, rng))
    examples = Examples.joined([labelled, *_hard_negatives(sites, genomes, worth, rng, seed)])
    teacher = fit_teacher(examples, data.related, size.effort, seed, threads)
    return fit_stages(teacher, _plans(trees, lesson), sites, np.hstack(genomes), seed, threads)


def _plans(trees: int, lesson: int) -> list[StagePlan]:
    """Each stage takes about as long in a scan, since it has more trees and fewer sites."""

    def gate(share: float, count: int, depth: int, part_of_lesson: float) -> StagePlan:
        windows = round(part_of_lesson * lesson)
        return StagePlan(share, min(count, trees), depth, windows, refit=True)

    gates = [gate(1, 28, 4, 0.25), gate(0.17, max(trees // 10, 100), 5, 0.4)]
    if trees <= _MOST_TREES_FOR_SPEED:
        return [*gates, StagePlan(0.022, trees, 5, lesson)]
    return [*gates, gate(0.05, trees // 5, 5, 0.5), StagePlan(0.02, trees, 6, lesson)]


def _hard_negatives(
    sites: Packed, genomes: list[Packed], worth: float, rng: np.random.Generator, seed: int
) -> list[Examples]:
    """Mostly the adenines that look like sites, weighted up so that they stand for all."""
    count = min(round(worth), _PILOT_WINDOWS)
    others = np.hstack(
        [x[:, rng.integers(x.shape[1], size=count // len(genomes) + 1)] for x in genomes]
    )
    labels = np.repeat([1, 0], [count, others.shape[1]])
    settings: dict[str, Any] = {
        "objective": "binary",
        "learning_rate": 0.25,
        "lambda_l2": 5.0,
        "seed": seed,
    }
    booster = fit_booster(np.hstack([sites[:, :count], others]), labels, None, 60, 5, **settings)
    pilot = Cascade((Stage(None, to_forest(booster)),), SIGMOID)

    wanted = min(_NEGATIVES_A_SITE * worth, _KEPT_NEGATIVES) / len(genomes)
    kept = []
    for windows in genomes:
        hardness = expit(margins(pilot, windows)) + _EASY_CHANCE
        chance = np.minimum(hardness * wanted / hardness.sum(), 1)
        chosen = rng.random(len(chance)) < chance
        weight = BACKGROUND_WEIGHT * worth / len(genomes) / len(chance)
        examples = Examples.of(unpack(windows[:, chosen]), False, 0, from_genome=True)
        kept.append(examples.scaled(weight / chance[chosen]))
    return kept
