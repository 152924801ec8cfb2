"""Made-up numbers for the judge to learn from: real digits, set as hurried people set them.

Lengths are shares of the height of the writing, which stands between y = 0 and y = 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from digitpad.digits import NOT_A_DIGIT, Drawing
from digitpad.ink.lines import Array, along
from digitpad.ink.marks import Box
from digitpad.reading import judge
from tools import hands
from tools.build_models.real_numbers import Characters

SMALL = {0: 0.3, 1: 0.15}  # how often these digits are written much smaller than the rest


class Character(NamedTuple):
    kind: int  # one of the judge's outputs
    strokes: list[Array]


class Number(NamedTuple):
    characters: list[Character]  # left to right, and then the strays
    strokes: list[Array]  # as the pen drew them: one may run through several characters


def alone(drawing: Drawing, rng: Generator) -> Number:
    """One digit, letter or doodle with nothing beside it, but perhaps a speck."""
    characters = [_character(drawing, 1, rng)]
    strokes = characters[0].strokes
    return _finished(characters, [*strokes], rng, lean=rng.normal(0, 0.08), tilt=0)


def as_written(written: Characters, rng: Generator) -> Number:
    """A real number, its characters a little moved and all of it a little stretched."""
    height = np.median(
        [Box.around(np.vstack(ink)).height for text, ink in written if text.isdigit()]
    )
    corner = np.vstack([stroke for _, ink in written for stroke in ink]).min(0)
    stretch = np.array([np.exp(rng.normal(0, 0.12)), 1]) / height
    characters = []
    for text, ink in written:
        shift = rng.normal(0, 0.04, 2)
        kind = int(text) if text.isdigit() else _KINDS[text]
        characters.append(Character(kind, [(s - corner) * stretch + shift for s in ink]))
    strokes = [stroke for character in characters for stroke in character.strokes]
    return _finished(characters, strokes, rng, lean=rng.normal(0, 0.1), tilt=rng.normal(0, 0.02))


def compose(drawings: Sequence[Drawing], rng: Generator, joining: float | None = None) -> Number:
    """The drawings side by side, with signs among them. `joining` is how often a 0 is joined on."""
    usual_gap = rng.choice([-0.03, 0.1, 0.25, 0.6], p=[0.35, 0.3, 0.25, 0.1])
    unevenness, habit = rng.uniform(0.03, 0.2), rng.choice([0.02, 0.8], p=[0.8, 0.2])
    joining = habit if joining is None else joining
    waiting: list[Character] = []
    if rng.random() < 0.08:
        waiting.append(_sign(rng.choice([judge.MINUS, judge.POINT], p=[0.8, 0.2]), rng))
    for drawing in drawings:
        height = np.exp(rng.normal(0, unevenness))
        height *= rng.uniform(0.5, 1) if rng.random() < SMALL.get(drawing.label, 0.03) else 1
        kind, strokes = _character(drawing, height, rng)
        top = (1 - height) * rng.uniform(0.2, 1) + rng.normal(0, unevenness / 2)
        waiting.append(Character(kind, [stroke + np.array([0, top]) for stroke in strokes]))
        if rng.random() < (0.08 if drawing is drawings[-1] else 0.16):
            waiting.append(_sign(rng.choice([judge.MINUS, judge.MINUS, *_LOW_SIGNS]), rng))

    characters: list[Character] = []
    drawn: list[Array] = []
    strays, late, right = [], [], 0.0
    for kind, strokes in waiting:
        last = characters[-1].kind if characters else judge.OTHER
        gap = usual_gap + rng.normal(0, 0.07 + 0.2 * max(usual_gap, 0))
        if judge.MINUS in (kind, last):
            gap = max(gap, 0) + rng.uniform(-0.03, 0.3)
        elif kind in _LOW_SIGNS or last in _LOW_SIGNS:
            gap = max(gap, 0) + rng.uniform(0.04, 0.3)
        elif judge.OTHER in (kind, last):
            gap = max(gap, 0.15)
        box = Box.around(np.vstack(strokes))
        if characters:  # a narrow digit does not vanish inside its neighbour
            gap = max(
                gap, 0.01 - min(box.width, Box.around(np.vstack(characters[-1].strokes)).width)
            )
        strokes = [stroke + np.array([right + gap - box.left, 0]) for stroke in strokes]
        right += gap + box.width
        has_bar = kind == 5 and len(strokes) > 1 and _is_a_bar(strokes[-1], box)
        if has_bar and rng.random() < 0.4:
            strokes[-1] = _lengthened(strokes[-1], rng)
        characters.append(Character(kind, strokes))

        if max(kind, last) < 10 and rng.random() < joining * (1 if kind == 0 else 0.15):
            link = _link(drawn[-1], strokes[0], rng)
            strays.append(Character(judge.STRAY, [link]))
            drawn[-1], strokes = np.vstack([drawn[-1], link, strokes[0]]), strokes[1:]
        if len(strokes) > 1 and rng.random() < (0.2 if has_bar else 0.03):
            *strokes, bar = strokes
            late.append(bar)
        drawn += strokes
    lean = rng.normal(0.1, 0.18)
    return _finished(characters + strays, drawn + late, rng, lean, tilt=rng.normal(0, 0.05))


_LOW_SIGNS = judge.POINT, judge.COMMA
_KINDS = {".": judge.POINT, ",": judge.COMMA, "-": judge.MINUS}


def _character(drawing: Drawing, height: float, rng: Generator) -> Character:
    strokes, is_digit = drawing.strokes, drawing.label != NOT_A_DIGIT
    is_traced = is_digit and len(strokes) > 3  # from a scan, in bits that must stay together
    if not is_traced and rng.random() < 0.25:
        strokes = hands.with_mouse(strokes, rng)
    if is_digit and len(strokes) < 3 and rng.random() < 0.12:
        strokes = hands.in_haste(strokes, rng)
    strokes = hands.fitted(strokes, 1)
    scale = height / max(Box.around(np.vstack(strokes)).height, 0.5)
    stretch = scale * np.array([np.exp(rng.normal(0, 0.18)), 1])
    # A stroke of a real hand strays from where it was meant to go.
    slip = 0 if is_traced else 0.06 * height * rng.random() ** 2
    return Character(drawing.label, [s * stretch + rng.normal(0, slip, 2) for s in strokes])


def _sign(kind: int, rng: Generator) -> Character:
    t = np.linspace(-0.5, 0.5, 9)[:, None]
    if kind == judge.MINUS:
        length, angle = np.exp(rng.uniform(np.log(0.1), np.log(1.1))), rng.normal(-0.05, 0.14)
        middle, bend = rng.normal(0.53, 0.12), rng.normal(0, 0.2)
    elif kind == judge.COMMA:
        length, angle = rng.uniform(0.18, 0.65), rng.normal(2.0, 0.27)
        middle, bend = (
            rng.uniform(0.78, 1.05) + 0.3 * rng.random() ** 3 + 0.45 * length,
            rng.normal(0.4, 0.5),
        )
    else:
        return Character(kind, [_dot(rng, 0.16) + np.array([0, rng.normal(0.93, 0.08)])])
    ahead, aside = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    path = length * (t * ahead + bend * t**2 * aside) + rng.normal(0, 0.006, (len(t), 2))
    if rng.random() < 0.3:  # a hook where the pen lands
        path = np.vstack([path[0] + rng.normal(0, 0.04, 2), path])
    return Character(kind, [path + np.array([0, middle])])


def _dot(rng: Generator, largest: float) -> Array:
    """A click, a tick, or a little ring or scrawl."""
    size, way = rng.uniform(0.01, largest), rng.integers(4)
    if way == 3:
        turn = rng.uniform(0, 7) + np.linspace(0, rng.uniform(5, 14), 16)
        return size * 0.6 * np.stack([np.cos(turn), np.sin(turn)], 1)
    return rng.uniform(-size / 2, size / 2, ([1, 2, 6][way], 2))


def _is_a_bar(stroke: Array, digit: Box) -> bool:
    box = Box.around(stroke)
    return box.width > 1.5 * box.height and box.bottom < digit.top + 0.4 * digit.height


def _lengthened(bar: Array, rng: Generator) -> Array:
    """A 5's bar that flies off over the next digit."""
    start = bar[bar[:, 0].argmin()]
    share = (bar[:, :1] - start[0]) / np.ptp(bar[:, 0])
    lift = rng.uniform(0, 0.25) * rng.random()
    return bar + share * (rng.uniform(0.1, 0.8), -rng.uniform(0, 0.25)) + (lift, -lift)


