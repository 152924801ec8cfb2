"""The points of a run's curve: quick figures, in float32, on samples of the digits."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from digitpad import bundled, network
from digitpad.digits import NOT_A_DIGIT, DigitSet, targets
from digitpad.evaluation import are_right, confusion
from digitpad.model import Point
from digitpad.network import Array, Thetas
from digitpad.training.feed import Feed
from digitpad.training.objective import Objective
from digitpad.training.training_set import TrainingSet

SAMPLE = 5000  # the curves are measured on at most this many digits of each kind
GLANCE = 128  # digits, which are enough to tell whether a run may be diverging
REFUSED = 0.015  # the share of held-out digits that the threshold may call "not a digit"
PLAIN_THRESHOLD = 0.3  # for "?", where no held-out digits can set a better one


class Sample(NamedTuple):
    x: Array
    y: Array
    labels: Array


class Measured(NamedTuple):
    point: Point
    threshold: float
    confusion: Array  # on the held-out digits


class Gauge:
    """Training and validation are measured alike: on like digits, undistorted, without penalty.

    J is measured on what the optimiser is fed.
    """

    def __init__(
        self,
        objective: Objective,
        training_set: TrainingSet,
        feed: Feed,
        preparation: str,
        threshold: float = 0.0,
    ) -> None:
        self._objective, self._threshold = objective, threshold or PLAIN_THRESHOLD
        self._can_refuse = training_set.has_non_digits  # or it cannot tell a scribble
        self._preparation = preparation
        self._like, self._unseen = (
            sampled(training_set.like_held_out, preparation),
            sampled([training_set.held_out], preparation),
        )
        rows = _spread(len(feed.x))
        self._fed = feed.x[rows], feed.y[rows]
        every = 1 + len(self._fed[0]) // GLANCE
        self._few = self._fed[0][::every].copy(), self._fed[1][::every]
        self.trained_on = f"{sum(map(len, self._like)):,} of {names(training_set.like_held_out)}"
        self.held_out = f"{sum(map(len, self._unseen)):,} {training_set.held_out.name}"

    @cached_property
    def _samples(self) -> tuple[Sample, Sample, bool]:
        """For training and validation, and whether the first is also what the optimiser is fed."""
        train = self._sample(self._like)
        return train, self._sample(self._unseen), np.array_equal(self._fed[0], train.x)

    def glance(self, thetas: Thetas) -> float:
        """A rough and cheap figure for what the optimiser minimises."""
        _, misfit = self._outputs_and_misfit(thetas, *self._few)
        return misfit + self._objective.penalty(thetas) + self._objective.tidy_cost(thetas)

    def threshold(self, thetas: Thetas) -> float:
        if not self._can_refuse:
            return 0.0
        held = self._samples[1]
        return self._threshold_for(self._outputs_and_misfit(thetas, held.x, held.y)[0], held.labels)

    @np.errstate(all="ignore")  # a diverging run overflows, and its points say so
    def measure(self, thetas: Thetas, step: int, seconds: float) -> Measured:
        train, held, is_fed_alike = self._samples
        h, train_cost = self._outputs_and_misfit(thetas, train.x, train.y)
        held_h, held_cost = self._outputs_and_misfit(thetas, held.x, held.y)
        misfit = train_cost
        if not is_fed_alike:
            _, misfit = self._outputs_and_misfit(thetas, *self._fed)
        threshold = self._threshold_for(held_h, held.labels) if self._can_refuse else 0.0
        point = Point(
            step,
            seconds,
            misfit + self._objective.penalty(thetas),
            float(are_right(h, train.labels, threshold).mean()),
            float(are_right(held_h, held.labels, threshold).mean()) if len(held.x) else None,
            held_cost if len(held.x) else None,
            train_cost,
            self._objective.tidy_cost(thetas),
        )
        return Measured(point, threshold, confusion(held_h, held.labels))

    def _outputs_and_misfit(self, thetas: Thetas, x: Array, y: Array) -> tuple[Array, float]:
        (*_, h), z = network.forward(thetas, x, self._objective.units)
        return h, network.misfit(z, h, y, self._objective.units) if len(x) else np.nan

    def _threshold_for(self, outputs: Array, labels: Array) -> float:
        if not len(outputs := outputs[labels != NOT_A_DIGIT]):
            return self._threshold
        return min(float(np.quantile(outputs.max(1), REFUSED)), 0.5)

    def _sample(self, sets: Sequence[DigitSet]) -> Sample:
        x, *more = [digits.inputs(self._preparation) for digits in sets]
        x = np.concatenate([x, *more]) if more else x
        labels = np.concatenate([digits.labels for digits in sets])
        return Sample(x, targets(labels, self._objective.units.output), labels)


def sampled(sets: Sequence[DigitSet], preparation: str) -> Sequence[DigitSet]:
    """At most `SAMPLE` digits in all."""
    if list(map(bundled.name_of, sets)) == ["mnist-train"]:
        # These alternate between a hard kind and an easy one, and only the last of the easy kind
        # are read about as well as the validation digits by a network that has learnt neither.
        # A sample of both would suggest that networks do better on digits that they never saw.
        end = len(sets[0])
        return [bundled.mnist_train_part(end + 1 - 2 * SAMPLE, end, 2, preparation)]
    starts = np.cumsum([0, *map(len, sets)])
    if starts[-1] <= SAMPLE:
        return sets
    rows = np.arange(starts[-1])[_spread(starts[-1])]
    each = np.split(rows, np.searchsorted(rows, starts[1:-1]))
    return [s.take(own - start) for s, own, start in zip(sets, each, starts, strict=False)]


def names(sets: Sequence[DigitSet]) -> str:
    return " + ".join(digits.name for digits in sets)


def _spread(count: int) -> Array | slice:
    """At most `SAMPLE` rows, from all through a set."""
    if count <= SAMPLE:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(count, SAMPLE, replace=False))
