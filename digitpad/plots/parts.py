"""Pieces that several plots share."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from digitpad.model import Model
from digitpad.network import Array
from digitpad.plots.geometry import Rect, Spot
from digitpad.plots.shapes import Dashes
from digitpad.plots.sheet import FONT, SMALL, Sheet, Table
from digitpad.plots.theme import Theme, rgb
from digitpad.plots.wording import signed, width_of

DRAW_FIRST = "Draw a digit on the pad, or click one under “Where does it fail?”."


def colour_range(values: Array) -> float:
    """Where the scale ends. Clipping a few extremes keeps the rest from washing out."""
    sizes = np.abs(values).ravel()
    place = int(0.995 * (len(sizes) - 1))
    return float(np.partition(sizes, place)[place]) or float(sizes.max())


@lru_cache(4)
def unit_pictures(model: Model, most: int, theme: Theme) -> tuple[Array, float]:
    """The first units' colours, and where their scale ends. They do not change with the pen."""
    images = model.unit_images[:most]
    top = colour_range(images)
    return theme.signed(images, top), top


def firing(model: Model, a: Array) -> Array:
    """A hidden layer's activations as shares of the most they can be, from -1 to 1.

    ReLU has no most, so its units are measured against the strongest.
    """
    is_relu = model.units.like == "relu" and len(model.thetas) > 1
    return a / max(a.max(), 1e-9) if is_relu else a


def firing_bars(sheet: Sheet, model: Model, tiles: Sequence[Rect], shares: Array) -> None:
    """Under each tile, how strongly its unit fires. A tanh unit's bar starts in the middle."""
    zero = 0.5 if model.units.like == "tanh" and len(model.thetas) > 1 else 0
    tracks = [Rect(t.x, t.bottom + 0.03 * t.height, t.width, 0.08 * t.height) for t in tiles]
    bars = []
    for (x, y, width, height), share in zip(tracks, shares.tolist(), strict=False):
        start, end = sorted((zero, zero + (1 - zero) * share))
        bars.append(Rect(x + start * width, y, (end - start) * width, height))
    sheet.boxes(tracks, sheet.theme.window)
    sheet.boxes([bar for bar in bars if bar.width > 0.1], sheet.theme.text)


def cross_out(sheet: Sheet, tile: Rect) -> None:
    x, y, right, bottom = tile.x, tile.y, tile.right, tile.bottom
    sheet.lines([[(x, y), (right, bottom)], [(x, bottom), (right, y)]], sheet.theme.text, 2)


