"""The digits of a run: those to learn from, how often each comes up, and those held out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from digitpad import bundled, held_out
from digitpad.digits import NOT_A_DIGIT, DigitSet
from digitpad.errors import BadInput
from digitpad.model import Model, Settings
from digitpad.training.recipes import RECIPES
from digitpad.words import counted

# How often a run meets a set's digits, against how often it meets any other digit.
EMPHASIS = {"styles": 2.4, "scribbles": 2.2}
LESSON_SHARE = 0.05
SCRIBBLE_SHARE = 0.2  # at most, or they would drown a small set
VALIDATION = "mnist-validation"


@dataclass(frozen=True)
class TrainingSet:
    sets: Sequence[DigitSet]
    shares: Sequence[float]
    held_out: DigitSet
    like_held_out: Sequence[DigitSet]  # those of `sets` with which it can fairly be compared

    @property
    def size(self) -> int:
        """The m of the cost."""
        return sum(map(len, self.sets))

    @property
    def digit_count(self) -> int:
        """The size without what is not a digit."""
        return sum(int(digits.counts[:NOT_A_DIGIT].sum()) for digits in self.sets)

    @property
    def has_non_digits(self) -> bool:
        return any(NOT_A_DIGIT in digits.labels for digits in self.sets)


def gather(
    settings: Settings,
    data: Sequence[DigitSet] = (),
    lessons: DigitSet | None = None,
    start: Model | None = None,
) -> TrainingSet:
    """The recipe's own digits or, in their place, `data`; and the user's `lessons` on top."""
    data = data or [bundled.load(name) for name in RECIPES[settings.recipe].data]
    on_top = [lessons] if lessons else []
    for digits in (*data, *on_top):
        digits.require_labels()
    sets, held = _hold_out(data, on_top, start)
    if settings.examples:
        sets = _subset(sets, settings.examples, settings.seed)
    # Each is kept beside the set that it came from, which says what kind of digits it has.
    kept = [(part, whole) for part, whole in zip(sets, data, strict=True) if part]
    own = [part for part, whole in kept if not _is_a_recipes(whole)]
    scans = [part for part, whole in kept if whole.source not in bundled.DRAWN]
    parts = [part for part, _ in kept]
    shares = _shares(parts, [whole.source for _, whole in kept], lessons)
    return TrainingSet([*parts, *on_top], shares, held, own or scans or parts)


def _hold_out(
    data: Sequence[DigitSet], lessons: Sequence[DigitSet], start: Model | None
) -> tuple[list[DigitSet], DigitSet]:
    """What is left of each set, and what is held out: MNIST's validation digits for a recipe's."""
    whole = [digits for digits in data if _is_a_recipes(digits)]
    own = [digits for digits in data if digits not in whole]
    writers = held_out.held_writers(own, held_out.learnt_from([*whole, *lessons], start))
    sides = {digits: held_out.are_held(digits, writers) for digits in own}
    rest = [digits.take(~is_held) for digits, is_held in sides.items()]
    learnt = held_out.learnt_from([*whole, *rest, *lessons], start)

    sets, held = [], []
    for digits in data:
        if digits in whole:
            sets.append(digits)
            continue
        # A digit that is learnt anyway would measure nothing, so it is trained on.
        is_held = sides[digits] & ~held_out.are_learnt(learnt, digits)
        sets.append(digits.take(~is_held))
        count = len(digits.take(is_held).rows_by_writer) if writers else 0
        whose = f"by {counted(count, 'writer')} " if count else ""
        held.append(digits.take(is_held, f"{whose}held out of {digits.name}"))
    if held:
        return sets, DigitSet.joined(held)
    return sets, held_out.outside(learnt, bundled.load(VALIDATION))


def _subset(sets: Sequence[DigitSet], count: int, seed: int) -> list[DigitSet]:
    """`count` examples in all, with each label's share kept. A larger subset holds a smaller."""
    labels = np.concatenate([digits.labels for digits in sets])
    if count > len(labels):
        raise BadInput(f"There are only {len(labels):,} examples to train on, not {count:,}.")
    # Each label's examples queue up in a random order, evenly spaced from 0 to 1.
    order, places = np.random.default_rng(seed).permutation(len(labels)), np.empty(len(labels))
    for label in np.unique(labels):
        queue = order[labels[order] == label]
        places[queue] = np.arange(len(queue)) / len(queue)
    is_chosen = np.zeros(len(labels), bool)
    is_chosen[order[np.argsort(places[order], kind="stable")[:count]]] = True
    masks = np.split(is_chosen, np.cumsum([len(digits) for digits in sets])[:-1])
    return [d if mask.all() else d.take(mask) for d, mask in zip(sets, masks, strict=True)]


def _shares(
    sets: Sequence[DigitSet], sources: Sequence[str], lessons: DigitSet | None
) -> list[float]:
    weights = np.array([EMPHASIS.get(source, 1.0) for source in sources]) * list(map(len, sets))
    are_scribbles = np.array(sources) == "scribbles"
    if others := weights[~are_scribbles].sum():
        most = others * SCRIBBLE_SHARE / (1 - SCRIBBLE_SHARE)
        weights[are_scribbles] = np.minimum(weights[are_scribbles], most)
    if lessons:
        weights = np.append(weights, min(LESSON_SHARE * weights.sum(), 200 * len(lessons)))
    return list(weights / weights.sum())


def _is_a_recipes(digits: DigitSet) -> bool:
    return any(digits.source in recipe.data for recipe in RECIPES.values())
