"""The training, validation and test accuracy of one of the library's models. Any thread may ask."""

from functools import cache
from typing import NamedTuple

from digitpad import bundled, held_out
from digitpad.digits import DigitSet
from digitpad.evaluation import accuracy
from digitpad.files.models import SHIPPED, shipped
from digitpad.library.library import Library
from digitpad.model import Model, Record
from digitpad.training import measuring
from digitpad.training.recipes import RECIPES, recipe_for


class Figure(NamedTuple):
    accuracy: float | None
    digits: str  # which digits it is on, or why there is none


def figures(library: Library, key: str, model: Model) -> list[Figure]:
    """A run's record has the first two, until a lesson or a unit switched off changes the model."""
    entry = library.entries.get(key)
    if model.record and not (model.off or model.lessons or (entry and entry.lessons)):
        first_two = recorded(model.record)
    else:
        first_two = [_training(model), _on_unseen(model, _held_back(library, key))]
    if key in SHIPPED and not model.off:
        return [*first_two, _shipped_test(key)]
    return [*first_two, _on_unseen(model, bundled.load("mnist-test"))]


@cache
def _shipped_test(key: str) -> Figure:
    """On a passing view of the set, so that an idle window does not keep 16 MB of its inputs."""
    model = shipped(key)
    unseen = held_out.unseen(model, bundled.load("mnist-test"))
    return Figure(accuracy(model, unseen.take(slice(None))), f"{len(unseen):,} {unseen.name}")


def recorded(record: Record) -> list[Figure]:
    last = record.curve[-1]
    held = "none could be held back" if last.held_out_accuracy is None else record.held_out
    return [Figure(last.train_accuracy, record.trained_on), Figure(last.held_out_accuracy, held)]


def digits_to_study(library: Library, key: str, model: Model) -> DigitSet:
    """The validation digits or, if there are none, others under a name that says so."""
    if unseen := held_out.unseen(model, _held_back(library, key)):
        return unseen
    return bundled.load("mnist-validation").take(slice(None), "MNIST digits it may have learnt")


def _held_back(library: Library, key: str) -> DigitSet:
    held = library.held_out(key)
    return bundled.load("mnist-validation") if held is None else held


def _training(model: Model) -> Figure:
    """On the digits of the record's own figure, where those can be had again."""
    if not (record := model.record):
        course = bundled.load("course")
        return Figure(accuracy(model, course), "the course's 5,000, which it probably learnt")
    whole = bundled.load(RECIPES[recipe_for(model.preparation)].data[0])
    (sample,) = measuring.sampled([whole], model.preparation)
    if record.settings.examples or not record.trained_on.endswith(f" of {whole.name}"):
        return Figure(None, "not measured again: the run's digits are not kept")
    return Figure(accuracy(model, sample), f"{len(sample):,} of {whole.name}")


def _on_unseen(model: Model, digits: DigitSet) -> Figure:
    if unseen := held_out.unseen(model, digits):
        return Figure(accuracy(model, unseen), f"{len(unseen):,} {unseen.name}")
    if model.learnt.is_known or not digits:
        return Figure(None, "it learnt these")
    return Figure(None, f"it may have learnt these; it reads {accuracy(model, digits):.2%}")
