"""One training run, from settings and digits to a model."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from digitpad import bundled, held_out, network, progress
from digitpad.errors import BadInput, Cancelled, Diverged
from digitpad.ink.preparation import PREPARATIONS
from digitpad.model import Model, Point, Record, Settings
from digitpad.network import Array, Thetas
from digitpad.tidiness import Tidiness
from digitpad.training import divergence
from digitpad.training.curve import Curve
from digitpad.training.feed import feed_for
from digitpad.training.final_figures import confirmed
from digitpad.training.measuring import Gauge
from digitpad.training.objective import Objective, ObjectiveOfTwins
from digitpad.training.optimisers import OPTIMISERS
from digitpad.training.optimisers.problem import Problem
from digitpad.training.recipes import RECIPES
from digitpad.training.settings import fixed_by, usual_lambda, whole_number
from digitpad.training.threads import one_thread
from digitpad.training.training_set import TrainingSet

SNAPSHOTS = 60
# A curve that has not been looked at holds its weights and digits, unless they are more than this.
MOST_HELD_WEIGHTS, MOST_HELD_DIGITS = 100_000, 10_000


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A run as it was after one step."""

    model: Model
    point: Point
    confusion: Array  # on the held-out digits


class Run:
    """`watch` is handed snapshots: about 60 a run, and one a step while `every_step` is set.

    It may block, to pause the run. `Cancelled`, raised by it or by a listener,
    stops the run with what was learnt so far.
    """

    def __init__(
        self,
        settings: Settings,
        training_set: TrainingSet,
        watch: Callable[[Snapshot], None] | None = None,
        start: Model | None = None,
        stop_after: int | None = None,
    ) -> None:
        if start and any(getattr(settings, k) != fixed for k, fixed in fixed_by(start).items()):
            raise BadInput(
                f"{start.name} is {start.description} with the {start.preparation} preparation, "
                "and can only be trained further as that."
            )
        if stop_after is not None:
            stop_after = whole_number(stop_after, "The step to stop after", 1)
        self._lam = usual_lambda(training_set.digit_count) if settings.lam is None else settings.lam
        self._learnt = held_out.learnt_from(training_set.sets, start)
        self.settings = replace(settings, lam=self._lam)
        unseen = held_out.outside(self._learnt, training_set.held_out)
        self.training_set = replace(training_set, held_out=unseen)
        self.watch, self.start, self.stop_after = watch, start, stop_after
        self.every_step = False
        self._preparation = (start or RECIPES[settings.recipe]).preparation
        self._step = 0
        self._curve = Curve()
        # Closer together at the start, where most changes.
        self._due = set(np.ceil(np.linspace(0, 1, SNAPSHOTS) ** 2 * settings.iterations))

    def train(self) -> Model:
        """Raises `Diverged`, which has the curve; or `Cancelled`, if stopped before any step."""
        self._began, self._report = time.perf_counter(), progress.current()
        # The run's progress is its steps, not that of the work inside a step.
        with (
            progress.part(),
            np.errstate(all="ignore"),
            one_thread(),
            ThreadPoolExecutor(1) as helper,
        ):
            problem = self._set_up(helper)
            stopped = self._optimise(problem)
            with progress.unstoppable():
                if self._is_suspect and divergence.ended_worse(self._curve):
                    raise self._diverged()
                model = self._model(self._thetas, self._gauge.threshold(self._thetas))
            record = replace(self._record(self._curve), stopped=stopped)
            if not stopped:
                with suppress(Cancelled):
                    record = self._confirmed(model, record, problem.objective)
        return replace(model, record=record)

    def _optimise(self, problem: Problem) -> bool:
        """Take the steps, and show the first and the last. Says whether it was stopped early."""
        stopped = False
        try:
            self._show()
            OPTIMISERS[self.settings.optimizer].run(problem, self._visit)
        except Cancelled:
            if not self._step:
                raise
            stopped = self._step < self.settings.iterations
        if self._shown_step < self._step:
            with progress.unstoppable(), suppress(Cancelled):
                self._show()
        return stopped

    def glimpse(self) -> Snapshot:
        """For a listener: the latest snapshot with the weights of this step, which is cheap."""
        return replace(self._latest, model=replace(self._latest.model, thetas=self._weights()))

    def _set_up(self, helper: ThreadPoolExecutor) -> Problem:
        s, start, rng = self.settings, self.start, np.random.default_rng(self.settings.seed)
        layers = (PREPARATIONS[self._preparation].inputs, *s.hidden, 10)
        first = start.thetas if start else network.random_start(layers, rng, s.init_scale)
        kind = Objective if any(theta.any() for theta in first) else ObjectiveOfTwins
        tidy = Tidiness().times(s.tidy) if s.tidy else None
        objective = kind(s.units, self._lam, self.training_set.size, helper, tidy)
        feed = feed_for(s, self._preparation, self.training_set, rng, helper)
        threshold = start.threshold if start else 0.0
        self._gauge = Gauge(objective, self.training_set, feed, self._preparation, threshold)
        self._weights: Callable[[], Thetas] = lambda: first
        return Problem(
            objective,
            [theta.astype(np.float32) for theta in first],
            feed.batches,
            s.iterations,
            s.rate or 0.0,
            feed.x[:: 1 + len(feed.x) // 5000].mean(0),
            is_fresh=not start,
            starts_slowly=not start and RECIPES[s.recipe].starts_slowly,
        )

    def _visit(self, weights: Callable[[], Thetas]) -> None:
        self._weights = weights
        self._step += 1
        if self.every_step or self._step in self._due:
            self._show()
        if self._step == self.stop_after:
            raise Cancelled
        self._report(self._step / self.settings.iterations)

    def _show(self) -> None:
        """Add a point to the curve, and hand it to whoever watches."""
        step, seconds = self._step, time.perf_counter() - self._began
        self._shown_step, self._thetas = step, [theta.copy() for theta in self._weights()]
        if len(self._curve) > 10 * SNAPSHOTS:  # only single-stepping gets this far
            self._curve.thin_out()
        measure = partial(self._gauge.measure, self._thetas, step, seconds)
        measured = measure() if self.watch or self._is_large else None
        self._curve.add(measured.point if measured else lambda: measure().point)
        self._check()
        if self.watch and measured:
            model = self._model(self._thetas, measured.threshold, self._record(self._curve[:]))
            self._latest = Snapshot(model, measured.point, measured.confusion)
            since = time.perf_counter()
            self.watch(self._latest)
            self._began += time.perf_counter() - since  # a pause is not training time

    def _check(self) -> None:
        if not self._step:
            self._first_cost, self._is_suspect = self._gauge.glance(self._thetas), False
            if not math.isfinite(self._first_cost):
                raise BadInput("The starting weights are so large that the cost cannot be counted.")
        elif self.settings.rate:  # the others only take steps that lower the cost
            cost = self._gauge.glance(self._thetas)
            self._is_suspect = divergence.is_suspect(self._first_cost, cost)
            if self._is_suspect and divergence.is_hopeless(self._curve):
                raise self._diverged()

    @property
    def _is_large(self) -> bool:
        return sum(theta.size for theta in self._thetas) > MOST_HELD_WEIGHTS

    def _confirmed(self, model: Model, record: Record, objective: Objective) -> Record:
        record = confirmed(model, record, self.training_set, objective)
        own = sum(len(digits) for digits in self.training_set.sets if not bundled.name_of(digits))
        if self.watch:
            return replace(record, curve=record.curve[:])
        if own > MOST_HELD_DIGITS:
            _ = record.curve[-1]
        return record

    def _model(self, thetas: Thetas, threshold: float, record: Record | None = None) -> Model:
        return Model(
            thetas,
            self._preparation,
            threshold,
            record=record,
            learnt=self._learnt,
            activation=self.settings.activation,
            output=self.settings.output,
        )

    def _record(self, curve: Sequence[Point]) -> Record:
        gauge, m = self._gauge, self.training_set.size
        return Record(self.settings, curve, m, gauge.trained_on, gauge.held_out)

    def _diverged(self) -> Diverged:
        first, cost = self._curve[0].total_cost, self._curve[-1].total_cost
        what = "the cost with its tidiness term" if self.settings.tidy else "the cost"
        reached = f"{cost:.3g}" if cost < 100 or cost > 1e9 else f"{cost:,.0f}"
        reached = reached if math.isfinite(cost) else "more than can be counted"
        return Diverged(
            f"Training diverged: {what} went from {first:.3g} to {reached} "
            f"by step {self._step:,}. Try a smaller learning rate.",
            self._record(tuple(filter(divergence.is_finite, self._curve))),
        )
