"""An experiment, its trials, and running them. A trial is an ordinary run with a label."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from digitpad import network, progress
from digitpad.digits import DigitSet, targets
from digitpad.errors import Cancelled, Diverged
from digitpad.model import Model, Point, Record, Settings
from digitpad.training.run import Run, Snapshot
from digitpad.training.settings import choose
from digitpad.training.training_set import gather

GRADIENT_SAMPLE = 1000  # digits


class Trial(NamedTuple):
    label: str
    record: Record
    model: Model | None  # None if it diverged
    gradient_sizes: tuple[float, ...]  # of each layer, before the first step, for a chart of them

    @property
    def last(self) -> Point:
        return self.record.curve[-1]

    @property
    def train(self) -> float:
        return self.last.train_accuracy

    @property
    def validation(self) -> float:
        return self.last.held_out_accuracy or 0.0


@dataclass(frozen=True)
class Experiment:
    question: str
    method: str  # what the trials have in common, in words
    varied: str
    chart: Literal["accuracy", "cost", "gradients", "units"]
    conclude: Callable[[Sequence[Trial]], str]  # is handed only the trials that did not diverge
    trials: Mapping[str, Mapping[str, Any]]  # each one's label, and its own arguments of `choose`
    common: Mapping[str, Any] = field(default_factory=dict)  # the arguments that all share

    def settings(self, label: str) -> Settings:
        return choose(**{"recipe": "course", **self.common, **self.trials[label]})

    def name(self, label: str) -> str:
        return f"{self.varied}: {label}"

    def sentence(self, trials: Sequence[Trial]) -> str:
        """What happened, whatever that was."""
        finished = [trial for trial in trials if trial.model]
        clauses = [self.conclude(finished)] if finished else []
        clauses += [
            f"“{self.name(trial.label)}” diverged by step {trial.last.step:,}"
            for trial in trials
            if not trial.model
        ]
        return "; ".join(clauses) + "."


def run_experiment(
    experiment: Experiment, watch: Callable[[Trial], None] = lambda trial: None
) -> list[Trial]:
    trials: list[Trial] = []
    share = 1 / len(experiment.trials)
    for label in experiment.trials:
        with progress.part(len(trials) * share, share):
            trials.append(run_trial(experiment, label))
        watch(trials[-1])
    return trials


def run_trial(experiment: Experiment, label: str) -> Trial:
    """Only what its chart shows is measured now, which spares most trials a third of their time."""
    settings = experiment.settings(label)
    training_set = gather(settings)
    sizes: list[float] = []

    def measure_start(snapshot: Snapshot) -> None:
        sizes.extend(gradient_sizes(snapshot.model, training_set.like_held_out[0]))
        run.watch = None

    run = Run(settings, training_set, measure_start if experiment.chart == "gradients" else None)
    try:
        model = run.train()
    except Diverged as diverged:
        return Trial(label, diverged.record, None, tuple(sizes))
    assert model.record
    if model.record.stopped:  # half a trial cannot be compared with whole ones
        raise Cancelled
    with progress.part():
        _ = model.record.curve[0 if experiment.chart == "cost" else -1 :]
    return Trial(label, model.record, model, tuple(sizes))


def gradient_sizes(model: Model, digits: DigitSet) -> list[float]:
    """The root mean square of each layer's gradient, without the penalty."""
    rows = np.random.default_rng(0).permutation(len(digits))[:GRADIENT_SAMPLE]
    x, y = digits.inputs(model.preparation)[rows], targets(digits.labels[rows], model.output)
    _, gradients = network.cost_and_gradient(model.thetas, x, y, lam=0, units=model.units)
    return [float(np.sqrt(np.mean(gradient**2))) for gradient in gradients]
