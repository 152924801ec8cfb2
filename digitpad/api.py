"""digitpad from Python. These names are also found directly in `digitpad`; see docs/python.md."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from digitpad import evaluation, network
from digitpad.digits import DigitSet
from digitpad.errors import BadInput
from digitpad.files import models, sources
from digitpad.files.pixels import digit_set
from digitpad.files.strokes import from_json
from digitpad.ink.split import split_strokes
from digitpad.model import Model, Reading
from digitpad.training import recipes, teaching
from digitpad.training.run import Run, Snapshot

Source = str | PathLike[str]
Data = DigitSet | Source | tuple[Any, Any]


def load_model(source: Model | Source | None = None) -> Model:
    """A model from an .npz or .mat file, or the shipped "pad" (the default) or "course"."""
    if isinstance(source, Model):
        return source
    if source is None or source in models.SHIPPED:
        return models.shipped(str(source or "pad"))
    return models.load_model(Path(source))


def save_model(model: Model, path: Source) -> None:
    """Write a model as .npz or as the course's .mat, replacing any file of that name."""
    models.save_model(model, Path(path))


def load_data(source: Data) -> DigitSet:
    """Digits from a file, a folder, a bundled name such as "course", or a pair of arrays (X, y)."""
    if isinstance(source, DigitSet):
        return source
    if isinstance(source, tuple):
        x, y = source
        return digit_set("arrays", np.asarray(x), None if y is None else np.asarray(y))
    return sources.load_data(source if isinstance(source, str) else Path(source))


def read(source: Data | list[Any], model: Model | Source | None = None) -> list[Reading]:
    """A reading of each picture, drawing or row in `source`, which may be a list of strokes."""
    return list(readings(source, load_model(model)))


def readings(
    source: Data | list[Any], model: Model, load: Callable[[Data], DigitSet] = load_data
) -> Iterator[Reading]:
    if isinstance(source, list):
        drawing = from_json({"strokes": [np.asarray(stroke).tolist() for stroke in source]})
        yield model.read(split_strokes(drawing.strokes), "strokes")
    elif (
        isinstance(source, str | PathLike)
        and not sources.is_bundled(source)
        and sources.kind_of(Path(source)) in ("picture", "folder", "strokes")
    ):
        for where, rows in sources.written_in(Path(source)):
            yield model.read(rows, where)
    else:
        digits = load(source)
        name = source if isinstance(source, str | PathLike) else digits.name
        for row, outputs in enumerate(network.sigmoid(evaluation.sums(model, digits)), 1):
            yield Reading(((model.guess(outputs),),), f"{name}:{row}")


def evaluate(
    data: Data, model: Model | Source | None = None, lam: float = 0.0
) -> evaluation.Evaluation:
    """A model's accuracy, cost and confusion matrix on labelled digits."""
    recipes.check_lambda(lam)
    return evaluation.evaluate(load_model(model), load_data(data), lam)


def train(
    recipe: str | None = None,
    *,
    data: Data | list[Any] | None = None,
    lessons: Data | None = None,
    start: Model | Source | None = None,
    watch: Callable[[Snapshot], None] = lambda snapshot: None,
    stop_after: int | None = None,
    **settings: Any,
) -> Model:
    """Train a model. The settings are hidden, lam, optimizer, rate, iterations and seed."""
    first = None if start is None else load_model(start)
    if first:
        settings.setdefault("hidden", first.layers[1:-1])
    if stop_after is not None and stop_after < 1:
        raise BadInput("A run can only be stopped after 1 step or more.")
    chosen = recipes.choose(recipe or (first.preparation if first else "pad"), **settings)
    data = [] if data is None else data if isinstance(data, list) else [data]
    sets = [load_data(each) for each in data]
    material = recipes.gather(chosen, sets, None if lessons is None else load_data(lessons))
    model = Run(chosen, material, watch, first, stop_after).train()
    return replace(model, name=f"{chosen.recipe} {model.shape}")


def teach(data: Data, model: Model | Source | None = None) -> Model:
    """A copy of a model that has also learnt these digits, and not forgotten the rest."""
    return teaching.teach(load_model(model), load_data(data))
