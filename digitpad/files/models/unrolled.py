"""Layers that were unrolled into vectors. A vector's length allows few shapes."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import Literal

import numpy as np

from digitpad import limits
from digitpad.files.models.names import in_order
from digitpad.files.models.search import SIDES
from digitpad.files.models.steps import Dense, Design, Step, dense
from digitpad.network import Array

Order = Literal["F", "C"]
ORDERS: dict[Order, tuple[str, ...]] = {"F": (), "C": ("layers that are unrolled by rows",)}
BIASES = {
    "first": (),
    "last": ("each bias after its unit's weights",),
    "after": ("each layer's biases after its weights",),
    "at the end": ("all the biases after all the weights",),
}
MOST_VECTORS = 3


def all_in_one(arrays: dict[str, Array]) -> Iterator[Design]:
    """From a vector that holds the whole network, like the course's nn_params."""
    vectors = [name for name, a in arrays.items() if a.ndim == 1 and any(shapes_for(len(a)))]
    # A workspace has the starting weights too, under a longer name.
    names = sorted(vectors, key=len)[:MOST_VECTORS]
    shaped = [(name, shape) for name in names for shape in shapes_for(len(arrays[name]))]
    for name, shape in sorted(shaped, key=lambda pair: len(pair[1])):
        for bias, order in product(BIASES, ORDERS):
            steps: list[Step | None] = []
            for layer in _rolled(arrays[name], shape, order, bias):
                steps += [layer, None]
            yield Design(steps[:-1], ORDERS[order] + BIASES[bias], frozenset({name}))


def shapes_for(length: int) -> Iterator[tuple[int, ...]]:
    """The networks with up to two hidden layers that have this many weights and biases."""
    for inputs in SIDES:
        if length == 10 * (inputs + 1):
            yield inputs, 10
        first, over = divmod(length - 10, inputs + 11)
        if not over and 0 < first <= limits.UNITS.most:
            yield inputs, first, 10
        for wider in range(10, min(first, limits.UNITS.most) + 1):
            second, over = divmod(length - 10 - wider * (inputs + 1), wider + 11)
            if not over and 10 <= second <= 2 * wider and wider + second <= limits.UNITS.most:
                yield inputs, wider, second, 10


def _rolled(vector: Array, shape: Sequence[int], order: Order, bias: str) -> Iterator[Dense]:
    at, at_the_end = 0, len(vector) - sum(shape[1:])
    for inputs, units in pairwise(shape):
        part = vector[at : at + units * (inputs + (bias != "at the end"))]
        at += len(part)
        if bias in ("first", "last"):
            theta, column = part.reshape(units, -1, order=order), -1 if bias == "last" else 0
            yield dense(np.delete(theta, column, axis=1), theta[:, column])
            continue
        weights = part[: units * inputs].reshape(units, inputs, order=order)
        yield dense(weights, part[-units:] if bias == "after" else vector[at_the_end:][:units])
        at_the_end += units


def one_by_one(arrays: dict[str, Array]) -> Iterator[dict[str, Array]]:
    """The arrays with each layer's own vector made a matrix again, in either order."""
    by_length = sorted(arrays, key=lambda name: -arrays[name].size)
    for names, inputs, extra in product((in_order(arrays), by_length), SIDES, (0, 1)):
        width, shapes = inputs, {}
        for name in names:
            units, over = divmod(arrays[name].size, width + extra)
            if arrays[name].ndim == 1 and not over and units >= 10:
                width, shapes[name] = units, (units, width + extra)
        if width == 10:
            for order in ORDERS:
                yield arrays | {n: arrays[n].reshape(s, order=order) for n, s in shapes.items()}
