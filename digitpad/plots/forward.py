"""The forward pass as a picture, from the input through the units that matter to the answer."""

from typing import NamedTuple

import numpy as np

from digitpad import explain
from digitpad.model import Model
from digitpad.network import Array
from digitpad.plots import parts
from digitpad.plots.geometry import Rect, Spot
from digitpad.plots.sheet import FONT, SMALL, Sheet
from digitpad.plots.wording import signed, width_of

UNITS = 25  # the most drawn of a layer
LINES = 30  # the most drawn between two layers
FAINTEST = 0.02  # of the strongest line: anything less is left out


class Column(NamedTuple):
    """The units drawn of one layer, and where lines arrive at each and leave from it."""

    units: Array
    arriving: Array
    leaving: Array


def forward_pass(sheet: Sheet, model: Model, x: Array | None, every_output: bool = False) -> None:
    """What raised the answer over the runner-up or, with `every_output`, all strong connections."""
    if x is None:
        sheet.empty(parts.DRAW_FIRST)
        return
    race, last = explain.race(model, x), len(model.thetas)
    flows = explain.contributions(model, x) if every_output else race.flows
    if every_output:
        title = "The strongest connections"
        note = (
            "A line is a weight times its input: orange raises the next unit, and blue lowers it."
        )
    else:
        title = f"What puts {race.winner} ahead of {race.runner_up}, the runner-up"
        note = "The thicker a line, the more it adds to the lead."
    area = sheet.heading(sheet.area, title, note)
    sizes = [np.abs(flow).sum(0) if every_output else flow.sum(0) for flow in flows]
    rows = int(np.clip((area.height - 56) / 50, 3, 7))
    if not every_output:
        area = sheet.footnote(area, _account(race, sizes[-1], rows, last > 1), quiet=False)
    area = area.inset(top=20)
    left, middle, right = area.columns(*((0.85, 2.1) if last > 1 else (1.7, 1.25)), 0.8, gap=8)
    if last > 2:  # room for the amounts after the last layer
        middle = middle.inset(right=0.2 * middle.width)

    image = left.square(centred=True)
    parts.input_image(sheet, image, x)
    sheet.label(image.middle, area.y - 11, f"{len(x)} inputs", bold=True)
    sheet.label(right.middle, area.y - 11, "10 outputs", bold=True)
    pixels = np.indices((model.side, model.side))[::-1].reshape(2, -1).T
    pixels = (pixels + 0.5) * image.width / model.side + image[:2]
    columns = [Column(np.arange(len(x)), pixels, pixels)]
    for layer, room in enumerate(middle.columns(*[1] * (last - 1)) if last > 1 else [], 1):
        order = np.argsort(-sizes[layer], kind="stable")
        columns.append(_layer(sheet, model, race, layer, order, rows, room))
    bars = parts.output_bars(sheet, right, race.activations[-1])
    ends = np.array([(right.x - 4, bar.level) for bar in bars])
    columns.append(Column(np.arange(10), ends, ends))
    for k, bar in enumerate(bars):
        sheet.spots.append(Spot(bar, _about(model, race, (last, k)), (last, k)))

    table = [["from", "to", "input", "weight", "product" if every_output else "adds to the lead"]]
    for layer, flow in enumerate(flows):
        table += _connect(sheet, model, race, layer, flow, columns, every_output)
    sheet.table = lambda: list(table)


def _account(race: explain.Race, credits: Array, shown: int, has_hidden: bool) -> str:
    chief, rest = np.split(np.sort(credits)[::-1], [shown])
    shares = {f"the {len(chief)} units drawn large": chief.sum()}
    if not has_hidden:
        shares = {"the ink": credits.sum()}
    elif len(rest):
        shares[f"the other {len(rest)}"] = rest.sum()
    sources = ", ".join(f"{signed(share, '.1f')} from {name}" for name, share in shares.items())
    return (
        f"Output {race.winner}'s sum is {race.lead:.1f} above output {race.runner_up}'s: "
        f"{sources}, and {signed(race.bias, '.1f')} from the biases."
    )


