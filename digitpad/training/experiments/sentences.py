"""What happened in each experiment, without the full stop.

These give figures, and compare only by working the comparison out, so they hold for any result.
Each is handed at least one trial, but not those that diverged.
"""

from collections.abc import Sequence

import numpy as np

from digitpad import tidiness
from digitpad.model import Model
from digitpad.training.experiments.trials import Trial
from digitpad.words import listed


def on_hidden_layer(trials: Sequence[Trial]) -> str:
    wrong = listed(f"{1 - trial.validation:.1%} with {trial.label}" for trial in trials)
    return f"The share of validation digits that are misread is {wrong}"


def on_lambda(trials: Sequence[Trial]) -> str:
    best = _best(trials)
    ends = listed(f"{_both(trial)} at λ = {trial.label}" for trial in _ends(trials))
    return (
        f"Validation accuracy is best at λ = {best.label} ({best.validation:.1%}); "
        f"training and validation accuracy are {ends}"
    )


def on_tidiness(trials: Sequence[Trial]) -> str:
    scores = listed(f"{trial.validation:.1%} at tidiness {trial.label}" for trial in trials)
    looks = listed(f"{tidiness.roughness(t.model.thetas[0]):.2f}" for t in trials if t.model)
    return f"Validation accuracy is {scores}; the units' roughness is {looks}, where noise has 3.8"


def on_units(trials: Sequence[Trial]) -> str:
    first, best = trials[0], _best(trials)
    enough = next(trial for trial in trials if trial.validation >= best.validation - 0.01)
    return (
        f"Validation accuracy is {first.validation:.1%} with {first.label} hidden units and best "
        f"with {best.label} ({best.validation:.1%}); {enough.label} are enough to come within a "
        "point of the best"
    )


def on_digits(trials: Sequence[Trial]) -> str:
    ends = listed(f"{_both(trial)} with {trial.label} digits" for trial in _ends(trials))
    return f"Training and validation accuracy are {ends}"


def on_rate(trials: Sequence[Trial]) -> str:
    costs = listed(f"{trial.last.train_cost:.2f} at α = {trial.label}" for trial in trials)
    return f"The cost ends at {costs}"


def on_batch(trials: Sequence[Trial]) -> str:
    def told(trial: Trial) -> str:
        steps, cost = trial.last.step, trial.last.train_cost
        return f"{cost:.2f} with batches of {trial.label} ({steps:,} steps)"

    best = min(trials, key=lambda trial: trial.last.train_cost or 0.0)
    others = [told(trial) for trial in _ends(trials) if trial is not best]
    lowest = f"After the same number of passes, the lowest cost is {told(best)}"
    return f"{lowest}, against {listed(others)}" if others else lowest


def on_start(trials: Sequence[Trial]) -> str:
    scores = listed(f"{trial.validation:.1%} from the {trial.label} start" for trial in trials)
    patterns = [different_units(trial.model) for trial in trials if trial.model]
    fewest = min(patterns)
    kinds = "all alike" if fewest == 1 else f"of {fewest} kinds"
    return (
        f"Validation accuracy is {scores}; the {trials[patterns.index(fewest)].label} start "
        f"leaves the hidden units {kinds}"
    )


def on_depth(trials: Sequence[Trial]) -> str:
    def share(trial: Trial) -> str:
        first, *_, last = trial.gradient_sizes
        if not first or not last:
            return f"{first:.2g} against {last:.2g}"
        times = float(f"{max(first, last) / min(first, last):.2g}")
        return f"{times:,g} times {'smaller' if first < last else 'larger'}"

    shares = listed(f"{share(trial)} with {trial.label}" for trial in trials)
    scores = listed(f"{trial.validation:.1%}" for trial in trials)
    return (
        f"Beside the last layer's gradient, the first layer's starts out {shares}; "
        f"validation accuracy ends at {scores}"
    )


def different_units(model: Model) -> int:
    """How many hidden units are not, to within 1%, a copy of an earlier one."""
    rows = model.thetas[0]
    return sum(
        not np.any(
            np.linalg.norm(rows[:i] - row, axis=1) <= 0.01 * np.linalg.norm(rows[:i], axis=1)
        )
        for i, row in enumerate(rows)
    )


def _best(trials: Sequence[Trial]) -> Trial:
    return max(trials, key=lambda trial: trial.validation)


def _ends(trials: Sequence[Trial]) -> Sequence[Trial]:
    return [trials[0], trials[-1]] if len(trials) > 1 else trials


def _both(trial: Trial) -> str:
    return f"{trial.train:.1%} and {trial.validation:.1%}"
