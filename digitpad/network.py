"""The network of Andrew Ng's course: forward pass, cost, backpropagation, gradient check.

Names follow the course. `thetas` holds one matrix Θ a layer, whose first column is the
bias; `x` has one example a row; `y` has the wanted outputs. One departure: the course
puts a column of ones before each layer's input, and here the bias is added instead,
which spares a copy. Everything is computed in the precision of `x`.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

Array = np.ndarray
Thetas = Sequence[Array]


def sigmoid(z: Array) -> Array:
    """g(z) = 1 / (1 + e^-z), step by step in one array, which is faster than in four."""
    g = np.negative(z)
    np.minimum(g, 40, out=g)  # g is 0 to 17 places by then, and e^-z must not overflow
    np.exp(g, out=g)
    g += 1
    return np.divide(1, g, out=g)


def random_start(layers: Sequence[int], rng: np.random.Generator) -> list[Array]:
    """Small random weights. Equal ones would make every hidden unit learn the same."""
    return [
        rng.uniform(-1, 1, (outputs, 1 + inputs)) * np.sqrt(6 / (inputs + outputs))
        for inputs, outputs in pairwise(layers)
    ]


def weighted_sum(theta: Array, a: Array) -> Array:
    """z = Θ [1; a], for each row of `a`."""
    theta = theta.astype(a.dtype, copy=False)
    z = a @ theta[:, 1:].T
    z += theta[:, 0].copy()  # numpy adds a contiguous row much faster than a column
    return z


def forward(thetas: Thetas, x: Array) -> tuple[list[Array], Array]:
    """Every layer's activations, from `x` to the outputs, and the outputs' sums z."""
    activations = [x]
    for theta in thetas:
        z = weighted_sum(theta, activations[-1])
        activations.append(sigmoid(z))
    return activations, z


def errors(thetas: Thetas, activations: list[Array], y: Array) -> list[Array]:
    """Backpropagation: the error δ of every layer after the inputs."""
    deltas = [activations[-1] - y]
    for theta, a in zip(thetas[:0:-1], activations[-2:0:-1], strict=True):
        delta = deltas[0] @ theta[:, 1:].astype(a.dtype, copy=False)
        delta *= a
        delta *= 1 - a  # g'(z) = a (1 - a)
        deltas.insert(0, delta)
    return deltas


def misfit(z: Array, h: Array, y: Array) -> float:
    """The cost's first term: the mean of Σ -y log h - (1 - y) log(1 - h), for h = g(z).

    Rearranged so that the logarithm only sees numbers from 1/2 to 1. As the course
    writes it, a saturated unit gives log 0.
    """
    each = np.maximum(z, 0) - y * z - np.log(np.maximum(h, 1 - h))
    return float(each.sum()) / len(y)


def penalty(thetas: Thetas, lam: float, m: int) -> float:
    """The cost's second term: λ/2m ΣΘ², without the biases."""
    squares = sum(float(np.vdot(t, t) - t[:, 0] @ t[:, 0]) for t in thetas)
    return lam / (2 * m) * squares


def cost_and_gradient(
    thetas: Thetas, x: Array, y: Array, lam: float, m: int | None = None
) -> tuple[float, list[Array]]:
    """J and its gradient. If `x` is one batch of a training set, `m` is the set's size."""
    m = m or len(x)
    activations, z = forward(thetas, x)
    cost = misfit(z, activations[-1], y) + penalty(thetas, lam, m)

    ones = np.ones(len(x), x.dtype)
    gradients = []
    for theta, a, delta in zip(thetas, activations, errors(thetas, activations, y), strict=False):
        delta *= 1 / len(x)  # so that the sums over examples below are means
        gradient = np.zeros_like(theta)
        gradient[:, 1:] = delta.T @ a
        gradient += lam / m * theta
        gradient[:, 0] = ones @ delta  # the bias: its input is 1, and it has no penalty
        gradients.append(gradient)
    return cost, gradients


def unroll(thetas: Thetas) -> Array:
    """All weights as one new vector, which is what optimisers take."""
    return np.concatenate([theta.ravel() for theta in thetas])


def roll(vector: Array, layers: Sequence[int]) -> list[Array]:
    """The matrices inside an unrolled vector, as views of it."""
    thetas, start = [], 0
    for inputs, outputs in pairwise(layers):
        end = start + outputs * (1 + inputs)
        thetas.append(vector[start:end].reshape(outputs, 1 + inputs))
        start = end
    return thetas


class GradientCheck(NamedTuple):
    analytic: Array
    numeric: Array

    @property
    def relative_difference(self) -> float:
        norm = np.linalg.norm
        return float(norm(self.numeric - self.analytic) / norm(self.numeric + self.analytic))

    @property
    def passed(self) -> bool:
        return self.relative_difference < 1e-9


def check_gradient(layers: Sequence[int] = (3, 5, 3), lam: float = 1.0) -> GradientCheck:
    """Backpropagation beside central differences, on the course's small test network."""

    def sines(rows: int, columns: int) -> Array:
        return np.sin(np.arange(1, rows * columns + 1)).reshape(columns, rows).T / 10

    weights = unroll([sines(outputs, 1 + inputs) for inputs, outputs in pairwise(layers)])
    x = sines(5, layers[0])
    y = np.eye(layers[-1])[np.arange(1, 6) % layers[-1]]

    def cost(vector: Array) -> float:
        return cost_and_gradient(roll(vector, layers), x, y, lam)[0]

    step = 1e-4
    nudges = step * np.eye(len(weights))
    numeric = [(cost(weights + nudge) - cost(weights - nudge)) / (2 * step) for nudge in nudges]
    _, analytic = cost_and_gradient(roll(weights, layers), x, y, lam)
    return GradientCheck(unroll(analytic), np.array(numeric))
