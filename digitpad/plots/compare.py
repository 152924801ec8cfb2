"""Two models on the same ink, and the digits that they read differently."""

import numpy as np

from digitpad import explain
from digitpad.digits import SYMBOLS, in_words
from digitpad.explain.comparing import Differences
from digitpad.ink.scans import thumbnail
from digitpad.model import Model
from digitpad.network import Array
from digitpad.plots import parts
from digitpad.plots.geometry import Rect, Spot
from digitpad.plots.sheet import LARGE, SMALL, Sheet, Table
from digitpad.plots.wording import shortened

MOST_UNITS = 49  # more would be too small to see
IN_SIGHT = 15  # of the digits on which they differ


def compare(
    sheet: Sheet,
    one: Model,
    other: Model,
    digit: Array | None,
    found: Differences | None,
    first: int = 0,
) -> None:
    """`digit` is a scan or a centre line, which each model prepares in its own way."""
    area = sheet.area
    has_digits = sheet.height >= 290  # or they would leave no room for the models
    height = 78 + min((area.width - 30) / IN_SIGHT, area.height / 8) if has_digits else 18
    halves = area.inset(bottom=height + 10).columns(1, 1, gap=24)
    outputs = [
        _model(sheet, half, letter, model, digit)
        for half, letter, model in zip(halves, "AB", (one, other), strict=True)
    ]
    sheet.boxes([Rect(area.x, area.bottom - height - 5, area.width, 1)], sheet.theme.line)
    if found:
        _differences(sheet, area.inset(top=area.height - height), found, first, has_digits)
    sheet.table = lambda: _table(outputs if digit is not None else [], found)


def _model(sheet: Sheet, rect: Rect, letter: str, model: Model, digit: Array | None) -> Array:
    """Gives its outputs."""
    x = np.zeros(model.layers[0]) if digit is None else model.prepare(digit[None])[0]
    layers = [a * (digit is not None) for a in explain.activations(model, x)]
    count, side = model.layers[1], min(rect.height / 4.5, 64)
    shown = f"{count} hidden units" if len(model.thetas) > 1 else "No hidden layer: 10 outputs"
    shown = f"{MOST_UNITS} of {shown}" if count > MOST_UNITS else shown

    words = rect.inset(right=side + 42)
    name = shortened(f"{letter}: {model.name}", words.width, LARGE, is_bold=True)
    sheet.label(rect.x, rect.y + 9, name, LARGE, "left", bold=True)
    for y, text in ((27, model.description), (43, shown)):
        sheet.label(
            rect.x, rect.y + y, shortened(text, words.width, SMALL), align="left", quiet=True
        )
    parts.input_image(sheet, Rect(words.right + 4, rect.y, side, side), x)
    if digit is not None:
        sheet.label(rect.right - 16, rect.y + side / 2, model.guess(layers[-1]).text, 40, bold=True)

    left, right = rect.inset(top=max(side + 4, 54)).columns(1.6, 1, gap=10)
    colours, _ = parts.unit_pictures(model, MOST_UNITS, sheet.theme)
    tiles = parts.mosaic(sheet, left, colours, below=2)
    parts.firing_bars(sheet, model, tiles, parts.firing(model, layers[1]))
    for i, tile in enumerate(tiles):
        doing = "" if digit is None else f" fires at {layers[1][i]:.3f}"
        if (1, i) in model.off:
            doing = " is switched off"
            parts.cross_out(sheet, tile)
        sheet.spots.append(Spot(tile, f"{letter}: {explain.unit_name(model, (1, i))}{doing}"))
    parts.output_bars(sheet, right, layers[-1])
    return layers[-1]


def _differences(
    sheet: Sheet, rect: Rect, found: Differences, first: int, has_digits: bool
) -> None:
    digits, count, theme = found.digits, len(found.rows), sheet.theme
    many = f"{count:,}" if count else "none"
    room = sheet.heading(rect, f"They differ on {many} of {len(digits):,} {digits.name} digits")
    if not (count and has_digits):
        return
    are_right = found.are_right
    a, b = are_right.sum(1).tolist()
    note = f"A is right on {a:,} of them, B on {b:,}, and neither on {count - a - b:,}."
    places = sheet.paragraph(room.inset(top=-2), note, quiet=True).inset(left=18)
    for i, place in zip(range(first, count), places.columns(*[1] * IN_SIGHT, gap=3), strict=False):
        row, tile = int(found.rows[i]), place.inset(bottom=35).square()
        sheet.image(tile, theme.ink(thumbnail(digits.examples[row])))
        sheet.spots.append(Spot(tile, f"No. {row + 1:,}: {in_words(digits.labels[row])}", row))
        for j, letter in enumerate("AB"):
            y, is_right = tile.bottom + 10 + 17 * j, are_right[j, i]
            text = f"{SYMBOLS[found.readings[j, i]]} {'✓' if is_right else '✗'}"
            sheet.label(tile.middle, y, text, 13, colour=theme.text if is_right else theme.positive)
            if i == first:
                sheet.label(rect.x, y, letter, 13, "left", bold=True)


def _table(outputs: list[Array], found: Differences | None) -> Table:
    table: Table = [["what", "label", "A", "B"]]
    table += [[f"output {k}", "", *pair] for k, pair in enumerate(np.transpose(outputs).tolist())]
    if found:
        for row, readings in zip(found.rows, found.readings.T, strict=True):
            texts = (SYMBOLS[each] for each in (found.digits.labels[row], *readings))
            table.append([f"digit {row + 1}", *texts])
    return table
