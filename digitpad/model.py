"""A model: a network, the preparation it was trained with, and when it says "not a digit"."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from digitpad import network, progress
from digitpad.digits import DigitSet
from digitpad.ink.lines import Array
from digitpad.ink.marks import Mark
from digitpad.ink.preparation import PREPARATIONS, prepare

# The share of its threshold that a model asks of a digit among digits, if the judge agrees with it.
# It is not 0, so that what a model is sure is no digit, as after a lesson, stays refused.
IN_A_NUMBER = 0.2


def unit_word(name: str) -> str:
    """A kind of unit as it is written in a sentence."""
    return "ReLU" if name == "relu" else name


class Point(NamedTuple):
    """One moment of a training run."""

    step: int
    seconds: float
    cost: float  # the course's J
    train_accuracy: float
    held_out_accuracy: float | None  # None if there were too few digits to hold any out
    # Without the penalty, which `cost` has. Files of format version 1 lack them.
    held_out_cost: float | None = None
    train_cost: float | None = None
    tidy_cost: float = 0.0  # the extra term for untidy pictures, which is no part of `cost`

    @property
    def total_cost(self) -> float:
        """What the optimiser minimises."""
        return self.cost + self.tidy_cost


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run, but for the digits."""

    recipe: str
    hidden: tuple[int, ...]
    lam: float | None  # None leaves it to the run, whose record holds the number that it used
    optimizer: str
    rate: float | None  # None for an optimiser that finds its own
    iterations: int
    seed: int
    batch: int | None = None  # None is all the digits
    activation: str = "sigmoid"
    output: str = "sigmoid"
    init_scale: float = 1.0
    examples: int | None = None  # None is all of them
    tidy: float = 0.0  # times the usual prices in tidiness.py

    @property
    def units(self) -> network.Units:
        return network.Units(self.activation, self.output)


@dataclass(frozen=True)
class Record:
    """How a model was trained, and how that went."""

    settings: Settings
    curve: Sequence[Point]
    m: int  # the number of training digits, by which the cost divides λ
    trained_on: str  # the digits behind the training accuracy, in words
    held_out: str  # the digits behind the held-out accuracy
    options: tuple[str, ...] = ()  # what `digitpad train` needs beyond the settings to repeat it
    stopped: bool = False


@dataclass(frozen=True)
class Learnt:
    """The digits that a model and its ancestors were trained on or taught."""

    sets: frozenset[str] = frozenset()  # whole bundled sets, by name
    fingerprints: frozenset[int] = field(default=frozenset(), repr=False)  # of all other digits
    is_known: bool = True  # False if it may have learnt any digit at all

    def __or__(self, other: "Learnt") -> "Learnt":
        return Learnt(
            self.sets | other.sets,
            self.fingerprints | other.fingerprints,
            self.is_known and other.is_known,
        )


class Guess(NamedTuple):
    """What a model makes of one digit."""

    digit: int
    score: float
    accepted: bool

    @property
    def text(self) -> str:
        return str(self.digit) if self.accepted else "?"


@dataclass(frozen=True)
class Reading:
    """The digits read in one drawing or picture, row by row."""

    rows: tuple[tuple[Guess, ...], ...]
    source: str = ""
    marks: Sequence[Sequence[Mark]] = field(default=(), repr=False, compare=False)  # with signs

    @property
    def digits(self) -> list[Guess]:
        return [guess for row in self.rows for guess in row]

    @property
    def text(self) -> str:
        texts = [[guess.text for guess in row] for row in self.rows]
        for row, marks in zip(texts, self.marks, strict=False):
            row[:] = map(Mark.spelt, marks, row)
        return "\n".join(map("".join, texts))


