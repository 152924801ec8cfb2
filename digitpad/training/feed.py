"""What the optimisers are fed: inputs x and wanted outputs y, all at once or in batches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextvars import copy_context
from itertools import repeat
from typing import NamedTuple

import numpy as np

from digitpad import bundled, progress
from digitpad.digits import CHUNK, DigitSet, targets
from digitpad.ink.lines import Array
from digitpad.ink.preparation import PREPARATIONS, prepare
from digitpad.ink.styles import distort
from digitpad.model import Settings
from digitpad.training.optimisers.problem import Batch
from digitpad.training.recipes import RECIPES
from digitpad.training.training_set import TrainingSet

FRESH = 1024  # how many distorted examples are made at a time
BLOCK = 2048  # and how many fixed ones are fetched


class Feed(NamedTuple):
    batches: Iterator[Batch]
    x: Array  # examples that stay the same: all of them or, if there is no end to them, a sample
    y: Array


def feed_for(
    settings: Settings,
    preparation: str,
    training_set: TrainingSet,
    rng: np.random.Generator,
    helper: Executor,
) -> Feed:
    """The `helper` gets the next batches ready while the optimiser learns from the last."""
    recipe, batch = RECIPES[settings.recipe], settings.batch
    if recipe.distorts:
        distorter = Distorter(training_set.sets, training_set.shares, preparation, rng.spawn(1)[0])

        def fresh(count: int) -> Batch:
            x, labels = distorter.take(count)
            return x, targets(labels, settings.output)

        if batch:
            sample, coming = fresh(2000), ahead(map(fresh, repeat(max(FRESH, batch))), helper)
            return Feed(replayed(coming, batch, rng), *sample)
        # Without batches, the cost must hold still. One bent copy of each of a few digits would
        # not stand for them, so a small set gets several.
        x, y = fresh(max(training_set.size, FRESH))
    else:
        parts = [digits.inputs(preparation) for digits in training_set.sets]
        x = np.concatenate(parts) if len(parts) > 1 else parts[0]
        y = targets(
            np.concatenate([digits.labels for digits in training_set.sets]), settings.output
        )
    if not batch or batch >= len(x):
        return Feed(repeat((x, y)), x, y)
    # Many batches are fetched at a time, as handing each across threads would cost too much.
    blocks = shuffled(x, y, batch * max(min(len(x), BLOCK) // batch, 1), rng)
    return Feed(_cut_up(ahead(blocks, helper), batch), x, y)


def ahead(batches: Iterator[Batch], helper: Executor) -> Iterator[Batch]:
    """The same endless batches, each made on another thread before it is asked for."""
    context = copy_context()  # so that that thread hears Stop too
    coming = helper.submit(context.run, next, batches)
    while True:
        batch, coming = coming.result(), helper.submit(context.run, next, batches)
        yield batch


def _cut_up(blocks: Iterator[Batch], batch: int) -> Iterator[Batch]:
    for x, y in blocks:
        for start in range(0, len(x), batch):
            yield x[start : start + batch], y[start : start + batch]


class Distorter:
    """An endless mixture of some sets' digits, each time bent a little differently."""

    def __init__(
        self,
        sets: Sequence[DigitSet],
        shares: Sequence[float],
        preparation: str,
        rng: np.random.Generator,
        amount: float = 1.2,
    ) -> None:
        self.sets, self.shares = list(map(bundled.thinned, sets)), shares
        self.preparation = preparation
        self.rng, self.amount = rng, amount
        # Taking turns, every digit is met once before any is met twice.
        self.orders = [rng.permutation(len(digits)) for digits in sets]
        self.taken = [0] * len(sets)

    def take(self, count: int) -> tuple[Array, Array]:
        """`count` prepared inputs, and their labels."""
        lines, labels = [], []
        for i, wanted in enumerate(self.rng.multinomial(count, self.shares)):
            rows = self.orders[i].take(self.taken[i] + np.arange(wanted), mode="wrap")
            self.taken[i] += wanted
            lines.append(self.sets[i].lines(rows))
            labels.append(self.sets[i].labels[rows])
        order = self.rng.permutation(count)
        mixed = np.concatenate(lines, dtype=np.float32)[order]
        x = np.empty((count, PREPARATIONS[self.preparation].inputs), np.float32)
        for chunk in progress.chunks(count, CHUNK):
            x[chunk] = prepare(distort(mixed[chunk], self.amount, self.rng), self.preparation)
        return x, np.concatenate(labels)[order]


def shuffled(x: Array, y: Array, batch: int, rng: np.random.Generator) -> Iterator[Batch]:
    """Batches of fixed examples, in a new order each epoch. What is left over opens the next."""
    waiting = np.empty(0, int)
    while True:
        waiting = np.concatenate([waiting, rng.permutation(len(x))])
        while len(waiting) >= batch:
            rows, waiting = waiting[:batch], waiting[batch:]
            yield x.take(rows, axis=0), y.take(rows, axis=0)


def replayed(
    fresh: Iterator[Batch],
    batch: int,
    rng: np.random.Generator,
    uses: int = 28,
    pool: int = 32 * FRESH,
) -> Iterator[Batch]:
    """Batches from a pool whose oldest examples keep being replaced by `fresh` ones.

    Those come in blocks of one size, which is at least a batch.
    Making an example takes ten times as long as learning from it, so each serves about
    `uses` times. Small batches are slow enough for more of their examples to be new.
    """
    new = next(fresh)
    size, made = len(new[0]), 0
    x, y = (np.empty((max(pool // size, 1) * size, part.shape[1]), np.float32) for part in new)
    while True:
        oldest = slice(made % len(x), made % len(x) + size)
        x[oldest], y[oldest] = new
        made += size
        steps = min(uses * size // batch, FRESH)
        for start in rng.integers(min(made, len(x)) - batch + 1, size=steps):
            yield x[start : start + batch], y[start : start + batch]
        new = next(fresh)