def _link(before: Array, after: Array, rng: Generator) -> Array:
    """The line of a pen that is not lifted between two digits."""
    t = np.linspace(0, 1, 10)[:, None]
    sag = rng.normal(0.05, 0.15) * np.hypot(*(after[0] - before[-1]))
    return before[-1] + t * (after[0] - before[-1]) + 4 * t * (1 - t) * (0, sag)


def _finished(
    characters: list[Character], drawn: list[Array], rng: Generator, lean: float, tilt: float
) -> Number:
    """With a speck now and then, leaning and tilted, and sometimes drawn in no order."""
    ink = np.vstack([dense(stroke) for stroke in drawn])
    for _ in range(rng.choice(4, p=[0.86, 0.1, 0.02, 0.02])):
        x, y = rng.uniform(ink[:, 0].min() - 1.2, ink[:, 0].max() + 1.2), rng.uniform(-0.4, 1.5)
        is_beside = ink[:, 0].min() - 0.7 < x < ink[:, 0].max() + 0.7
        if np.hypot(*(ink - (x, y)).T).min() > 0.12 and not (is_beside and 0.72 < y < 1.2):
            drawn.append(_dot(rng, 0.06 if is_beside and y > 0.3 else 0.12) + np.array([x, y]))
            characters.append(Character(judge.STRAY, drawn[-1:]))
    if rng.random() < 0.15:
        drawn = [drawn[i] for i in rng.permutation(len(drawn))]
    turn = np.array([[1, tilt], [-lean, 1]])
    turned = [Character(kind, [s @ turn for s in strokes]) for kind, strokes in characters]
    return Number(turned, [stroke @ turn for stroke in drawn])