def mosaic(sheet: Sheet, rect: Rect, tiles: Array, below: int = 0, columns: int = 0) -> list[Rect]:
    """RGB tiles as one image, with `below` extra pixels under each. Gives their places."""
    count, side = tiles.shape[:2]
    across, down = side + 2, side + 2 + below

    def pixel_size(columns: int) -> float:
        return min(rect.width / columns / across, rect.height / math.ceil(count / columns) / down)

    # A square of tiles, unless another number of columns makes them much larger.
    square = math.ceil(math.sqrt(count))
    columns = columns or max(
        range(1, count + 1), key=lambda c: pixel_size(c) * (1.3 if c == square else 1)
    )
    rows, pixel = math.ceil(count / columns), pixel_size(columns)
    cells = np.empty((rows * columns, down, across, 3), np.uint8)
    cells[:] = np.tile(rgb(sheet.theme.surface), (down, across, 1))
    cells[:count, 1 : 1 + side, 1 : 1 + side] = tiles
    whole = cells.reshape(rows, columns, down, across, 3).swapaxes(1, 2)
    left = rect.middle - pixel * columns * across / 2
    place = Rect(left, rect.y, pixel * columns * across, pixel * rows * down)
    sheet.image(place, whole.reshape(rows * down, columns * across, 3))
    corners = ((i % columns * across + 1, i // columns * down + 1) for i in range(count))
    return [
        Rect(left + x * pixel, rect.y + y * pixel, side * pixel, side * pixel) for x, y in corners
    ]


def colour_key(sheet: Sheet, x: float, y: float, top: float, low: str = "", high: str = "") -> None:
    """The diverging scale, centred on a point."""
    bar = Rect(x - 26, y - 4, 52, 9)
    sheet.image(bar, sheet.theme.signed(np.linspace(-1, 1, 27)[None], 1))
    sheet.label(bar.x - 5, y, low or f"−{top:.2g}", align="right", quiet=True)
    sheet.label(bar.right + 5, y, high or f"+{top:.2g}", align="left", quiet=True)


def input_image(sheet: Sheet, rect: Rect, x: Array) -> None:
    image = x.reshape(math.isqrt(len(x)), -1)
    sheet.image(rect, sheet.theme.ink(image), "Input", image)


def signed_bars(sheet: Sheet, rect: Rect, values: Array, names: Sequence[str], what: str) -> None:
    """Upright bars above and below a zero line, named underneath where there is room."""
    top, body = float(np.abs(values).max()) or 1, rect.inset(top=3, bottom=16)
    slots = body.columns(*[1] * len(values))
    every = math.ceil((width_of(names[-1], SMALL) + 7) / slots[0].width)
    every = every if every < 3 else 5 * math.ceil(every / 5)
    raised, lowered = [], []
    for i, (slot, value) in enumerate(zip(slots, values.tolist(), strict=True)):
        height = abs(value) / top * body.height / 2
        bar = Rect(slot.x + 0.15 * slot.width, body.level, max(0.7 * slot.width, 1), height)
        if value > 0:
            raised.append(bar._replace(y=body.level - height))
        elif value < 0:
            lowered.append(bar)
        sheet.spots.append(Spot(slot, f"{what} {names[i]}: {signed(value, '.4g')}"))
        if (i + 1) % every == 0:
            sheet.label(slot.middle, rect.bottom - 7, names[i], quiet=True)
    sheet.boxes([Rect(body.x, body.level - 0.5, body.width, 1)], sheet.theme.line)
    sheet.boxes(raised, sheet.theme.positive)
    sheet.boxes(lowered, sheet.theme.negative)


def output_bars(
    sheet: Sheet, rect: Rect, outputs: Array, before: Array | None = None
) -> list[Rect]:
    """The ten outputs, one a row, with `before` as outlines. Gives the rows."""
    theme, rows = sheet.theme, rect.rows(*[1] * 10)
    size = float(np.clip(0.55 * rows[0].height, SMALL, 18))
    margin = 0.18 * rows[0].height
    tracks = [row.inset(size + 2, margin, 34, margin) for row in rows]

    def filled(values: Array) -> list[Rect]:
        return [t._replace(width=t.width * v) for t, v in zip(tracks, values.tolist(), strict=True)]

    best = int(outputs.argmax()) if outputs.any() else None
    sheet.boxes(tracks, theme.window)
    sheet.boxes(bars := filled(outputs), theme.quiet)
    sheet.boxes([] if best is None else [bars[best]], theme.accent)
    if before is not None:
        sheet.boxes(filled(before), edge=theme.text, pen=1.2)
    for k, row in enumerate(rows):
        sheet.label(row.x + size / 2 - 1, row.level, str(k), size, bold=k == best)
        if best is not None:
            sheet.label(row.right, row.level, f"{outputs[k]:.2f}", align="right", quiet=k != best)
    return rows


def legend(sheet: Sheet, rect: Rect, entries: Sequence[tuple[str, str, Dashes]]) -> Rect:
    """Names with their colour and dashes, along the bottom. Gives the room left above."""
    places, x, line = [], 0.0, 0
    for name, _, _ in entries:
        width = 25 + width_of(name, SMALL)
        if x and x + width > rect.width:
            x, line = 0, line + 1
        places.append((rect.x + x, line))
        x += width + 12
    for (name, colour, dashes), (x, own) in zip(entries, places, strict=True):
        y = rect.bottom - 7 - (FONT + 3) * (line - own)
        sheet.lines([[(x, y), (x + 18, y)]], colour, 2, dashes=dashes)
        sheet.label(x + 23, y, name, align="left")
    return rect.inset(bottom=(FONT + 3) * line + 19)


def pixel_table(images: dict[str, Array]) -> Table:
    side = math.isqrt(next(iter(images.values())).size)
    header = ["image", *(f"row {i + 1} column {j + 1}" for i, j in np.ndindex(side, side))]
    return [header, *([name, *image.ravel().tolist()] for name, image in images.items())]
