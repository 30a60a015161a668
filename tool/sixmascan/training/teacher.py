"""A small convolutional network, which learns more from few sites than trees do.

It is too slow to scan a genome, so it only scores the windows that trees are then fitted to.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.special import expit

from sixmascan.model.encodings import Windows
from sixmascan.terms import BASES, FLANK, WIDTH
from sixmascan.training.examples import Examples

Floats = NDArray[np.float32]
Kept = NDArray[np.bool_] | bool

_FILTERS = 48  # in each convolution
_HIDDEN = (128, 64)
_SITES, _NEGATIVES = 32, 224  # in a batch
_FEWEST_STEPS, _MOST_SITES = 300, 16_000  # an epoch is no longer than so many sites
_RATE, _DECAY = 5e-3, 0.15
_DROPPED = 80  # of every 256 outputs of the last convolution, in training
_CORE = np.isin(np.arange(WIDTH) - FLANK, range(-4, 10))
_SCORED_AT_ONCE = 512

_LETTERS = np.frombuffer(BASES.encode(), np.uint8)
_ONE_HOT = (np.arange(256)[:, None] == _LETTERS).astype(np.float32)


@dataclass(frozen=True)
class Plan:
    """A network's size, and how long it learns."""

    spans: tuple[int, ...]  # the neighbouring positions that each convolution reads
    epochs: int
    # Bases are changed at random, mostly far from the centre, so that no site is learnt by heart.
    core_noise: float

    @property
    def noise(self) -> NDArray[np.float64]:
        return np.where(_CORE, self.core_noise, 0.15) * (np.arange(WIDTH) != FLANK)

    @property
    def filter_outputs(self) -> list[int]:
        return [int(WIDTH - lost) * _FILTERS for lost in np.cumsum(np.array(self.spans) - 1)]


QUICK, THOROUGH = Plan((5,), 16, 0), Plan((5, 3), 32, 0.02)


class Layer(NamedTuple):
    """What one layer did with a batch."""

    runs: Floats  # its input, with a row for each run of positions in each window
    output: Floats  # with a row for each window; after ReLU, but for the last layer


