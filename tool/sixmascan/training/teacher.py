"""Fitting networks to the labels. Their mean margin is what the trees are taught."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.labels.examples import Examples
from sixmascan.packed import Letters, Packed, unpack
from sixmascan.progress import advance
from sixmascan.terms import BASES, FLANK, WIDTH
from sixmascan.training.jobs import run_jobs
from sixmascan.training.network import CONVOLUTIONS, DROPOUT_SIZE, Floats, Mask, Network

_BATCH = 128  # windows of the species itself
_RELATED_BATCH = 16  # and of each related one
_EPOCHS = 32  # more, and a network begins to learn its sites by heart
_EPOCHS_FOR_FULL_CAUTION = 24  # a large balanced set gets fewer, and so needs less noise and decay
_FEWEST_STEPS = 300
_RATE = 5e-3
# Weights shrink at each step. A long fit takes the same decay in all, or it would forget too much.
_MOST_DECAY, _DECAY_IN_ALL = 0.3, 1200
_DROPPED = 80  # of every 256 outputs of the last convolution
# Bases are changed at random, so that no site is learnt by heart. Those from -4 to +9 say the most
# about a site in every species, and are seldom changed.
_OFFSETS = np.arange(WIDTH) - FLANK
_NOISE = np.where((_OFFSETS >= -4) & (_OFFSETS <= 9), 0.025, 0.15) * (_OFFSETS != 0)
_LETTERS = np.frombuffer(BASES.encode(), np.uint8)
_SCORED_IN_A_JOB = 50_000


class Effort(NamedTuple):
    """How long networks may learn. With few sites each is soon done, so there can be more."""

    most_networks: int
    steps_of_each: int
    steps_in_all: int


@dataclass(frozen=True, eq=False)
class Teacher:
    networks: list[Network]
    shift: float  # what a margin needs for 0 to be the cut for balanced classes

    def margins(self, windows: Packed, threads: int = 1) -> Floats:
        def score(part: Packed) -> Floats:
            letters = unpack(part)
            return np.mean([network.margins(letters) for network in self.networks], axis=0)

        parts = np.array_split(windows, windows.shape[1] // _SCORED_IN_A_JOB + 1, axis=1)
        margins = run_jobs([partial(score, part) for part in parts], threads)
        return np.concatenate(margins) + np.float32(self.shift)


def fit_teacher(
    examples: Examples, related: Sequence[Letters], effort: Effort, seed: int, threads: int
) -> Teacher:
    """Each set of related sites gets an output of its own, so that the layers below are shared."""
    sites, negatives = examples.take(examples.labels), examples.take(~examples.labels)
    odds = negatives.weights.sum() / sites.weights.sum()
    is_balanced = odds <= 2
    sites_a_batch = _BATCH // 2 if is_balanced else _BATCH // 4
    steps = int(_EPOCHS * sites.weights.sum() / sites_a_batch)
    steps = min(max(steps, _FEWEST_STEPS), effort.steps_of_each)
    count = min(effort.steps_in_all // steps, effort.most_networks)
    epochs = steps * sites_a_batch / sites.weights.sum()
    caution = min(epochs / _EPOCHS_FOR_FULL_CAUTION, 1) if is_balanced else 1
    decay = min(_DECAY_IN_ALL / steps, _MOST_DECAY * caution)
    done = [0] * count

    def fit(number: int) -> Network:
        rng = np.random.default_rng((seed, number))
        network = Network.untrained(1 + len(related), rng)
        batches = _batches(sites, negatives, related, sites_a_batch, _NOISE * caution, rng)
        optimiser = _AdamW(network.weights + network.biases, decay)
        for step, batch in enumerate(islice(batches, steps), 1):
            # The rate rises for a tenth of the steps, and then falls to 0.
            rate = _RATE * min(10 * step / steps, (1 - step / steps) / 0.9)
            # Kept until the next step, or the system takes back the step's memory and maps it anew.
            gradients = network.gradients(*batch)
            optimiser.step(gradients, rate)
            done[number] = step
            advance("fitting networks", sum(done), steps * count, "steps")
        network.weights[CONVOLUTIONS] *= 1 - _DROPPED / 256  # from now on, none is dropped
        return network

    return Teacher(run_jobs([partial(fit, i) for i in range(count)], threads), float(np.log(odds)))


class _AdamW:
    """Loshchilov and Hutter's optimiser. It changes the arrays that it is given."""

    def __init__(self, parameters: list[Floats], decay: float) -> None:
        self._decay = decay
        self._state = [(x, np.zeros_like(x), np.zeros_like(x)) for x in parameters]

    def step(self, gradients: list[Floats], rate: float) -> None:
        for (value, mean, square), gradient in zip(self._state, gradients, strict=True):
            # The small terms keep both averages from numbers so tiny that they are slow.
            mean += 0.1 * (gradient - mean) + 1e-20
            square += 0.01 * (gradient * gradient - square) + 1e-14
            value *= 1 - rate * self._decay
            value -= rate * mean / np.sqrt(square)


def _batches(
    sites: Examples,
    negatives: Examples,
    related: Sequence[Letters],
    sites_a_batch: int,
    noise: NDArray[np.float64],
    rng: np.random.Generator,
) -> Iterator[tuple[Letters, Floats, Floats, Mask]]:
    """The arguments of `Network.gradients`, without end.

    Sites are drawn by their weights. Negatives are drawn evenly, so that the hard ones come often,
    and their weights then make up for that. Every output is set against the same negatives.
    """
    negatives_a_batch = _BATCH - sites_a_batch
    site_edges = np.cumsum(sites.weights[:-1]) / sites.weights.sum()
    scale = len(negatives) / sites.weights.sum() * sites_a_batch / negatives_a_batch
    counts = np.array([sites_a_batch, *[_RELATED_BATCH] * len(related)])
    site_importance = np.eye(len(counts)).repeat(counts, axis=0)
    labels = np.array([1] * counts.sum() + [0] * negatives_a_batch, np.float32)[:, None]
    while True:
        chosen = rng.integers(len(negatives), size=negatives_a_batch)
        windows = [
            sites.windows[np.searchsorted(site_edges, rng.random(sites_a_batch))],
            *(x[rng.integers(len(x), size=_RELATED_BATCH)] for x in related),
            negatives.windows[chosen],
        ]
        negative_importance = np.outer(negatives.weights[chosen] * scale, counts / counts[0])
        importance = np.vstack([site_importance, negative_importance]).astype(np.float32)
        dropout = rng.integers(256, size=(len(labels), DROPOUT_SIZE), dtype=np.uint8) >= _DROPPED
        yield _with_noise(np.concatenate(windows), noise, rng), labels, importance, dropout


def _with_noise(windows: Letters, noise: NDArray[np.float64], rng: np.random.Generator) -> Letters:
    changed = rng.random(windows.shape) < noise
    return np.where(changed, rng.choice(_LETTERS, windows.shape), windows)
