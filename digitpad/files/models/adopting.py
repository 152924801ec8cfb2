"""Making a `Model` of someone else's network, and saying what had to be worked out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitpad import network
from digitpad.errors import BadInput
from digitpad.files.models import search
from digitpad.files.models.folding import balanced, fold
from digitpad.files.models.matrices import check_numbers, check_size, transposed, wrong_outputs
from digitpad.files.models.search import SetUp
from digitpad.files.models.steps import Design
from digitpad.model import Learnt, Model
from digitpad.words import listed

POOR = 0.88  # a network that was trained to the end reads more of the digits, even with one layer
SAMPLE = 1000  # digits on which the sizes of activations are judged


def adopt(designs: Sequence[Design], name: str, has_thetas: bool, strict: bool) -> Model:
    """`has_thetas` says that its layers are named as the course names them."""
    for design in designs:
        _check(design)
    is_the_courses = has_thetas or designs[0].layers[0].weights.shape[1] == 400
    course = search.as_in_the_course(designs[0])
    if is_the_courses or strict:  # no other note gives its accuracy
        course = search.tried(course, keep_labels=True)
    found = search.best(designs, is_the_courses)
    outputs = len(found.design.layers[-1].bias)
    if outputs > 10 and (strict or found.accuracy < search.CONVINCING):
        raise wrong_outputs(outputs)
    model, lacking = _model(course if strict else found, is_the_courses or strict)
    right = _accuracy(model)

    unlike, notes = listed(_departures(found, course)), []
    if strict and unlike:
        notes.append(
            f"{name} was taken as the course's files are, and reads {right:.0%} of bundled digits. "
            f"It would read {found.accuracy:.0%} with {unlike}."
        )
    elif is_the_courses and unlike:
        notes.append(
            f"Unlike the course's files, {name} has {unlike}. Taken that way, it reads "
            f"{found.accuracy:.0%} of bundled digits instead of {course.accuracy:.0%}."
        )
    elif not (is_the_courses or strict) and found.accuracy >= search.CHANCE:
        usual = search.as_in_tutorials(found.design)
        said = [found.units.words, found.inputs.words, *_departures(found, usual)]
        notes.append(
            f"Tried on bundled digits, {name} reads best ({found.accuracy:.0%}) with "
            f"{listed(dict.fromkeys(filter(None, said)))}."
        )
    if len(model.thetas) < len(found.design.layers) and not (lacking or strict):
        notes.append("Layers with no activation between them act as one, and are shown as one.")
    if outputs > 10:
        notes.append(f"Of its {outputs} outputs, only the ten that stand for digits were kept.")
    if lacking:
        notes.append(
            f"digitpad cannot reproduce {name} exactly: it has {listed(lacking)}. "
            f"What you see is the nearest network that it can run, which reads {right:.1%} of "
            f"bundled digits; the real one reads {(course if strict else found).accuracy:.1%}."
        )
    if found.accuracy < (search.CONVINCING if model.side == 20 else POOR):  # from far fewer digits
        notes.append(
            f"{name} reads only {found.accuracy:.0%} of the bundled digits, and no usual order, "
            "kind of unit or scale of input does much better. It was trained too little or on "
            "other digits, or has a step that the file does not show and digitpad cannot reproduce."
        )
    return replace(model, name=name, notes=tuple(notes))


def _check(design: Design) -> None:
    if not (layers := design.layers):
        raise BadInput("it has no dense layer")
    width = layers[0].weights.shape[1]
    if width not in search.SIDES:
        raise BadInput(f"it takes {width} inputs instead of 784 (28x28) or 400 (20x20)")
    for number, (weights, bias) in enumerate(layers, 1):
        if weights.shape[1] != width:
            raise BadInput(f"its layer {number} takes {weights.shape[1]} inputs, but gets {width}")
        check_numbers(f"its layer {number}", np.column_stack([bias, weights]))
        width = len(weights)
    if width < 10:
        raise wrong_outputs(width)
    check_size([len(layer.bias) for layer in layers[:-1]])


def _model(set_up: SetUp, is_the_courses: bool) -> tuple[Model, list[str]]:
    """The model, with upright pixels and zero first, and what it lacks of the real network."""
    x = set_up.x(SAMPLE).astype(float)
    thetas, activation, output, lacking = fold(set_up.steps, x)
    for number, theta in enumerate(thetas, 1):
        check_numbers(f"its layer {number}", theta)
    check_size([len(theta) for theta in thetas[:-1]])
    thetas[-1] = thetas[-1][set_up.rows()]
    if activation == "relu":
        thetas = balanced(thetas, x)
    if output is None:
        # Either kind gives the same readings. Sigmoid outputs learn to fire one at a time.
        _, z = network.forward(thetas, x, network.Units(activation))
        fires_one = is_the_courses or (z > 0).sum(1).mean() < 1.2
        output = "sigmoid" if activation == "sigmoid" and fires_one else "softmax"
    if set_up.by_columns:
        thetas[0][:, 1:] = transposed(thetas[0][:, 1:])
    model = Model(thetas, set_up.inputs.preparation, activation=activation, output=output)
    # The course's 20x20 digits are among MNIST's training digits. Other scripts take the validation
    # digits too, and Kaggle's file or a random split mixes in the test digits.
    return model if model.side == 20 else replace(model, learnt=Learnt(is_known=False)), lacking


def _accuracy(model: Model) -> float:
    x = search.prepared(model.preparation, len(search.digits()))
    return float(np.mean(model.forward(x)[1].argmax(1) == search.digits().labels))


def _departures(found: SetUp, usual: SetUp) -> list[str]:
    words = [
        found.units.words if found.units.words != usual.units.words else "",
        found.inputs.words if found.inputs.words != usual.inputs.words else "",
    ]
    if found.by_columns != usual.by_columns:
        words.append(f"pixels that run by {'columns' if found.by_columns else 'rows'}")
    if found.zero_last != usual.zero_last:
        words.append(f"zero as its {'last' if found.zero_last else 'first'} output")
    return [*filter(None, words), *found.design.remarks]