def _layer(
    sheet: Sheet, model: Model, race: explain.Race, layer: int, order: Array, rows: int, room: Rect
) -> Column:
    """The units that matter most as a column of large tiles, and some of the rest in a row."""
    chief, rest = order[:rows], order[rows:UNITS] if len(model.thetas) == 2 else order[:0]
    strip = min(0.85 * room.width / len(rest), 26) if len(rest) else 0
    slots = room.inset(bottom=1.2 * strip + 4).rows(*[1] * rows)
    side = min(slots[0].height / 1.17, 0.5 * room.width)
    tiles = [Rect(room.middle - side / 2, slot.y, side, side) for slot in slots[: len(chief)]]
    left = room.middle - len(rest) * 1.1 * strip / 2
    small = [
        Rect(left + 1.1 * strip * i, room.bottom - 1.15 * strip, strip, strip)
        for i in range(len(rest))
    ]
    count, units = model.layers[layer], np.concatenate([chief, rest])
    name = f"{count}" if len(units) == count else f"{len(units)} of {count}"
    sheet.label(
        room.middle, room.y - 11, f"{name} hidden units" if room.width > 190 else name, bold=True
    )

    fired = parts.firing(model, race.activations[layer])[units]
    if layer == 1:
        images = model.unit_images[units]
        colours = sheet.theme.signed(images, parts.colour_range(images))
    else:  # a later unit looks at other units, not at the pixels, and has no picture
        colours = sheet.theme.ink(0.6 * np.abs(fired))[:, None, None]
    for unit, tile, picture in zip(units.tolist(), tiles + small, colours, strict=True):
        sheet.image(tile, picture)
        sheet.spots.append(Spot(tile, _about(model, race, (layer, unit)), (layer, unit)))
        if (layer, unit) in model.off:
            parts.cross_out(sheet, tile)
    for unit, tile in zip(chief.tolist(), tiles, strict=True):
        sheet.label(tile.x - 4, tile.level, str(unit + 1), align="right", quiet=True)
    parts.firing_bars(sheet, model, tiles + small, fired)
    before = width_of(str(count), SMALL) + 7
    arriving = np.array([(tile.x - before, tile.level) for tile in tiles])
    return Column(chief, arriving, arriving + np.array([before + side + 4, 0]))


def _connect(
    sheet: Sheet,
    model: Model,
    race: explain.Race,
    layer: int,
    flow: Array,
    columns: list[Column],
    with_negative: bool,
) -> list[list]:
    """Draw the strongest lines from one layer to the next. Gives a row of numbers for each."""
    source, target, table = columns[layer], columns[layer + 1], []
    flow = flow[np.ix_(target.units, source.units)]
    strength = np.abs(flow) if with_negative else flow
    # Each unit gets its own strongest lines, or the first few would have them all.
    fed = np.flatnonzero(strength.max(1) > 0)
    strongest = np.argsort(strength[fed], axis=1)[:, -(LINES // max(len(fed), 1)) :]
    pairs = [(j, i) for j, own in zip(fed.tolist(), strongest.tolist(), strict=True) for i in own]
    # Only the last units' lines are thick, so that the eye goes to the answer.
    is_last = layer == len(model.thetas) - 1 > 0
    widest, top = 7 if is_last else 1.6, strength.max()
    for j, i in sorted(pairs, key=strength.__getitem__):
        if strength[j, i] <= FAINTEST * top:
            continue
        amount, size = float(flow[j, i]), float(strength[j, i] / top)
        start, end = source.leaving[i], target.arriving[j]
        pen, opacity = 0.4 + widest * size, 0.4 + 0.5 * size if is_last else 0.25 + 0.3 * size
        first, second = (layer, int(source.units[i])), (layer + 1, int(target.units[j]))
        names = explain.unit_name(model, first), explain.unit_name(model, second)
        a, weight = race.activations[layer][first[1]], model.thetas[layer][second[1], 1 + first[1]]
        tip = f"{' → '.join(names)}: weight {signed(weight, '.3f')}"
        tip += f" × {signed(a, '.3f').removeprefix('+')} = {signed(weight * a, '.3f')}"
        if not with_negative:
            tip += f"; its share of the lead is {signed(amount, '.2f')}"
            if is_last:  # the line starts after its amount
                sheet.label(start[0], start[1], signed(amount, ".1f"), FONT, "left", bold=True)
                start = start + np.array([width_of(signed(top, ".1f"), FONT, is_bold=True) + 4, 0])
        sheet.lines([[start, end]], sheet.theme.sign(amount), pen, opacity=opacity)
        sheet.spots.append(Spot(Rect(*start, *(end - start)), tip, is_line=True))
        table.append([*names, a, weight, amount])
    return table


def _about(model: Model, race: explain.Race, unit: explain.Unit) -> str:
    (layer, i), name = unit, explain.unit_name(model, unit)
    if unit in model.off:
        return f"{name}: switched off"
    z, a = race.sums[layer - 1][i], race.activations[layer][i]
    return f"{name}: sum z = {signed(z, '.3f')}, g(z) = {signed(a, '.4f').removeprefix('+')}"
