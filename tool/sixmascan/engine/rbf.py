"""The RBF SVM, as a second layer."""

import math

import numpy as np
from numpy.typing import NDArray

from sixmascan.engine.steps import MARGIN, OUTPUTS, Batch, Step
from sixmascan.jit.arguments import Doubles, Float, Int64s
from sixmascan.jit.compiler import Call
from sixmascan.jit.kernel import Kernel
from sixmascan.jit.values import F32, F64
from sixmascan.model.stack import Rbf

_RBF_ERROR = 1e-7  # of the margin, from the terms that are left out
_VECTORS_AT_ONCE = 4096  # support vectors, which bounds the memory that the series takes to build


def sum_rbf(rbf: Rbf) -> Step:
    """A step that leaves the SVM's margin in the MARGIN channel.

    Thousands of Gaussians over the unit cube add up to one smooth function of three numbers. A few
    hundred terms of its Chebyshev series give it more exactly than a float can hold.
    """
    degree = 16 + math.ceil(6 * math.sqrt(rbf.gamma))
    angles = np.pi * (np.arange(degree) + 0.5) / degree
    to_series = np.cos(np.outer(angles, np.arange(degree))) * 2 / degree
    to_series[:, 0] /= 2
    nodes = (np.cos(angles) + 1) / 2
    series = np.zeros((degree,) * 3)
    for first in range(0, len(rbf.vectors), _VECTORS_AT_ONCE):
        part = slice(first, first + _VECTORS_AT_ONCE)
        x, y, z = np.exp(-rbf.gamma * (rbf.vectors[part].T[..., None] - nodes) ** 2) @ to_series
        for terms, factors in zip(series, x.T, strict=True):
            terms += (y.T * (rbf.weights[part] * factors)) @ z
    return Step(
        Call(_sum_rbf, degree, series=series, lengths=_lengths_needed(series), bias=rbf.bias)
    )


def _lengths_needed(series: NDArray[np.float64]) -> NDArray[np.int64]:
    """How many terms to keep along the last axis. No polynomial exceeds 1, so tails are bounded."""
    tails = np.cumsum(np.abs(series[..., ::-1]), axis=-1)
    ordered = np.sort(tails[..., -1], axis=None)
    left_out_whole = np.searchsorted(np.cumsum(ordered), _RBF_ERROR / 2)
    kept = max(len(ordered) - int(left_out_whole), 1)
    negligible = ordered[left_out_whole - 1] if left_out_whole else 0
    lengths = (tails > _RBF_ERROR / 2 / kept).sum(axis=-1)
    return np.where(tails[..., -1] < negligible, 0, lengths).astype(np.int64)


def _sum_rbf(k: Kernel, degree: int, *, series: Doubles, lengths: Int64s, bias: Float) -> None:
    batch = Batch(k, k.shared)
    lanes = k.cpu.width  # eight vectors, to keep the adders busy
    doubles = F64.times(lanes)
    polynomials = k.array(doubles, 3 * degree)
    with k.loop(0, batch.size.now, lanes) as site:
        with k.loop(0, 3) as axis:
            output = (batch.channel(axis + OUTPUTS) + site).of(F32.times(lanes)).now
            chebyshev = polynomials + axis * degree
            chebyshev[0], chebyshev[1] = 1, output.to(F64) * 2 - 1
            with k.loop(2, degree) as n:
                chebyshev[n] = chebyshev[1] * chebyshev[n - 1] * 2 - chebyshev[n - 2]

        total = k.variable(doubles, 0)
        with k.loop(0, degree) as x, k.loop(0, degree) as y:
            line = x * degree + y
            with k.when(lengths[line] > 0):
                along_z = k.variable(doubles, 0)
                with k.loop(0, lengths[line]) as z:
                    along_z.now += polynomials[z + 2 * degree] * series[line * degree + z]
                total.now += along_z.now * polynomials[x] * polynomials[y + degree]
        (batch.channel(MARGIN) + site).of(F32.times(lanes)).now = total.now.to(F32) + bias
