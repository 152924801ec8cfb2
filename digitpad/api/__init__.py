"""digitpad from Python. These names are also found directly in `digitpad`; see docs/python.md.

Each function imports what only it needs, so that a script or a command starts soon.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from digitpad import arguments, evaluation
from digitpad.api.opening import Data, ModelSource, Source, load_data, load_model, save_model
from digitpad.model import Model, Reading
from digitpad.network import Array

if TYPE_CHECKING:
    from PIL.Image import Image

    from digitpad.checking.verdict import Verdict
    from digitpad.training.run import Snapshot

__all__ = ["check", "evaluate", "load_data", "load_model", "read", "save_model", "teach", "train"]


def read(source: "Data | Image | Array | list[Any]", model: ModelSource = None) -> list[Reading]:
    """A reading of each picture, drawing or row in `source`."""
    from digitpad.api.reading import readings

    return list(readings(source, load_model(model)))


def evaluate(
    data: Data, model: ModelSource = None, lam: float = 0.0, strict: bool = False
) -> evaluation.Evaluation:
    """A model's accuracy, cost and confusion matrix on labelled digits, and accuracy by writer.

    With `strict`, nothing is worked out about either file; see `load_model` and `load_data`.
    """
    from digitpad.training.settings import check_lambda

    lam = check_lambda(lam)
    return evaluation.evaluate(load_model(model, strict), load_data(data, strict=strict), lam)


def train(
    recipe: str | None = None,
    *,
    data: Data | list[Any] | None = None,
    lessons: Data | None = None,
    start: ModelSource = None,
    watch: Callable[["Snapshot"], None] | None = None,
    stop_after: int | None = None,
    **settings: Any,
) -> Model:
    """Train a model. `digitpad.training.settings.choose` lists the settings."""
    from digitpad.training.run import Run
    from digitpad.training.settings import choose, fixed_by
    from digitpad.training.training_set import gather

    first = None if start is None else load_model(start)
    if watch is not None and not callable(watch):
        raise arguments.wrong("`watch` must be a function", watch)
    if recipe is not None:
        settings["recipe"] = recipe
    if first and settings.get("tidy") is None:
        settings["tidy"] = first.tidy
    chosen = choose(**(fixed_by(first) if first else {}) | settings)
    data = [] if data is None else data if isinstance(data, list) else [data]
    sets = [load_data(each) for each in data]
    training_set = gather(chosen, sets, None if lessons is None else load_data(lessons), first)
    model = Run(chosen, training_set, watch, first, stop_after).train()
    return replace(model, name=f"{chosen.recipe} {model.description}")


def teach(data: Data, model: ModelSource = None) -> Model:
    """A copy of a model that has also learnt these digits, and not forgotten the rest."""
    from digitpad.training import teaching

    return teaching.teach(load_model(model), load_data(data))


def check(path: Source, functions: str | Sequence[str] = ()) -> "Verdict":
    """Run the cost and gradient of exercise 4 in a .py, .ipynb or .m file; say what is wrong."""
    from digitpad.checking import verdict

    names = [functions] if isinstance(functions, str) else functions
    if not isinstance(names, Sequence) or not all(isinstance(name, str) for name in names):
        raise arguments.wrong("`functions` must be the names of functions", functions)
    return verdict.check(arguments.path(path, "The code must be a file's name"), list(names))
