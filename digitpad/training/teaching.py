"""Teaching a trained model a few drawings, without its forgetting the rest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from digitpad import bundled, held_out, progress
from digitpad.digits import NOT_A_DIGIT, DigitSet, targets
from digitpad.evaluation import are_right
from digitpad.model import Learnt, Model
from digitpad.network import Array
from digitpad.tidiness import Tidiness
from digitpad.training import feed
from digitpad.training.measuring import PLAIN_THRESHOLD
from digitpad.training.objective import Objective
from digitpad.training.optimisers.adam import adam
from digitpad.training.optimisers.problem import Batch, Problem
from digitpad.training.recipes import RECIPES, recipe_for
from digitpad.training.threads import one_thread

ROUNDS = 4  # a lesson that is still misread gets more attention in a further round
REHEARSED = 256  # digits in each step
RATES = {"sigmoid": 0.005, "tanh": 0.0015, "relu": 0.001}
TIDY_SHARE = 0.3  # of the tidiness it was trained with; all of it would go on reshaping the units


def _drawn_sets(preparation: str) -> frozenset[str]:
    """The made-up drawings that a model with this preparation has met."""
    return bundled.DRAWN & set(RECIPES[recipe_for(preparation)].data)


@cache
def rehearsal(preparation: str) -> DigitSet:
    """The bundled digits that a model keeps practising during a lesson."""
    sets = [bundled.mnist_train_part(0, 12_000, 1, preparation)]
    if _drawn_sets(preparation):
        sets += [bundled.written(3000), bundled.scribbled(900)]
    return DigitSet.joined(sets)


def _learnt_after(model: Model, lessons: DigitSet) -> Learnt:
    """What is rehearsed is learnt too. It is put down to the bundled sets that it is typical of."""
    rehearsed = {"mnist-train", *_drawn_sets(model.preparation)}
    return held_out.learnt_from([lessons], model) | Learnt(frozenset(rehearsed))


def teach(model: Model, lessons: DigitSet) -> Model:
    """The model after learning `lessons`. The same model and lessons give the same result."""
    lessons.require_labels()
    rng = np.random.default_rng(0)
    threshold = model.threshold or (PLAIN_THRESHOLD if NOT_A_DIGIT in lessons.labels else 0.0)
    taught = replace(model, threshold=threshold, lessons=model.lessons + len(lessons), notes=())
    tidy = TIDY_SHARE * (model.tidy or 0)
    prices = Tidiness().times(tidy) if tidy else None
    with one_thread(), progress.part():
        # What the model says of these now is what it should still say afterwards.
        old = rehearsal(model.preparation)
        known, labels = old.inputs(model.preparation), old.labels
        answers = model.outputs(known)
        if are_right(answers, labels, threshold).mean() < 0.5:  # it knows too little for that
            answers = targets(labels, model.output)
        # The digits it is least sure of are the first to be forgotten, so they come up most.
        doubt = 0.04 + (answers * (1 - answers)).sum(1, dtype=float)
        turns = rng.choice(len(known), 50_000, p=doubt / doubt.sum())

        x, y = lessons.inputs(model.preparation), targets(lessons.labels, model.output)
        attention = np.ones(len(lessons))
        for done in range(ROUNDS):
            outputs = taught.outputs(x)
            is_learnt = are_right(outputs, lessons.labels, threshold)
            is_learnt &= (lessons.labels == NOT_A_DIGIT) | (outputs.max(1) >= threshold)
            if done and is_learnt.all():
                break
            attention[~is_learnt] *= 8
            practice = _practice(lessons, x, y, attention, model, rng)
            problem = Problem(
                Objective(model.units, lam=0, m=len(known), tidy=prices),
                [theta.astype(np.float32) for theta in taught.thetas],
                _mixed((known, answers), turns, practice, min(14 + len(lessons) // 8, 64), rng),
                steps=min(300 + len(lessons), 3000),
                rate=RATES[model.units.like] * 1.5**done,
                mean=known.mean(0),
            )
            taught = replace(taught, thetas=adam(problem, lambda weights: progress.report()))
    return replace(taught, learnt=_learnt_after(model, lessons))


def _practice(
    lessons: DigitSet,
    x: Array,
    y: Array,
    attention: Array,
    model: Model,
    rng: np.random.Generator,
) -> Batch:
    """The lessons as they are and, so that the next drawing is read too, a little distorted."""
    count = min(800 + 10 * len(lessons), 30_000)
    rows = rng.choice(len(lessons), count, p=attention / attention.sum())
    x, y = x[rows], y[rows]
    if RECIPES[recipe_for(model.preparation)].distorts:
        bent = count // 2
        distorter = feed.Distorter([lessons.take(rows)], [1], model.preparation, rng, 0.7)
        x[:bent], labels = distorter.take(bent)
        y[:bent] = targets(labels, model.output)
    return x, y


def _mixed(
    old: Batch, turns: Array, new: Batch, count: int, rng: np.random.Generator
) -> Iterator[Batch]:
    """Batches of the old examples, as often as they appear in `turns`, with `count` new ones."""
    x, y = map(np.concatenate, zip(old, new, strict=True))
    while True:
        i = turns[rng.integers(len(turns), size=REHEARSED)]
        j = rng.integers(len(new[0]), size=count)
        rows = np.concatenate([i, len(old[0]) + j])
        yield x.take(rows, axis=0), y.take(rows, axis=0)
