"""Training `wide` and `pad`. Each is one run of Adam from a random start."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import repeat

import numpy as np
from numpy.random import Generator

from digitpad import bundled, network, progress
from digitpad.digits import targets
from digitpad.evaluation import accuracy
from digitpad.model import Learnt, Model, Record, Settings
from digitpad.network import Array, Thetas
from digitpad.reading.strokes import split_strokes
from digitpad.tidiness import Tidiness
from digitpad.training import feed
from digitpad.training.measuring import Gauge
from digitpad.training.objective import Objective
from digitpad.training.optimisers.adam import adam
from digitpad.training.optimisers.problem import Batch, Problem
from digitpad.training.run import SNAPSHOTS
from tools.build_models.corpus import Corpus
from tools.build_models.one_stroke import OneStroke, centres

BATCH = 256
# `tidy` is the multiple of the usual prices that comes nearest to those below. Lessons go by it.
WIDE = Settings("pad", (300, 100), 1.0, "adam", 0.0025, 120_000, 0, BATCH, "relu", tidy=0.05)
PAD = Settings("pad", (25,), 0.0, "adam", 0.02, 400_000, 0, BATCH, tidy=0.3)
WIDE_PRICES = Tidiness(smooth=1e-5, compact=5e-8, positive=0)
PAD_PRICES = Tidiness(smooth=7e-5, compact=2e-7, positive=4e-5)

POOL = 1_200_000  # distorted examples for `pad`, which is too small to learn them by heart
REFUSED = 0.022  # of the held-out digits, many of them unclear; this sets the threshold

Weights = Callable[[], Thetas]


def build_wide(corpus: Corpus, seed: int) -> Model:
    rng, training_set = np.random.default_rng(seed), corpus.training_set
    distorter = feed.Distorter(training_set.sets, training_set.shares, "pad", rng, amount=1.4)

    def fresh(count: int) -> Batch:
        x, labels = distorter.take(count)
        return x, targets(labels, WIDE.output)

    blocks = map(fresh, repeat(feed.FRESH))
    batches = feed.replayed(blocks, BATCH, rng, uses=6, pool=100 * feed.FRESH)
    objective = Objective(WIDE.units, WIDE.lam or 0, training_set.size, tidy=WIDE_PRICES)
    run = RecordedRun(replace(WIDE, seed=seed), objective, corpus, fresh(5000), rng)
    model = run.train(batches)
    # Only the first units are shown, so those are to be the ones that matter most.
    first, second, _ = model.thetas
    weight = np.linalg.norm(first[:, 1:], axis=1) * np.linalg.norm(second[:, 1:], axis=0)
    return finished(in_order(model, np.argsort(-weight)), "wide", corpus)


def build_pad(corpus: Corpus, teacher: Model, seed: int) -> Model:
    """25 units are too few to learn everything, so they are helped to learn what matters."""
    rng, training_set = np.random.default_rng(seed), corpus.training_set
    distorter = feed.Distorter(training_set.sets, training_set.shares, "pad", rng, amount=0.7)
    x, labels = distorter.take(POOL)
    # The teacher knows when a label is wrong, or a digit unclear.
    y = 0.1 * targets(labels, PAD.output) + 0.9 * outputs(teacher, x)
    objective = OneStroke(
        PAD.units, 0, training_set.size, tidy=PAD_PRICES, mean_ink=x[:5000].mean(0)
    )
    run = RecordedRun(replace(PAD, seed=seed), objective, corpus, (x[:5000], y[:5000]), rng)
    model = run.train(mostly_missed(x, y, run.model, rng))
    # In a grid of five by five, each unit then lies about where its stroke does.
    down, across = centres(model.thetas[0][:, 1:] ** 2).T
    rows = [row[np.argsort(across[row])] for row in np.argsort(down).reshape(5, 5)]
    return finished(in_order(model, np.concatenate(rows)), "pad", corpus)


def mostly_missed(
    x: Array, y: Array, learner: Callable[[], Model], rng: Generator, steps: int = 500
) -> Iterator[Batch]:
    """Batches in which an example comes up more often the further the learner is from it."""
    count = steps * BATCH
    while True:
        start = rng.integers(len(x) - count)
        part = slice(start, start + count)
        miss = np.abs(outputs(learner(), x[part]) - y[part]).max(1)
        weight = 0.04 + np.minimum(miss, 0.5, dtype=float)
        for rows in start + rng.choice(count, (steps, BATCH), p=weight / weight.sum()):
            yield x.take(rows, axis=0), y.take(rows, axis=0)


class RecordedRun:
    """Like the window's runs, but on any batches and with any cost."""

    def __init__(
        self,
        settings: Settings,
        objective: Objective,
        corpus: Corpus,
        sample: Batch,
        rng: Generator,
    ) -> None:
        self.settings, self.objective, self.mean = settings, objective, sample[0].mean(0)
        self.gauge = Gauge(objective, corpus.training_set, feed.Feed(iter(()), *sample), "pad")
        start = network.random_start((len(self.mean), *settings.hidden, 10), rng)
        self.weights: Weights = lambda: [theta.astype(np.float32) for theta in start]

    def model(self) -> Model:
        """As it is at this step."""
        return Model(self.weights(), "pad", activation=self.settings.activation)

    def train(self, batches: Iterator[Batch]) -> Model:
        s, gauge, step, began = self.settings, self.gauge, 0, time.perf_counter()
        due = set(np.geomspace(10, s.iterations, SNAPSHOTS).round())  # even on a long run's axis
        curve = [gauge.measure(self.weights(), 0, 0.0).point]

        def visit(weights: Weights) -> None:
            nonlocal step
            self.weights, step = weights, step + 1
            if step in due:
                curve.append(gauge.measure(weights(), step, time.perf_counter() - began).point)

        problem = Problem(
            self.objective, self.weights(), batches, s.iterations, s.rate or 0, self.mean
        )
        adam(problem, visit)
        record = Record(s, tuple(curve), self.objective.m, gauge.trained_on, gauge.held_out)
        return replace(self.model(), record=record)


def outputs(model: Model, x: Array) -> Array:
    return np.concatenate([model.outputs(x[rows]) for rows in progress.chunks(len(x), 2048)])


def in_order(model: Model, order: Array) -> Model:
    """With the first layer's units in another order, which changes no output."""
    first, second, *rest = model.thetas
    return replace(model, thetas=[first[order], second[:, [0, *(1 + order)]], *rest])


def finished(model: Model, name: str, corpus: Corpus) -> Model:
    """With its name, its threshold and what it learnt. Prints its figures on validation."""
    scores = np.concatenate([model.outputs_on(digits).max(1) for digits in corpus.held_digits])
    # The sets in DATA are not ours to pass on in any form, so their fingerprints are not listed.
    learnt = Learnt(frozenset({"mnist-train", *bundled.DRAWN}))
    model = replace(model, threshold=float(np.quantile(scores, REFUSED)), name=name, learnt=learnt)

    print(f"{name}: {model.description}, threshold {model.threshold:.3f}")
    for digits in corpus.held_digits:
        print(f"  {accuracy(model, digits):.2%} right of {digits.name}")
    for kind, drawings in corpus.held_others.items():
        refused = np.mean(["?" in model.read(split_strokes(d.strokes)).text for d in drawings])
        print(f"  {refused:.1%} refused of held-out {kind}", flush=True)
    return model