@dataclass(frozen=True, eq=False)
class Teacher:
    """Layers with ReLU between them.

    Each applies its weights to every run of positions that they fit. For the layers after the
    convolutions, that is one run of all the positions.
    """

    weights: list[Floats]
    biases: list[Floats]

    @classmethod
    def untrained(cls, plan: Plan, outputs: int, rng: np.random.Generator) -> "Teacher":
        *early, last = plan.filter_outputs
        sizes = last, *_HIDDEN, outputs
        first, *later = plan.spans
        runs = first * len(BASES), *(span * _FILTERS for span in later)
        shapes = *((run, _FILTERS) for run in runs), *pairwise(sizes)
        weights = [rng.standard_normal(x, np.float32) * math.sqrt(2 / x[0]) for x in shapes]
        weights[-1][:] = weights[-1][:, :1] / 2  # the outputs start out alike
        biases = [np.zeros(size, np.float32) for size in (*early, *sizes)]
        # Each filter has a bias for each position, so that it can learn where its motif matters.
        for bias in biases[: len(runs)]:
            bias += rng.standard_normal(len(bias), np.float32) / 2
        return cls(weights, biases)

    @property
    def first_dense(self) -> Floats:
        return self.weights[-len(_HIDDEN) - 1]

    def margins(self, windows: Windows) -> Floats:
        """The first output's log odds."""
        parts = np.array_split(windows, len(windows) // _SCORED_AT_ONCE + 1)
        return np.concatenate([self.layers(part)[-1].output[:, 0] for part in parts])

    def layers(self, windows: Windows, kept: Kept = True) -> list[Layer]:
        """`kept` is false for the outputs of the last convolution that are dropped."""
        values, channels = _ONE_HOT.take(windows, axis=0).reshape(len(windows), -1), len(BASES)
        layers: list[Layer] = []
        for weight, bias in zip(self.weights, self.biases, strict=True):
            runs = _runs(values, len(weight), channels)
            values, channels = (runs @ weight).reshape(len(windows), -1), weight.shape[1]
            values += bias
            layers.append(Layer(runs, values))
            if len(layers) < len(self.weights):
                is_last_convolution = self.weights[len(layers)] is self.first_dense
                values *= (values > 0) & kept if is_last_convolution else values > 0
        return layers

    def gradients(
        self, windows: Windows, labels: Floats, weights: Floats, kept: Kept
    ) -> list[Floats]:
        """Of the weighted log loss, by each of `weights` and then each of `biases`."""
        layers = self.layers(windows, kept)
        error = (expit(layers[-1].output) - labels) * weights
        by_weight: list[Floats] = []
        by_bias: list[Floats] = []
        for weight in reversed(self.weights):
            by_bias.insert(0, error.sum(axis=0))
            error = error.reshape(-1, weight.shape[1])
            by_weight.insert(0, layers.pop().runs.T @ error)
            if layers:
                error = _passed_back(error, weight, layers[-1].output)
        return by_weight + by_bias


def _runs(values: Floats, size: int, channels: int) -> Floats:
    """From [window, position x channel], a row of `size` values for each position that has them."""
    runs = sliding_window_view(values, size, axis=1)[:, ::channels]
    return np.ascontiguousarray(runs.reshape(-1, size))


def _passed_back(error: Floats, weight: Floats, given: Floats) -> Floats:
    """From the error of each run's outputs to that of the layer's input, before its ReLU."""
    if len(error) == len(given):
        back = error @ weight.T
    else:
        back, size = np.zeros_like(given), error.size // len(given)
        for start in range(0, len(weight), _FILTERS):
            part = error @ weight[start : start + _FILTERS].T
            back[:, start : start + size] += part.reshape(len(given), -1)
    back *= given > 0
    return back


def fit_teacher(
    plan: Plan, own: Examples, related: Sequence[Windows], seed: Sequence[int]
) -> Teacher:
    """Each set of related sites gets an output of its own, against the same negatives."""
    rng = np.random.default_rng(seed)
    teacher = Teacher.untrained(plan, 1 + len(related), rng)
    parameters = teacher.weights + teacher.biases
    means, squares = ([np.zeros_like(x) for x in parameters] for _ in range(2))
    epoch = min(own.weights[own.labels].sum(), _MOST_SITES)
    steps = max(int(plan.epochs * epoch / _SITES), _FEWEST_STEPS)
    for step, batch in zip(range(1, steps + 1), _batches(plan, own, related, rng), strict=False):
        # AdamW, at a rate that rises for a tenth of the steps and then falls to 0.
        rate = _RATE * min(10 * step / steps, (1 - step / steps) / 0.9)
        gradients = teacher.gradients(*batch)
        for value, mean, square, gradient in zip(
            parameters, means, squares, gradients, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square) + 1e-14
            value -= rate * (mean / np.sqrt(square) + _DECAY * value)
    teacher.first_dense[:] *= 1 - _DROPPED / 256
    return teacher


def mutated(windows: Windows, chance: NDArray[np.float64], rng: np.random.Generator) -> Windows:
    """With a random base at each position, by that position's chance."""
    return np.where(
        rng.random(windows.shape) < chance, rng.choice(_LETTERS, windows.shape), windows
    )


def _batches(
    plan: Plan, own: Examples, related: Sequence[Windows], rng: np.random.Generator
) -> Iterator[tuple[Windows, Floats, Floats, Kept]]:
    """Windows, with their labels and their weights as [window, output], and the dropout."""
    sites, negatives = own.take(own.labels), own.take(~own.labels)
    chances = np.cumsum(sites.weights) / sites.weights.sum()
    negative_weights = (
        negatives.weights * len(negatives) / sites.weights.sum() * _SITES / _NEGATIVES
    )
    outputs = 1 + len(related)
    own_output = np.eye(outputs, dtype=np.float32).repeat(_SITES, axis=0)
    labels = (np.arange(len(own_output) + _NEGATIVES) < len(own_output)).astype(np.float32)
    noise, dropout_shape = plan.noise, (len(labels), plan.filter_outputs[-1])
    while True:
        chosen = rng.integers(len(negatives), size=_NEGATIVES)
        windows = [
            sites.windows[np.searchsorted(chances[:-1], rng.random(_SITES))],
            *(x[rng.integers(len(x), size=_SITES)] for x in related),
            negatives.windows[chosen],
        ]
        weights = np.vstack([own_output, negative_weights[chosen, None].repeat(outputs, axis=1)])
        kept = rng.integers(256, size=dropout_shape, dtype=np.uint8) >= _DROPPED
        noisy = mutated(np.concatenate(windows), noise, rng)
        yield noisy, labels[:, None], weights.astype(np.float32), kept
