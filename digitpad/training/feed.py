"""What the optimisers are fed: inputs x and wanted outputs y, all at once or in batches."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from digitpad import progress
from digitpad.digits import CHUNK, DigitSet
from digitpad.ink.lines import Array
from digitpad.ink.preparation import prepare
from digitpad.ink.styles import distort

Batch = tuple[Array, Array]

BATCH = 256


class Distorter:
    """An endless mixture of some sets' digits, each time bent a little differently."""

    def __init__(
        self,
        sets: Sequence[DigitSet],
        shares: Sequence[float],
        rng: np.random.Generator,
        amount: float = 1.2,
    ) -> None:
        self.sets, self.shares, self.rng, self.amount = sets, shares, rng, amount
        # Taking turns, every digit is met once before any is met twice.
        self.orders = [rng.permutation(len(digits)) for digits in sets]
        self.taken = [0] * len(sets)

    def take(self, count: int) -> Batch:
        """`count` prepared inputs, and their labels."""
        lines, labels = [], []
        for i, wanted in enumerate(self.rng.multinomial(count, self.shares)):
            rows = self.orders[i].take(self.taken[i] + np.arange(wanted), mode="wrap")
            self.taken[i] += wanted
            lines.append(self.sets[i].lines(rows))
            labels.append(self.sets[i].labels[rows])
        order = self.rng.permutation(count)
        mixed = np.concatenate(lines)[order]
        x = np.empty((count, 400), np.float32)
        for chunk in progress.chunks(count, CHUNK):
            x[chunk] = prepare(distort(mixed[chunk], self.amount, self.rng), "pad")
        return x, np.concatenate(labels)[order]


def shuffled(x: Array, y: Array, rng: np.random.Generator) -> Iterator[Batch]:
    """Batches of fixed examples, in a new order each epoch."""
    while True:
        for rows in np.array_split(rng.permutation(len(x)), -(-len(x) // BATCH)):
            yield x.take(rows, axis=0), y.take(rows, axis=0)


def replayed(
    fresh: Callable[[int], Batch], rng: np.random.Generator, uses: int = 14, rounds: int = 32
) -> Iterator[Batch]:
    """Batches from a pool whose oldest examples keep being replaced by `fresh` ones.

    Making an example takes ten times as long as learning from it, so each serves about
    `uses` times.
    """
    size = 4 * BATCH
    x = np.empty((rounds * size, 400), np.float32)
    y = np.empty((rounds * size, 10), np.float32)
    made = 0
    while True:
        oldest = slice(made % len(x), made % len(x) + size)
        x[oldest], y[oldest] = fresh(size)
        made += size
        for start in rng.integers(min(made, len(x)) - BATCH + 1, size=4 * uses):
            yield x[start : start + BATCH], y[start : start + BATCH]