@dataclass(frozen=True, eq=False)
class Model:
    thetas: Sequence[Array] = field(repr=False)
    preparation: str
    threshold: float = 0.0  # a largest output below this means "not a digit"
    name: str = "Model"
    record: Record | None = field(default=None, repr=False)
    lessons: int = 0  # how many drawings it was taught after training
    notes: tuple[str, ...] = ()  # what was put right while it was read
    # Weights from elsewhere, such as the course's, are taken to come from MNIST's training digits.
    learnt: Learnt = field(default=Learnt(frozenset({"mnist-train"})), repr=False)
    activation: str = "sigmoid"
    output: str = "sigmoid"
    off: frozenset[tuple[int, int]] = frozenset()  # the units that `without` switched off

    def __post_init__(self) -> None:
        # Its own read-only copy: training goes on changing the arrays that it handed over.
        thetas = tuple(np.array(theta, np.float64, order="C") for theta in self.thetas)
        for theta in thetas:
            theta.flags.writeable = False
        object.__setattr__(self, "thetas", thetas)

    @cached_property
    def layers(self) -> tuple[int, ...]:
        return network.layers_of(self.thetas)

    @property
    def units(self) -> network.Units:
        return network.Units(self.activation, self.output)

    @property
    def tidy(self) -> float | None:
        """The tidiness that it was trained with, if that is known. Further training keeps it."""
        return self.record.settings.tidy if self.record else None

    @property
    def side(self) -> int:
        """Of the square image that it takes."""
        return PREPARATIONS[self.preparation].side

    @property
    def shape(self) -> str:
        return "-".join(map(str, self.layers))

    @property
    def description(self) -> str:
        """The shape, and the kinds of unit where they are not the course's."""
        kinds = (self.activation if len(self.thetas) > 1 else "sigmoid", self.output)
        return " ".join([self.shape, *(unit_word(kind) for kind in kinds if kind != "sigmoid")])

    @property
    def unit_images(self) -> Array:
        """The weights into each unit of the first layer, as images."""
        return self.thetas[0][:, 1:].reshape(-1, self.side, self.side)

    def reads_like(self, other: "Model") -> bool:
        """Whether it is the very same network, whatever its name and record."""
        kinds = [(m.layers, m.units, m.preparation, m.threshold) for m in (self, other)]
        return kinds[0] == kinds[1] and all(map(np.array_equal, self.thetas, other.thetas))

    def prepare(self, digits: Array) -> Array:
        return prepare(digits, self.preparation).astype(np.float64)

    def forward(self, x: Array) -> tuple[list[Array], Array]:
        """Every layer's activations for rows of prepared inputs, and the outputs' sums z."""
        activations, z = network.forward(self.thetas, x, self.units)
        for layer, index in self.off:  # `without` has already cut what they send on
            activations[layer][:, index] = 0
        return activations, z

    def outputs(self, x: Array) -> Array:
        """The ten outputs for each row of prepared inputs."""
        activations, _ = self.forward(x)
        return activations[-1]

    def outputs_on(self, digits: DigitSet) -> Array:
        """The outputs for a whole set, quickly, in float32; `evaluation` has the exact figures."""
        x, outputs = digits.inputs(self.preparation), np.empty((len(digits), 10), np.float32)
        for rows in progress.chunks(len(x), 2048):
            outputs[rows] = self.outputs(x[rows])
        return outputs

    def guess(self, outputs: Array) -> Guess:
        digit = int(outputs.argmax())
        return Guess(digit, float(outputs[digit]), bool(outputs[digit] >= self.threshold))

    def read(self, rows: Sequence[Sequence[Mark]], source: str = "") -> Reading:
        digits = ([mark.digit for mark in row] for row in rows)
        outputs = [own for row in digits for own in self.outputs(self.prepare(np.stack(row)))]
        return self.reading(rows, outputs, source)

    def reading(
        self, rows: Sequence[Sequence[Mark]], outputs: Iterable[Array], source: str = ""
    ) -> Reading:
        """From the outputs for each mark in turn."""
        guesses = map(self.guess, outputs)
        found = (self._among_digits([next(guesses) for _ in row], row) for row in rows)
        return Reading(tuple(found), source, rows)

    def _among_digits(self, row: list[Guess], marks: Sequence[Mark]) -> tuple[Guess, ...]:
        """Where half a row is accepted, a second opinion is enough for a hasty digit."""
        if 2 * sum(guess.accepted for guess in row) < len(row):
            return tuple(row)
        bar = IN_A_NUMBER * self.threshold
        return tuple(
            guess._replace(accepted=guess.score >= bar) if guess.digit == mark.likely else guess
            for guess, mark in zip(row, marks, strict=True)
        )

    def without(self, units: Collection[tuple[int, int]]) -> "Model":
        """This model with some hidden units, each (layer from 1, index), switched off."""
        thetas = [theta.copy() for theta in self.thetas]
        for layer, index in units:
            thetas[layer][:, 1 + index] = 0
        return replace(self, thetas=thetas, off=self.off | set(units))
