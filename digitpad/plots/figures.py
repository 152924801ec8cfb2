"""The window's plots as matplotlib figures, for a notebook: `digitpad.figures`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from digitpad.digits import DigitSet
from digitpad.errors import BadInput
from digitpad.evaluation import Evaluation, verdicts
from digitpad.model import Model
from digitpad.network import Array
from digitpad.plots import forward, learning, mistakes, overview, why
from digitpad.plots.sheet import Sheet
from digitpad.plots.theme import LIGHT


def _figure(width: int, height: int, plot: Callable[..., None], *data: Any) -> Figure:
    sheet = Sheet(width, height, LIGHT)
    plot(sheet, *data)
    return sheet.figure


def _input(model: Model, digit: Array) -> Array:
    return model.prepare(digit[None])[0]


def hidden_units(model: Model) -> Figure:
    return _figure(420, 520, overview.hidden_units, model)


def curves(*models: Model) -> Figure:
    """The learning curves of one model, or of several laid over each other."""
    runs = [(model.name, model.record) for model in models if model.record]
    if len(runs) < len(models):
        raise BadInput("Only a model trained by digitpad has learning curves.")
    return _figure(760, 320, overview.curves, runs)


def confusion(evaluation: Evaluation) -> Figure:
    return _figure(480, 360, overview.confusion, evaluation.confusion, evaluation.name)


def gallery(model: Model, digits: DigitSet, seed: int = 0) -> Figure:
    """100 random digits with their readings."""
    some = digits.take(np.random.default_rng(seed).permutation(len(digits))[:100])
    read = verdicts(model.outputs_on(some), some.labels, model.threshold)
    return _figure(820, 480, mistakes.gallery, digits.name, some.examples, some.labels, read)


# Below, `digit` is one of a set's `examples`.


def reading(model: Model, digit: Array) -> Figure:
    return _figure(520, 280, overview.reading, model, _input(model, digit))


def forward_pass(model: Model, digit: Array) -> Figure:
    return _figure(820, 480, forward.forward_pass, model, _input(model, digit))


def evidence(model: Model, digit: Array, other: int | None = None) -> Figure:
    return _figure(820, 380, why.evidence, model, _input(model, digit), other)


def backpropagation(model: Model, digit: Array, label: int) -> Figure:
    return _figure(860, 420, learning.backpropagation, model, _input(model, digit), label, 1)
