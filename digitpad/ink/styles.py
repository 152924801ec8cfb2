"""Made-up handwriting: digits from the written styles, scribbles, and distortions of any digit."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from digitpad.ink.lines import POINTS, Array, along

STEPS = 4  # pieces of curve between two points of a stroke


def _parse(stroke: str) -> tuple[Array, tuple[bool, ...]]:
    """A stroke's points, and which of them are corners."""
    words = stroke.split()
    points = np.array([word.rstrip("!").split(",") for word in words], float)
    return points, tuple(word.endswith("!") for word in words)


def outline(stroke: str) -> Array:
    """A stroke from styles.toml as a perfectly steady hand would draw it."""
    points, corners = _parse(stroke)
    return _spline(corners) @ points


def write(style: Sequence[str], count: int, unsteadiness: float, rng: np.random.Generator) -> Array:
    """Centre lines of one style from styles.toml, as `count` different hands would write it."""
    hand = unsteadiness * rng.uniform(0.3, 1.4, (count, 1, 1))
    hurried = rng.random((count, 1, 1)) < 0.2
    tremor = rng.uniform(0, 0.8, (count, 1, 1))
    paths, pen_down = [], []
    for stroke in style:
        points, corners = _parse(stroke)
        # Each point strays, and so does the whole stroke: joins open or overshoot.
        stray = rng.normal(size=(count, len(points), 2)) + rng.normal(0, 0.6, (count, 1, 2))
        path = _trace(points + hand * stray, corners, hurried)
        paths.append(path + tremor * rng.normal(size=path.shape))
        pen_down += [1] * (path.shape[1] - 1) + [0]
    return along(np.concatenate(paths, 1), np.array(pen_down[:-1])).astype(np.float32)


def scribble(turns: int, count: int, rng: np.random.Generator) -> Array:
    """Centre lines of a pen that wanders through `turns` random places, sometimes lifted."""
    points = rng.uniform(0, 100, (count, turns, 2)) * rng.uniform(0.5, 1.3, (count, 1, 2))
    path = _trace(points, (False,) * turns, rng.random((count, 1, 1)) < 0.4)
    pen_down = np.repeat(rng.random((count, turns - 1)) > 0.2, STEPS, axis=1)
    return along(path, pen_down).astype(np.float32)


def collage(shapes: Array, parts: int, count: int, rng: np.random.Generator) -> Array:
    """Centre lines of `parts` shapes, turned and laid over each other, as in a doodle."""
    shapes = (shapes - shapes.mean(2, keepdims=True)) / 100
    pieces = []
    for i, points in enumerate(np.array_split(np.arange(POINTS), parts)):
        turn = np.pi / 2 * rng.integers(4, size=count) + rng.normal(0, 0.2, count)
        rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]).T
        size = rng.uniform(0.4 if i else 0.8, 1.2, (count, 2, 1))
        along_it = np.linspace(0, POINTS - 1, len(points), dtype=int)
        shape = shapes[rng.integers(len(shapes), size=count)][..., along_it]
        pieces.append(size * (rotation @ shape) + rng.normal(0, 0.15, (count, 2, 1)))
    return np.concatenate(pieces, axis=2).astype(np.float32)


def distort(lines: Array, amount: float, rng: np.random.Generator) -> Array:
    """The same digits a little bent, turned, sheared and stretched."""

    def noise(rows: int, columns: int) -> Array:
        return rng.standard_normal((len(lines), rows, columns), np.float32)

    lines = lines - lines.mean(2, keepdims=True)
    lines /= np.sqrt((lines * lines).mean((1, 2), keepdims=True)) + 1e-6
    waves = np.sin(1.1 * noise(3, 2) @ lines + 3 * noise(3, 1))
    lines += 0.07 * amount * noise(2, 3) @ waves
    return lines + 0.11 * amount * noise(2, 2) @ lines


def _trace(points: Array, corners: tuple[bool, ...], hurried: Array) -> Array:
    """Paths through the points: smooth, or straight from one to the next like a fast drag."""
    return np.where(hurried, _spline((True,) * len(corners)) @ points, _spline(corners) @ points)


@cache
def _spline(corners: tuple[bool, ...]) -> Array:
    """The matrix that turns a stroke's points into a Catmull-Rom curve through them."""
    point = np.eye(len(corners))
    last = len(corners) - 1
    t = np.arange(STEPS)[:, None] / STEPS
    pieces = []
    for i in range(last):
        chord = point[i + 1] - point[i]
        leaving, arriving = (
            chord if corners[j] or j in (0, last) else (point[j + 1] - point[j - 1]) / 2
            for j in (i, i + 1)
        )
        bend = t * (1 - t) * ((1 - t) * (leaving - chord) - t * (arriving - chord))
        pieces.append(point[i] + t * chord + bend)
    return np.vstack([*pieces, point[last]])
