"""How the ink becomes the network's input, and what would be read without that."""

import numpy as np

from digitpad.ink import preparation
from digitpad.ink.lines import Strokes, are_lines
from digitpad.ink.marks import Mark
from digitpad.ink.scans import thumbnail
from digitpad.model import Model
from digitpad.network import Array
from digitpad.plots import parts
from digitpad.plots.geometry import Rect
from digitpad.plots.sheet import Sheet


def preparation_steps(sheet: Sheet, model: Model, mark: Mark | None, shrunk: Array) -> None:
    """`shrunk` is the whole canvas at the input's size, with no other preparation."""
    if mark is None:
        sheet.empty(parts.DRAW_FIRST)
        return
    theme, steps = sheet.theme, preparation.steps(mark.digit, model.preparation)
    room = sheet.heading(
        sheet.area, f"How the ink becomes the input: the “{model.preparation}” preparation"
    )
    stages: list[tuple[str, Array | Strokes]] = [("The ink", mark.strokes or thumbnail(mark.digit))]
    shares = [1] * max(len(stages + steps), 4)
    needed = room.columns(*shares, gap=18)[0].width + 46
    spare = max(room.height - needed - 0.3 * room.width - 30, 0) / 3  # above, between and below
    room = room.inset(top=spare, bottom=spare)
    needed += spare
    upper = room.inset(bottom=max(0.5 * room.height, 170, room.height - needed) + 6)
    places = upper.columns(*shares, gap=18)
    for i, ((caption, stage), place) in enumerate(zip(stages + steps, places, strict=False)):
        frame = place.inset(bottom=36).square()
        if not isinstance(stage, np.ndarray):
            sheet.boxes([frame], theme.window)
            sheet.lines(_fitted(stage, frame), theme.text, 3)
        elif are_lines(stage[None]):
            sheet.boxes([frame], theme.window)
            sheet.dots(_fitted([stage.T], frame)[0], theme.accent, 3.5)
        else:
            sheet.image(frame, theme.ink(stage), caption, stage)
        below = place._replace(y=frame.bottom + 4).inset(left=-7, right=-7)
        sheet.paragraph(below, caption, align="center")
        if i:
            sheet.label(place.x - 9, frame.level, "→", 16, quiet=True)

    if preparation.PREPARATIONS[model.preparation].variant_of:  # their script scaled it too
        shrunk = model.prepare(shrunk[None])
    versions = {"Prepared": steps[-1][1].ravel().astype(float), "Simply shrunk": shrunk.ravel()}
    halves = room.inset(top=upper.height + 6).columns(1, 1, gap=30)
    for (title, inputs), half in zip(versions.items(), halves, strict=True):
        outputs = model.outputs(inputs[None])[0]
        guess = model.guess(outputs)
        doubt = "" if guess.accepted else f" (at best {guess.digit})"
        left, right = sheet.heading(half, f"{title}: reads {guess.text}{doubt}").columns(
            1.3, 1, gap=12
        )
        parts.input_image(sheet, left.square(), inputs)
        parts.output_bars(sheet, right._replace(height=max(left.square().height, 145)), outputs)
    sheet.table = lambda: parts.pixel_table(versions)


def _fitted(strokes: Strokes, frame: Rect) -> list[Array]:
    points = np.vstack(strokes)
    centre, size = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0).max() or 1
    return [(s - centre) / size * 0.8 * frame.width + (frame.middle, frame.level) for s in strokes]
