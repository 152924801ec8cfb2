"""Backpropagation on one digit."""

import numpy as np

from digitpad import explain
from digitpad.digits import in_words
from digitpad.model import Model
from digitpad.network import Array
from digitpad.plots import parts
from digitpad.plots.geometry import Rect, Spot
from digitpad.plots.sheet import FONT, Sheet, Table
from digitpad.words import counted

RATES = {"sigmoid": 0.2, "tanh": 0.02, "relu": 0.005}  # of the step that is tried
SLOPES = {"sigmoid": "a (1 − a)", "tanh": "(1 − a²)", "relu": "[a > 0]"}
LOSSES = {"sigmoid": "−y log h − (1 − y) log(1 − h)", "softmax": "−y log h"}
MOST_UNITS = 49


def backpropagation(
    sheet: Sheet, model: Model, x: Array | None, label: int, steps: int = 0
) -> None:
    """The errors and the gradient for a digit, in a copy of the model after some `steps` on it."""
    if x is None:
        sheet.empty(parts.DRAW_FIRST)
        return
    rate, copy = RATES[model.units.like], model
    for _ in range(steps):
        copy = explain.stepped(copy, x, label, rate)
    found = explain.backpropagate(copy, x, label)

    def formula(place: Rect, title: str, text: str) -> Rect:
        return sheet.paragraph(sheet.heading(place, title), text, FONT).inset(top=2)

    cost = f"J = Σ [{LOSSES[model.output]}] + (λ/2m) Σ Θ² = {found.misfit:.4f} for this digit + "
    cost += f"{found.penalty:.4f} for the weights (λ = {found.lam:g}, m = {found.m:,})"
    cost += f" = {found.cost:.4f}."
    if model.tidy:
        cost += " Its training also had a tidiness term, which is left out here."
    body = sheet.footnote(sheet.area, cost, quiet=False)
    left, middle, right = body.columns(1.2, 1.1, 0.95, gap=18)
    upper, lower = left.rows(1, 1, gap=6)
    largest = f"{np.abs(found.deltas[-1]).max():.2g}"
    room = formula(upper, "1. Output errors", f"δ = h − y, if it is {in_words(label)}")
    parts.signed_bars(
        sheet,
        sheet.paragraph(room, f"The largest is {largest}.", quiet=True),
        found.deltas[-1],
        list("0123456789"),
        "δ of output",
    )
    if len(found.deltas) > 1:
        title = "2. Hidden errors" + (", layer 1" if len(found.deltas) > 2 else "")
        room = formula(lower, title, f"δ = Θᵀ (next δ) × {SLOPES.get(model.activation, 'g′(z)')}")
        deltas = found.deltas[0][:MOST_UNITS]
        among = f" of the first {MOST_UNITS}" if model.layers[1] > MOST_UNITS else ""
        largest = f"The largest{among} is {np.abs(deltas).max():.2g}."
        room = sheet.paragraph(room, largest, quiet=True)
        parts.signed_bars(
            sheet, room, deltas, [str(i + 1) for i in range(len(deltas))], "δ of unit"
        )
    else:
        sheet.paragraph(sheet.heading(lower, "2. Hidden errors"), "This model has no hidden layer.")

    room = formula(middle, "3. The gradient", "∂J/∂Θ = δ xᵀ + (λ/m) Θ")
    images = found.gradients[0][:MOST_UNITS, 1:].reshape(-1, model.side, model.side)
    top = parts.colour_range(images)
    which = f"the first {MOST_UNITS} units" if model.layers[1] > MOST_UNITS else "each unit"
    note = f"For the weights of {which}."
    if np.abs(found.deltas[0]).max() < top / 2:
        note += " The errors are so small that the penalty's part shows most."
    room = sheet.paragraph(room, note, quiet=True)
    tiles = parts.mosaic(sheet, room.inset(bottom=20), sheet.theme.signed(images, top))
    for i, tile in enumerate(tiles):
        sheet.spots.append(
            Spot(tile, explain.unit_name(model, (1, i)).capitalize(), values=images[i])
        )
    parts.colour_key(sheet, room.middle, tiles[-1].bottom + 12, top)

    title = f"4. After {counted(steps, 'step')}" if steps else "4. The outputs"
    room = formula(right, title, f"Θ ← Θ − {rate} ∂J/∂Θ")
    before = model.outputs(x[None])[0] if steps else None
    parts.output_bars(
        sheet, sheet.footnote(room, "Outlines: before." if steps else ""), found.outputs, before
    )
    sheet.table = lambda: _table(found)


def _table(found: explain.Backpropagation) -> Table:
    table: Table = [["layer", "unit", "error", "gradient: bias, then weights"]]
    for layer, (deltas, gradient) in enumerate(zip(found.deltas, found.gradients, strict=True), 2):
        first = 0 if deltas is found.deltas[-1] else 1  # outputs are named by their digit
        table += [[layer, i + first, d, *gradient[i].tolist()] for i, d in enumerate(deltas)]
    return table
