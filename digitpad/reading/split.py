"""From pieces of ink to rows of digits with their signs. docs/reading.md tells the whole way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from digitpad import progress
from digitpad.ink.lines import Array
from digitpad.ink.marks import Box, Mark
from digitpad.reading import judge
from digitpad.reading.evidence import Evidence
from digitpad.reading.layout import Layout
from digitpad.reading.pieces import Piece, boxes_of
from digitpad.reading.rows import SPECK, find_rows
from digitpad.reading.runs import SPAN, Runs, best, clumps, members, propose

SIGNS = {judge.POINT: ".", judge.COMMA: ",", judge.MINUS: "-", judge.STRAY: ""}
SURE = 0.6  # a sign that the judge gives less of a chance is a "?"
LIKELY = 0.5  # a digit with this chance is the judge's second opinion
HOPELESS = 1e-5  # a run with less of a chance is not tried
# A clump is left in one piece if no way to cut it has this chance, for each height of its width.
# So a scrawl is refused, and not cut up until its parts look like digits.
UNCUT = 0.001
# The judge has met more wide doodles than a reader of numbers will, and takes some crowded numbers
# for them. So that chance is cut down for a run this many times as wide as it is tall.
WIDE, WIDE_DOODLE = 1.7, 0.03
# In a picture, cuts mangle digits that touch, and so are made too seldom. A digit's chance counts
# more in a row that is this many times as long as it is tall, which no single digit is.
LONG_ROW, MANGLED = 2.0, 6.0
BATCH = 4096  # runs judged at a time; a row of the pad is one batch

# A move of the pen changes one row, and only a few of its runs. So the readings of the last rows
# are kept, and the looks of the last runs.
KEPT_ROWS = 64
_seen: dict[tuple[tuple[Piece, ...], int], Array] = {}

Wholes = tuple[tuple[Piece, ...], ...]


class Found(NamedTuple):
    """A digit or a sign."""

    places: list[tuple[int, int]]  # its pieces, each as (whole, piece of it)
    sign: str | None = None  # None for what the model in use is to read
    likely: int | None = None  # the digit that the judge takes it for


def split(
    wholes: Sequence[Sequence[Piece]],
    mark: Callable[[list[tuple[int, int]]], Mark],
    by_pen: bool = False,
) -> list[list[Mark]]:
    """The digits that the pieces make, row by row, each with the signs beside it.

    `wholes` has, for each stroke or connected patch, the pieces that it was cut into, from left
    to right. Cut wherever two digits may meet: the judge joins again what belongs together, up
    to about six pieces to a digit. A whole lies in one row. Points, commas and dashes are wholes
    like any other; dirt that is finer than the pen should be left out, since a piece has no width.

    `mark` makes the Mark of one digit from its pieces, each given as (whole, piece of it), in
    order. `by_pen` says that the wholes are strokes, in the order in which they were drawn.
    """
    rows = []
    for numbers, own, bodies in in_rows(wholes):
        found = best_reading(own, bodies, by_pen)
        if all(each.sign is not None for each in found):  # without a digit, nothing is a sign
            found = [Found([place for each in found for place in each.places])]
        marks: list[Mark] = []
        opening = ""
        for places, sign, likely in found:
            if sign is None:
                ink = mark(sorted((numbers[i], j) for i, j in places))
                marks.append(replace(ink, likely=likely))
            elif marks:
                marks[-1] = replace(marks[-1], after=marks[-1].after + sign)
            else:
                opening += sign
        rows.append([replace(marks[0], before=opening), *marks[1:]])
    return rows


def in_rows(
    wholes: Sequence[Sequence[Piece]],
) -> Iterator[tuple[list[int], Wholes, tuple[int, ...]]]:
    """For each row: the numbers of its wholes, those wholes, and which of them are its bodies."""
    for row in find_rows(boxes_of(wholes)) if wholes else ():
        numbers = sorted(row.bodies + row.small)
        bodies = np.searchsorted(numbers, sorted(row.bodies)).tolist()
        yield numbers, tuple(tuple(wholes[i]) for i in numbers), tuple(bodies)


@lru_cache(KEPT_ROWS)
def best_reading(wholes: Wholes, bodies: tuple[int, ...], by_pen: bool) -> list[Found]:
    """The digits and signs of one row, from left to right."""
    layout = Layout(wholes, bodies, by_pen)
    runs = propose(layout)
    chances = _judged(runs, layout)
    is_whole = chances.sum(1, dtype=float) + 1e-30
    tried = np.flatnonzero((is_whole > HOPELESS) | (runs.bits == 1))
    scores = np.log(is_whole[tried]).tolist()
    options = list(zip(runs.first[tried].tolist(), runs.bits[tried].tolist(), scores, strict=True))
    options += _uncut(layout)

    found = []
    for i in best(options, len(layout)):
        pieces = members(*options[i][:2])
        each = Found([layout.places[piece] for piece in pieces])
        if i < len(tried):
            own = chances[tried[i]] / is_whole[tried[i]]
            sign = _sign(own)
            each = Found(each.places, _stray(layout, pieces) if sign == "" else sign, _likely(own))
        found.append((_middle(layout, pieces), each))
    return [each for _, each in sorted(found, key=lambda pair: pair[0])]


def _judged(runs: Runs, layout: Layout) -> Array:
    """For each run, its chance of being of each kind but miscut."""
    evidence = Evidence(layout)
    with progress.part():
        batches = (runs.take(rows) for rows in progress.chunks(len(runs.first), BATCH))
        chances = np.vstack(
            [judge.chances(_looks(evidence, b), evidence.geometry(b)) for b in batches]
        )
    chances[_is_wide(runs, layout), judge.OTHER] *= WIDE_DOODLE
    if not layout.by_pen and np.ptp(layout.boxes[:, ::2]) > LONG_ROW * layout.height.mean():
        chances[:, :10] *= MANGLED
    return chances[:, : judge.MISCUT]


def _uncut(layout: Layout) -> list[tuple[int, int, float]]:
    """Each clump of several pieces as one run, with the score that any way to cut it must beat."""
    start, count = clumps(layout)
    left, _, right, _ = layout.boxes.T
    widths = np.maximum.reduceat(right, start) - np.minimum.reduceat(left, start)
    scores = np.log(UNCUT) * np.maximum(widths / layout.height[start], 1)
    each = zip(start.tolist(), count.tolist(), scores.tolist(), strict=True)
    return [(first, (1 << pieces) - 1, score) for first, pieces, score in each if pieces > 1]


def _middle(layout: Layout, pieces: list[int]) -> float:
    """A digit stands where most of its ink is, wherever its bar or tail reaches."""
    weights = layout.length[pieces] / layout.height[pieces] + 1e-6
    return float(weights @ layout.boxes[pieces, ::2].mean(1) / weights.sum())


def _is_wide(runs: Runs, layout: Layout) -> Array:
    places = np.arange(SPAN) * (runs.bits[:, None] >> np.arange(SPAN) & 1)  # or its first again
    boxes = layout.boxes[runs.first[:, None] + places]
    width, height = (boxes[..., 2:].max(1) - boxes[..., :2].min(1)).T
    return width > WIDE * height


def _stray(layout: Layout, pieces: list[int]) -> str:
    """Only a speck, or a part cut from a longer line, is left out without a trace."""
    is_part = np.isin(layout.whole, layout.whole[pieces]).sum() > len(pieces)
    size = Box.around(layout.boxes[pieces].reshape(-1, 2)).size
    return "" if is_part or size < SPECK * layout.height[pieces[0]] else "?"


def _sign(chances: Array) -> str | None:
    """None for what the model in use is to read, which is all but signs and strays."""
    own = chances.tolist()
    if sum(own[: judge.POINT]) >= sum(own[judge.POINT :]):
        return None
    kind = max(SIGNS, key=own.__getitem__)
    return SIGNS[kind] if own[kind] >= SURE else "?"


def _likely(chances: Array) -> int | None:
    digit = int(chances[:10].argmax())
    return digit if chances[digit] > LIKELY else None


def _looks(evidence: Evidence, runs: Runs) -> Array:
    global _seen
    pieces, known = evidence.layout.pieces, _seen  # another thread may replace it meanwhile
    keys = [
        (pieces[first : first + bits.bit_length()], bits)
        for first, bits in zip(runs.first.tolist(), runs.bits.tolist(), strict=True)
    ]
    is_new = np.array([key not in known for key in keys])
    new = iter(evidence.looks(runs.take(is_new)) if is_new.any() else ())
    looks = np.array([known[key] if key in known else next(new) for key in keys])
    _seen = dict(zip(keys, looks, strict=True))
    return looks