def on_paper(number: Number, rng: Generator) -> tuple[Array, Array, float]:
    """Where a picture of it has ink; and the corner and the scale that it was painted with."""
    scale, pen = rng.uniform(30, 50), int(rng.choice([1, 2, 2, 3, 3, 4, 5, 7]))
    points = np.vstack(number.strokes)
    corner = points.min(0) - pen / scale
    width, height = ((points.max(0) - corner) * scale).astype(int) + pen + 1
    image = Image.new("1", (width, height))
    draw = ImageDraw.Draw(image)
    for stroke in number.strokes:
        path = ((stroke - corner) * scale).tolist()
        draw.line([*path, path[-1]], 1, pen, "curve")
        for end in (path[0], path[-1]):
            draw.circle(end, (pen - 1) / 2, 1)
    for place in rng.choice(points, 2 * len(number.characters) if rng.random() < 0.15 else 0):
        draw.circle(((place - corner) * scale).tolist(), pen / 2 + 1, 0)  # the pen skipped
    return np.asarray(image), corner, scale


def dense(stroke: Array) -> Array:
    """Points along a stroke, about fifty to the height of the writing."""
    count = 1 + int(50 * np.hypot(*np.diff(stroke, axis=0).T).sum())
    return along(np.vstack([stroke, stroke[-1]])[None], np.ones(1), count)[0].T
