"""One unit, from its weights to its votes."""

import math
from collections.abc import Callable

import numpy as np

from digitpad import explain
from digitpad.model import Model
from digitpad.network import Array
from digitpad.plots import parts
from digitpad.plots.chart import Chart, linear
from digitpad.plots.geometry import Rect
from digitpad.plots.sheet import LARGE, Sheet, Table
from digitpad.plots.wording import signed


def hidden_unit(
    sheet: Sheet, model: Model, x: Array | None, unit: explain.Unit, favourites: Array
) -> None:
    """`favourites` are the images that fire it most."""
    layer, index = unit
    bias, weights = model.thetas[layer - 1][index, 0], model.thetas[layer - 1][index, 1:]
    upper, lower = sheet.area.rows(1.3, 1, gap=8)
    places = upper.columns(1, 1, 1.35, gap=20)
    _picture(
        sheet, places[0], "Its weights" if layer == 1 else f"Weights on layer {layer - 1}", weights
    )
    numbers: dict[str, Array | float] = {"bias": bias, "weight": weights}

    if x is None or unit in model.off:
        advice = "There is no drawing for it to look at."
        if unit in model.off:
            advice = "It is switched off: whatever is drawn, it gives 0 and has no vote."
            numbers["activation"] = 0.0
        room = places[1]._replace(width=upper.right - places[1].x).inset(top=upper.height / 2 - 20)
        sheet.paragraph(room, advice, LARGE, quiet=True)
    else:
        g = explain.activation_of(model, x, unit)
        products = weights * explain.activations(model, x)[layer - 1]
        _picture(sheet, places[1], "Weights × input", products)
        _on_its_curve(sheet, places[2], g, products.sum(), bias)
        z = products.sum() + bias
        numbers |= {"product": products, "z": z, "activation": g(np.array([z]))[0]}

    votes, liked = lower.columns(1, 1.3, gap=20)
    if layer == len(model.thetas):
        room = sheet.heading(votes, "Its votes")
        sheet.paragraph(room, f"With no hidden layer, this unit is itself the output for {index}.")
    elif unit in model.off:
        sheet.paragraph(sheet.heading(votes, "Its votes"), "None, while it is switched off.")
    else:
        numbers["weight out"] = out = model.thetas[layer][:, 1 + index]
        is_last = layer == len(model.thetas) - 1
        title = "Its votes for each digit" if is_last else "Its weights into the next layer"
        room = sheet.heading(
            votes, title, f"The strongest is {signed(out[np.abs(out).argmax()], '.2f')}."
        )
        names = [str(k if is_last else k + 1) for k in range(len(out))]
        parts.signed_bars(sheet, room, out, names, "Weight into")
    room = sheet.heading(liked, "The real digits that fire it most")
    if len(favourites):
        parts.mosaic(
            sheet,
            room,
            sheet.theme.ink(favourites),
            columns=8 if room.width > 2 * room.height else 6,
        )
    sheet.table = lambda: _table(numbers)


def _picture(sheet: Sheet, place: Rect, title: str, values: Array) -> None:
    side, top = math.ceil(math.sqrt(len(values))), parts.colour_range(values)
    image = np.pad(values, (0, side * side - len(values))).reshape(side, side)
    frame = sheet.heading(place, title).inset(bottom=19).square()._replace(x=place.x)
    sheet.image(frame, sheet.theme.signed(image, top), title, image)
    parts.colour_key(sheet, max(frame.middle, place.x + 78), frame.bottom + 11, top)


def _on_its_curve(
    sheet: Sheet, place: Rect, g: Callable[[Array], Array], total: float, bias: float
) -> None:
    z = np.array([total + bias])
    note = f"z = {signed(z[0], '.2f')}: inputs {signed(total, '.2f')}, bias {signed(bias, '.2f')}"
    room = sheet.heading(place, f"It fires at g(z) = {g(z)[0]:.3f}", note)
    reach = max(10, math.ceil(abs(z[0])) + 1)
    zs = np.linspace(-reach, reach, 65)
    up = linear(round(g(zs)[0]), max(round(g(zs)[-1]), 1), least_step=0.5)
    chart = Chart(sheet, room, linear(-reach, reach), up, "z")
    chart.line(zs, g(zs), sheet.theme.quiet)
    chart.dots(chart.at(z, g(z)), sheet.theme.positive, 12)


def _table(numbers: dict[str, Array | float]) -> Table:
    table: Table = [["quantity", "value"]]
    for name, values in numbers.items():
        if isinstance(values, np.ndarray):
            table += [[f"{name} {i}", value] for i, value in enumerate(values.tolist(), 1)]
        else:
            table.append([name, values])
    return table
