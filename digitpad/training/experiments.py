"""Small experiments on the course's digits. Each ends in a sentence worked out from its results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from digitpad import bundled, network, progress
from digitpad.digits import targets
from digitpad.errors import Cancelled
from digitpad.evaluation import evaluate
from digitpad.model import Model
from digitpad.training.recipes import Material, choose, gather
from digitpad.training.run import Run
from digitpad.training.threads import one_thread


class Setup(NamedTuple):
    """How one trial differs from the course's run."""

    label: str
    hidden: int = 25
    lam: float = 2.0
    digits: int = 5000
    start: str = ""  # "zeros" or "random", for comparing the two
    iterations: int = 120


class Trial(NamedTuple):
    setup: Setup
    model: Model
    train: float
    validation: float


@dataclass(frozen=True)
class Experiment:
    question: str
    varied: str
    setups: Sequence[Setup]
    conclude: Callable[[Sequence[Trial]], str]


def run_trial(setup: Setup) -> Trial:
    settings = choose("course", setup.hidden, setup.lam, "lbfgs", iterations=setup.iterations)
    rows = np.arange(5000).reshape(10, 500)[:, : setup.digits // 10].ravel()
    material = replace(gather(settings), sets=[bundled.load("course").take(rows)])
    if setup.start:
        return _compare_start(setup, material)
    model = Run(settings, material).train()
    assert model.record
    if model.record.stopped:
        raise Cancelled
    last = model.record.curve[-1]
    return Trial(setup, model, last.train_accuracy, last.held_out_accuracy or 0.0)


def _compare_start(setup: Setup, material: Material) -> Trial:
    """In float64: the rounding of float32 is enough to make equal units drift apart."""
    from digitpad.training.full_batch import as_in_the_course  # scipy is slow to import

    (digits,) = material.sets
    start = network.random_start((400, setup.hidden, 10), np.random.default_rng(0))
    start = [theta * (setup.start == "random") for theta in start]
    x, y = digits.exact_inputs(slice(None), "course"), targets(digits.labels, np.float64)
    with progress.part(), one_thread():
        model = Model(as_in_the_course(start, x, y, setup.lam, setup.iterations), "course")
        return Trial(
            setup, model, *(evaluate(model, s).accuracy for s in (digits, material.held_out))
        )


def run_experiment(
    experiment: Experiment, watch: Callable[[Trial], None] = lambda trial: None
) -> list[Trial]:
    trials: list[Trial] = []
    share = 1 / len(experiment.setups)
    for setup in experiment.setups:
        with progress.part(len(trials) * share, share):
            trials.append(run_trial(setup))
        watch(trials[-1])
    return trials


def _best(trials: Sequence[Trial]) -> Trial:
    return max(trials, key=lambda trial: trial.validation)


def _gap(trial: Trial) -> str:
    return f"{100 * (trial.train - trial.validation):.1f} points"


def _on_logistic(trials: Sequence[Trial]) -> str:
    linear, hidden = trials
    return (
        f"Logistic regression reads {linear.validation:.1%} of the validation digits and the "
        f"network {hidden.validation:.1%}: with 25 hidden units it makes "
        f"{(1 - hidden.validation) / (1 - linear.validation):.0%} as many mistakes."
    )


def _on_lambda(trials: Sequence[Trial]) -> str:
    first, best, last = trials[0], _best(trials), trials[-1]
    return (
        f"Validation accuracy is best at λ = {best.setup.label} ({best.validation:.1%}). At "
        f"λ = {first.setup.label}, training accuracy is {_gap(first)} above validation; at "
        f"λ = {last.setup.label}, training accuracy itself is {last.train:.1%}."
    )


def _on_units(trials: Sequence[Trial]) -> str:
    best = _best(trials)
    enough = next(trial for trial in trials if trial.validation >= best.validation - 0.01)
    return (
        f"{best.setup.label} hidden units do best on validation ({best.validation:.1%}), and "
        f"{enough.setup.label} are enough to come within a point of that; "
        f"{trials[0].setup.label} give {trials[0].validation:.1%}."
    )


def different_units(model: Model) -> int:
    """How many hidden units are not, to within 1%, a copy of an earlier one."""
    rows = model.thetas[0]
    apart = np.linalg.norm(rows[:, None] - rows, axis=2)
    is_copy = np.tril(apart <= 0.01 * np.linalg.norm(rows, axis=1), -1).any(1)
    return int(np.count_nonzero(~is_copy))


def _on_zeros(trials: Sequence[Trial]) -> str:
    zeros, random = trials
    patterns = different_units(zeros.model)
    return (
        f"After {zeros.setup.iterations} steps from all zeros, the 25 hidden units show "
        f"{patterns} pattern{'s' * (patterns > 1)} between them and read {zeros.validation:.1%} "
        f"of the validation digits; from a random start they show {different_units(random.model)} "
        f"and read {random.validation:.1%}."
    )


def _on_digits(trials: Sequence[Trial]) -> str:
    few, many = trials[0], trials[-1]
    return (
        f"From {few.setup.label} to {many.setup.label} training digits, validation accuracy goes "
        f"from {few.validation:.1%} to {many.validation:.1%}, and its gap to training accuracy "
        f"from {_gap(few)} to {_gap(many)}."
    )


EXPERIMENTS = {
    "Hidden layer or none": Experiment(
        "What does a hidden layer add to logistic regression?",
        "model",
        [Setup("logistic regression", hidden=0), Setup("25 hidden units")],
        _on_logistic,
    ),
    "Sweep λ": Experiment(
        "How much should large weights be penalised?",
        "λ",
        [Setup(f"{lam:g}", lam=lam) for lam in (0, 0.3, 1, 3, 10, 30)],
        _on_lambda,
    ),
    "Sweep hidden units": Experiment(
        "How many hidden units are needed?",
        "hidden units",
        [Setup(str(units), hidden=units) for units in (2, 4, 9, 25, 49, 100)],
        _on_units,
    ),
    "Start from zeros": Experiment(
        "Why do the weights start at random?",
        "start",
        [
            Setup("all zeros", start="zeros", iterations=30),
            Setup("random", start="random", iterations=30),
        ],
        _on_zeros,
    ),
    "More digits": Experiment(
        "What do more training digits bring?",
        "training digits",
        [Setup(f"{count:,}", lam=1, digits=count) for count in (50, 150, 500, 1000, 2500, 5000)],
        _on_digits,
    ),
}
