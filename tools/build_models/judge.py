"""Training the judge: `wide`, with more inputs, units and outputs, learns made-up numbers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from digitpad import bundled, network
from digitpad.digits import NOT_A_DIGIT, SYMBOLS, Drawing
from digitpad.ink.lines import Array, to_strokes
from digitpad.ink.paper.patches import patches_of
from digitpad.model import Model
from digitpad.reading import judge, pictures, strokes
from digitpad.reading.evidence import Evidence
from digitpad.reading.layout import Layout
from digitpad.reading.pieces import Piece
from digitpad.reading.runs import Runs, members, propose
from digitpad.reading.split import in_rows
from digitpad.training.objective import Objective
from digitpad.training.optimisers.adam import adam
from digitpad.training.optimisers.problem import Batch, Problem
from tools import hands
from tools.build_models import numbers
from tools.build_models.numbers import Number
from tools.build_models.real_numbers import cut_numbers

HIDDEN = 364, 128
STEPS, BATCH, RATE, DECAY = 56_000, 256, 0.002, 2e-5
SCANS = 12_000  # of MNIST's training digits
WHOLE = 0.75  # a run is a character if they share this much of their ink

Examples = tuple[Array, Array, Array]  # each run's looks as bytes, its geometry, and its kind


class Writers:
    """The training drawings. The writers and subjects that `wide` never saw are left out."""

    def __init__(self, data: Path, held_out: bool = False) -> None:
        def part(name: str, every: int) -> list[Drawing]:
            return hands.by_writer(hands.drawings(data, name), every)[held_out]

        digits = part("unipen-digits", 8) + part("pendigits-train", 8)
        self.digits = [drawing for drawing in digits if not _has_a_speck(drawing)]
        self.digits.sort(key=lambda drawing: drawing.writer)
        self.by_writer = {w: list(own) for w, own in groupby(self.digits, lambda d: d.writer)}
        self.letters, self.doodles = part("letters-train", 6), part("doodles-train", 6)
        self.styles = [
            Drawing(hands.styled(f"{symbol} {name}"), SYMBOLS.find(symbol) % len(SYMBOLS))
            for symbol, styles in bundled.written_styles().items()
            for name in styles
        ]
        self.numbers = cut_numbers(data)
        mnist = bundled.thinned(bundled.load("mnist-train"))
        lines = zip(mnist.lines(np.arange(SCANS)), mnist.labels.tolist(), strict=False)
        self.scans = [Drawing(to_strokes(line), label) for line, label in lines]
        self.parted = [d for d in self.digits + self.styles if len(d.strokes) > 1]

    def number(self, rng: Generator) -> Number:
        def one_of(drawings: Sequence[Drawing]) -> Drawing:
            return drawings[int(rng.integers(len(drawings)))]

        kinds = self.digits, self.styles, self.parted, self.letters, self.doodles
        if rng.random() < 0.33:
            drawing = one_of(kinds[rng.choice(5, p=[0.2, 0.15, 0.15, 0.32, 0.18])])
            if drawing.label == NOT_A_DIGIT and len(drawing.strokes) > 4 and rng.random() < 0.5:
                drawing = replace(drawing, strokes=[s * (-1, 1) for s in drawing.strokes])
            return numbers.alone(drawing, rng)
        kinds = self.by_writer[one_of(self.digits).writer], *kinds[1:]
        chosen = rng.choice(4, rng.choice([1, 2, 2, 3, 4, 5, 6]), p=[0.76, 0.1, 0.11, 0.03])
        row = [one_of(kinds[kind]) for kind in chosen]
        if rng.random() < 0.15:  # round numbers, whose zeros are the digits most often joined
            row[1:] = [one_of([d for d in kinds[0] if d.label == 0] or row) for _ in row[1:]]
        elif rng.random() < 0.08:  # two 1s are easily taken for one digit
            row[:2] = [one_of([d for d in kinds[0] if d.label == 1] or row) for _ in range(2)]
        return numbers.compose(row, rng)

    def real_number(self, rng: Generator) -> Number:
        return numbers.as_written(self.numbers[rng.integers(len(self.numbers))], rng)

    def scanned(self, rng: Generator) -> Number:
        """Digits that were written on paper. They have no order of strokes, so none is joined."""
        row = [self.scans[i] for i in rng.integers(len(self.scans), size=rng.integers(2, 6))]
        if rng.random() < 0.3:
            zeros = [d for d in self.scans[rng.integers(SCANS - 99) :][:99] if d.label == 0]
            row[1:] = zeros[: len(row) - 1]
        return numbers.compose(row, rng, joining=0)

    def close_call(self, rng: Generator) -> Number:
        """Two digits with little room, or round numbers in one stroke; or what looks like them."""
        own = self.by_writer[self.digits[rng.integers(len(self.digits))].writer]

        def one_of(drawings: Sequence[Drawing], *labels: int) -> Drawing:
            fitting = [d for d in drawings if d.label in labels] if labels else []
            return (fitting or drawings)[int(rng.integers(len(fitting or drawings)))]

        if (chance := rng.random()) < 0.25:
            first = [one_of(own, 1)] if rng.random() < 0.3 else []
            row = [one_of(own, *rng.choice([0, 0, 0, 2, 5, 3], 1)), one_of(own, 0)]
            return numbers.compose(first + row, rng, joining=1)
        if chance < 0.45:
            return numbers.compose([one_of(own) for _ in range(rng.integers(2, 4))], rng)
        kinds = self.letters, self.doodles, self.parted
        return numbers.alone(one_of(kinds[rng.choice(3, p=[0.5, 0.3, 0.2])]), rng)


def _has_a_speck(drawing: Drawing) -> bool:
    return any(np.ptp(stroke, axis=0).max() < 0.08 for stroke in hands.fitted(drawing.strokes, 1))


def kinds_of(runs: Runs, layout: Layout, number: Number) -> Array:
    """What each run truly is. A piece belongs to the character that most of its ink is of."""
    inks = [np.vstack([*map(numbers.dense, each.strokes)]) for each in number.characters]
    owner = np.repeat(np.arange(len(inks)), [len(ink) for ink in inks])
    _, nearest = KDTree(np.vstack(inks)).query([piece.line[1::2] for piece in layout.pieces])
    shares = np.eye(len(inks))[owner[nearest]].mean(1) * (layout.length[:, None] + 1e-6)
    kinds: dict[tuple[int, ...], int] = {}
    for i, character in enumerate(number.characters):
        own = np.flatnonzero(shares.argmax(1) == i)
        shared = shares[own, i].sum()
        if character.kind == judge.STRAY:
            kinds |= {(piece,): judge.STRAY for piece in own.tolist()}
        elif shared > WHOLE * (shares[own].sum() + shares[:, i].sum() - shared):
            kinds[tuple(own.tolist())] = character.kind
    pairs = zip(runs.first.tolist(), runs.bits.tolist(), strict=True)
    return np.array([kinds.get(tuple(members(*run)), judge.MISCUT) for run in pairs])


def pieces_of(number: Number, by_pen: bool, rng: Generator) -> list[list[Piece]]:
    if by_pen:
        return [strokes.cut(stroke).pieces for stroke in number.strokes]
    ink, corner, scale = numbers.on_paper(number, rng)
    return [
        [Piece(piece.points / scale + corner, piece.length / scale) for piece in whole]
        for whole in pictures.cut(patches_of(ink))
    ]


def examples(
    make: Callable[[Generator], Number], count: int, by_pen: bool, rng: Generator
) -> Examples:
    found = []
    for _ in range(count):
        number = make(rng)
        for _, wholes, bodies in in_rows(pieces_of(number, by_pen, rng)):
            layout = Layout(wholes, bodies, by_pen)
            runs, evidence = propose(layout), Evidence(layout)
            kinds = kinds_of(runs, layout, number)
            # A doodle has hundreds of miscut runs, and would drown the rest.
            kept = (kinds != judge.MISCUT) | (rng.random(len(kinds)) < 40 / len(kinds))
            looks = np.rint(255 * evidence.looks(runs.take(kept))).astype(np.uint8)
            found.append((looks, evidence.geometry(runs.take(kept)), kinds[kept]))
    return _together(found)


def _together(parts: Sequence[Examples]) -> Examples:
    looks, geometry, kinds = map(np.concatenate, zip(*parts, strict=True))
    return looks, geometry, kinds


def train(wide: Model, pool: Examples, rng: Generator, steps: int = STEPS) -> list[Array]:
    looks, geometry, kinds = pool

    def batch(count: int) -> Batch:
        rows = rng.integers(len(kinds), size=count)
        x = np.hstack([looks[rows] / np.float32(255), geometry[rows]])
        return x, np.eye(judge.KINDS, dtype=np.float32)[kinds[rows]]

    def batches() -> Iterator[Batch]:
        while True:
            yield batch(BATCH)

    # It starts with all that `wide` knows of digits, and with spare units for the geometry.
    inputs = looks.shape[1] + geometry.shape[1]
    start = network.random_start((inputs, *HIDDEN, judge.KINDS), rng)
    start[0][:, 1 : 1 + looks.shape[1]] = 0
    for theta, known in zip(start, wide.thetas, strict=True):
        theta[: len(known)] *= 0.3
        theta[: len(known), : known.shape[1]] = known
    objective = Objective(judge.UNITS, DECAY * len(kinds), len(kinds))
    start = [theta.astype(np.float32) for theta in start]
    problem = Problem(objective, start, batches(), steps, RATE, batch(5000)[0].mean(0))
    return list(adam(problem, lambda _: None))


def build_judge(data: Path, wide: Model, seed: int) -> list[Array]:
    writers = Writers(data)
    plan = [  # what is made, how many of them, and whether they are strokes or pictures
        (writers.number, 15_000, True),
        (writers.number, 15_000, True),
        (writers.number, 20_000, False),
        (writers.close_call, 20_000, True),
        (writers.close_call, 10_000, False),
        (writers.real_number, 2_000, True),
        (writers.real_number, 1_000, False),
        (writers.scanned, 7_000, False),
    ]
    parts = [examples(*part, np.random.default_rng([seed, i])) for i, part in enumerate(plan)]
    return train(wide, _together(parts), np.random.default_rng(seed))


def save_judge(thetas: list[Array], path: Path) -> None:
    layers = {f"theta{i}": theta.astype(np.float16) for i, theta in enumerate(thetas, 1)}
    np.savez_compressed(path, allow_pickle=False, **layers)
