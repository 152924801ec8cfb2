"""Which ink speaks for the answer, and which against."""

import numpy as np

from digitpad import explain
from digitpad.model import Model
from digitpad.network import Array
from digitpad.plots import parts
from digitpad.plots.sheet import FONT, LARGE, Sheet
from digitpad.plots.wording import signed


def evidence(sheet: Sheet, model: Model, x: Array | None, other: int | None = None) -> None:
    """For the answer, and for `other`, which is the runner-up by default."""
    if x is None:
        sheet.empty(parts.DRAW_FIRST)
        return
    (*_, (outputs, _)), (z, blank) = model.forward(np.array([x, 0 * x]))
    best, second = np.argsort(-z)[:2].tolist()
    other = second if other is None or other == best else other
    for_best, for_other = explain.evidence(model, x, best, other)

    def account(k: int) -> str:
        return (
            f"Its sum z is {signed(z[k], '.1f')}, which gives the output {outputs[k]:.3f}. "
            f"A blank page would give {signed(blank[k], '.1f')}; "
            f"the ink adds {signed(z[k] - blank[k], '.1f')}."
        )

    lead = f"{best} leads by {z[best] - z[other]:.1f}. This is the first picture less the second."
    panels = {
        f"Why {best}?": (for_best, f"against {best}", f"for {best}", account(best)),
        f"Why not {other}?": (for_other, f"against {other}", f"for {other}", account(other)),
        f"{best} or {other}?": (for_best - for_other, f"for {other}", f"for {best}", lead),
    }
    # One strong pixel must not wash out the rest.
    top = max(float(np.quantile(np.abs(values), 0.98)) for values, *_ in panels.values())
    places, theme = sheet.area.columns(1, 1, 1, gap=20), sheet.theme
    spare = max(sheet.area.height - places[0].width - 160, 0)
    places = [place.inset(top=spare / 2) for place in places]
    for (title, (values, low, high, note)), place in zip(panels.items(), places, strict=True):
        frame = sheet.heading(place, title).inset(bottom=112).square()._replace(x=place.x)
        image = values.reshape(model.side, -1)
        # Ink that says nothing either way stays visible, in grey.
        faint = np.clip(1 - 3 * np.abs(image) / (top or 1), 0, 1) * x.reshape(image.shape) * 0.2
        grey = theme.ink(faint).astype(int) - theme.ink(0 * faint)
        colours = np.clip(theme.signed(image, top) + grey, 0, 255).astype(np.uint8)
        sheet.image(frame, colours, "Adds to z", image)
        parts.colour_key(sheet, max(frame.middle, place.x + 92), frame.bottom + 13, top, low, high)
        sheet.paragraph(place._replace(y=frame.bottom + 28), note, LARGE if spare else FONT)
    sheet.table = lambda: parts.pixel_table({title: panel[0] for title, panel in panels.items()})
