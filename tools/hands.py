"""Pen strokes as other hands and tools would have made them: a mouse, a paint program, a number."""

import gzip
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFilter

from digitpad.bundled import styled, written_styles
from digitpad.digits import Drawing
from digitpad.files.strokes import from_json, read_drawings
from digitpad.ink.lines import Array, Strokes, along


def drawings(data: Path, name: str) -> list[Drawing]:
    return list(read_drawings(data / "strokes" / f"{name}.jsonl.gz"))


def written_numbers(data: Path, name: str) -> list[tuple[Strokes, str]]:
    """Whole numbers as people wrote them, each with its text."""
    with gzip.open(data / "strokes" / f"{name}.jsonl.gz") as lines:
        return [(from_json(entry).strokes, entry["text"]) for entry in map(json.loads, lines)]


def by_writer(everyone: Sequence[Drawing], every: int) -> tuple[list[Drawing], list[Drawing]]:
    """Drawings to train on, and those of every `every`-th writer (or subject) to validate on."""
    held = set(sorted({drawing.writer for drawing in everyone})[::every])
    return [d for d in everyone if d.writer not in held], [d for d in everyone if d.writer in held]


def fitted(strokes: Strokes, size: float) -> list[Array]:
    """The strokes moved to the origin, with their longer side `size`."""
    points = np.vstack(strokes)
    return [(s - points.min(0)) * size / (np.ptp(points, axis=0).max() or 1) for s in strokes]


def with_mouse(strokes: Strokes, rng: Generator) -> list[Array]:
    """Fewer points, a drifting hand, and a liking for level and upright lines."""
    spacing, drift, squareness = rng.uniform(5, 18), rng.uniform(0.3, 1.6), rng.uniform(1, 1.5)
    moved = []
    for stroke in fitted(strokes, 100):
        count = int(np.hypot(*np.diff(stroke, axis=0).T).sum() / spacing)
        middle = along(stroke[None], np.ones(1), count)[0].T if count else stroke[:0]
        steps = np.diff(np.vstack([stroke[0], middle, stroke[-1]]), axis=0)
        length = np.hypot(*steps.T)[:, None]
        squared = np.sign(steps) * np.abs(steps) ** squareness
        steps = squared * length / (np.hypot(*squared.T)[:, None] + 1e-9)
        steps += rng.normal(0, drift, steps.shape)
        path = np.vstack([[0, 0], steps.cumsum(0)])
        # The hand corrects itself as it goes, and ends about where it meant to.
        missed = stroke[-1] - stroke[0] - path[-1] + rng.normal(0, 2, 2)
        moved.append(stroke[0] + path + np.linspace(0, 1, len(path))[:, None] * missed)
    return moved


def in_haste(strokes: Strokes, rng: Generator) -> list[Array]:
    """As inside a number: hooks where the pen lands and leaves, and bars that fly off."""
    strokes = fitted(strokes, 100)
    width = np.vstack(strokes)[:, 0].max()
    came_from = [np.array([-40, rng.uniform(0, 100)]), *(stroke[-1] for stroke in strokes)]
    goes_to = [*(stroke[0] for stroke in strokes[1:]), np.array([width + 40, rng.uniform(0, 60)])]

    def hook(end: Array, towards: Array) -> Array:
        way = towards - end + rng.normal(0, 15, 2)
        length = rng.uniform(5, 32) if rng.random() < 0.45 else 0
        return end + way * length / np.hypot(*way)

    hasty = []
    for stroke, before, after in zip(strokes, came_from, goes_to, strict=False):
        across, down = np.ptp(stroke, axis=0)
        if across > 2 * down and len(strokes) > 1:
            stroke = stroke[0] + (stroke - stroke[0]) * rng.uniform(0.8, 1.6)
        hasty.append(np.vstack([hook(stroke[0], before), stroke, hook(stroke[-1], after)]))
    return hasty


def painted(strokes: Strokes, pen: int, size: int = 120) -> Array:
    """A picture of the strokes, black on white, with a round pen `pen` pixels wide."""
    margin = pen // 2 + size // 8
    strokes = [stroke + margin for stroke in fitted(strokes, size)]
    width, height = np.vstack(strokes).max(0).astype(int) + margin
    image = Image.new("L", (width, height), 255)
    draw = ImageDraw.Draw(image)
    for stroke in strokes:
        draw.line(stroke.ravel().tolist() * (2 if len(stroke) == 1 else 1), 0, pen)
        for x, y in stroke if pen > 2 else ():
            draw.circle((x, y), (pen - 1) / 2, 0)
    return np.asarray(image)[..., None]


def number(
    digits: Sequence[Drawing], rng: Generator, gaps: tuple[float, float] = (0.1, 0.5)
) -> list[Array]:
    """Digits side by side at their own sizes. The gaps are shares of their height."""
    sizes = [np.ptp(np.vstack(digit.strokes), axis=0) for digit in digits]
    height = np.mean([size[1] for size in sizes])
    strokes, left = [], 0.0
    for digit, size in zip(digits, sizes, strict=True):
        corner = np.vstack(digit.strokes).min(0)
        strokes += [stroke - corner + (left, -size[1] / 2) for stroke in digit.strokes]
        left += size[0] + rng.uniform(*gaps) * height
    return strokes


def any_style(digit: int, rng: Generator) -> Strokes:
    """One of the first, most usual styles of a digit."""
    return styled(f"{digit} {list(written_styles()[str(digit)])[rng.integers(2)]}")


def photographed(
    rows: Sequence[str],
    rng: Generator,
    size: tuple[int, int] = (1200, 900),
    ink: tuple[int, int, int] = (35, 45, 120),
    ruling: tuple[int, int, int] | None = None,
    tilt: float = 2.0,
) -> Image.Image:
    """Rows of digits on paper, plain or squared, a little askew and in uneven light."""
    unit = size[0] / 1200
    page = Image.new("RGB", size, (240, 237, 228))
    draw = ImageDraw.Draw(page)
    for at in np.arange(10, 1200, 42) * unit if ruling else ():
        draw.line([at, 0, at, size[1]], ruling, round(2 * unit))
        draw.line([0, at, size[0], at], ruling, round(2 * unit))
    for i, text in enumerate(rows):
        for j, digit in enumerate(text):
            for stroke in fitted(any_style(int(digit), rng), 120):
                points = (stroke + np.array([170 + 150 * j, 150 + 210 * i])) * unit
                draw.line(points.ravel().tolist(), ink, round(5 * unit), "curve")
    page = page.rotate(tilt, Image.Resampling.BILINEAR, fillcolor=(240, 237, 228))
    y, x = np.mgrid[0 : 1 : size[1] * 1j, 0 : 1 : size[0] * 1j].astype(np.float32)
    light = (1 - 0.35 * x) * (0.85 + 0.15 * np.tanh(25 * (y + 0.4 * x - 0.6)))  # a shadow's edge
    pixels = np.asarray(page.filter(ImageFilter.GaussianBlur(0.7 * unit))) * light[..., None]
    return Image.fromarray((pixels + rng.normal(0, 3, x.shape)[..., None]).clip(0, 255).astype("B"))
