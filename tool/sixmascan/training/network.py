"""A small convolutional network over a window's bases, and its gradients.

It learns much more from a few thousand sites than trees do, but is a thousand times too slow to
scan a genome. So it only scores the windows that trees are then fitted to.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.special import expit

from sixmascan.packed import Letters
from sixmascan.terms import BASES, WIDTH

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

CONVOLUTIONS = 3
_SPAN = 3  # the neighbouring positions that a convolution reads
_FILTERS = 32  # in each convolution
_HIDDEN = (128, 64)  # the units of the dense layers that follow
# The number of values that each convolution gives for a window.
_FILTER_OUTPUTS = [(WIDTH - (_SPAN - 1) * (i + 1)) * _FILTERS for i in range(CONVOLUTIONS)]
DROPOUT_SIZE = _FILTER_OUTPUTS[-1]
_SCORED_AT_ONCE = 128  # so that a batch stays in the processor's cache

_ONE_HOT = (np.arange(256)[:, None] == list(BASES.encode())).astype(np.float32)


class Activity(NamedTuple):
    """What one layer did with a batch."""

    runs: Floats  # its input, with a row for each run of positions in each window
    output: Floats  # with a row for each window


@dataclass(frozen=True, eq=False)
class Network:
    """Layers with ReLU between them.

    Each applies its weights to every run of positions that they fit. For a dense layer, that is
    one run of all the positions.
    """

    weights: list[Floats]
    biases: list[Floats]

    @classmethod
    def untrained(cls, outputs: int, rng: np.random.Generator) -> "Network":
        def noise(*shape: int) -> Floats:
            return rng.standard_normal(shape, np.float32)

        channels = [len(BASES), *[_FILTERS] * (CONVOLUTIONS - 1)]
        shapes = [(_SPAN * count, _FILTERS) for count in channels]
        shapes += pairwise([DROPOUT_SIZE, *_HIDDEN, outputs])
        weights = [noise(inputs, units) * math.sqrt(2 / inputs) for inputs, units in shapes]
        weights[-1][:] = weights[-1][:, :1] / 2  # the outputs start out alike
        # Each filter has a bias for each position, so that it can learn where its motif matters.
        biases = [noise(size) * np.float32(0.5) for size in _FILTER_OUTPUTS]
        biases += [np.zeros(size, np.float32) for size in (*_HIDDEN, outputs)]
        return cls(weights, biases)

    def margins(self, windows: Letters) -> Floats:
        """The first output's log odds."""
        parts = np.array_split(windows, len(windows) // _SCORED_AT_ONCE + 1)
        return np.concatenate([self.run(part)[-1].output[:, 0] for part in parts])

    def run(self, windows: Letters, dropout: Mask | None = None) -> list[Activity]:
        """`dropout` is false for the outputs of the last convolution that are left out."""
        values = _ONE_HOT.take(windows, axis=0).reshape(len(windows), WIDTH * len(BASES))
        channels, activities = len(BASES), []
        for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True), 1):
            runs = _runs(values, len(weight), channels)
            values, channels = (runs @ weight).reshape(len(windows), len(bias)), weight.shape[1]
            values += bias
            if layer < len(self.weights):
                np.maximum(values, 0, out=values)
            if layer == CONVOLUTIONS and dropout is not None:
                values *= dropout
            activities.append(Activity(runs, values))
        return activities

    def gradients(
        self, windows: Letters, labels: Floats, importance: Floats, dropout: Mask
    ) -> list[Floats]:
        """Of the log loss, by each of `weights` and then each of `biases`.

        `importance` weighs each window's loss at each output.
        """
        activities = self.run(windows, dropout)
        error = (expit(activities[-1].output) - labels) * importance
        by_weight: list[Floats] = []
        by_bias: list[Floats] = []
        for weight in reversed(self.weights):
            by_bias.insert(0, error.sum(axis=0))
            error = error.reshape(-1, weight.shape[1])
            by_weight.insert(0, activities.pop().runs.T @ error)
            if activities:
                error = _passed_back(error, weight, activities[-1].output)
        return by_weight + by_bias


def _runs(values: Floats, size: int, channels: int) -> Floats:
    """From [window, position x channel], a row of `size` values for each position that has them."""
    runs = sliding_window_view(values, size, axis=1)[:, ::channels]
    return np.ascontiguousarray(runs.reshape(-1, size))


def _passed_back(error: Floats, weight: Floats, given: Floats) -> Floats:
    """From the error of each run's outputs to that of the layer's input, before its ReLU."""
    is_dense = len(error) == len(given)
    if is_dense:
        back = error @ weight.T
    else:
        back, size = np.zeros_like(given), error.size // len(given)
        for start in range(0, len(weight), _FILTERS):
            part = error @ weight[start : start + _FILTERS].T
            back[:, start : start + size] += part.reshape(len(given), -1)
    back *= given > 0
    return back
