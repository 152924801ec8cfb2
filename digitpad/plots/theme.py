"""The colours of the window and the plots. Signs are blue and orange: safe for colour blindness."""

from dataclasses import dataclass

import numpy as np

from digitpad.network import Array


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    text: str
    quiet: str
    line: str
    accent: str
    positive: str
    negative: str
    series: tuple[str, ...]  # after Okabe and Ito

    def ink(self, values: Array) -> Array:
        """RGB bytes for ink from 0 to 1."""
        return _blend(self.window, self.text, np.clip(values, 0, 1))

    def signed(self, values: Array, top: float) -> Array:
        """RGB bytes on a diverging scale from -top to top, centred on zero."""
        amount = np.clip(np.abs(values) / (top or 1), 0, 1)
        ends = (_blend(self.window, end, amount) for end in (self.positive, self.negative))
        return np.where(values[..., None] > 0, *ends)

    def sign(self, value: float) -> str:
        return self.positive if value > 0 else self.negative


def _blend(start: str, end: str, amount: Array) -> Array:
    a, b = (np.array(list(bytes.fromhex(colour[1:])), np.float32) for colour in (start, end))
    return (a + amount[..., None].astype(np.float32) * (b - a) + 0.5).astype(np.uint8)


LIGHT = Theme(
    window="#eef0f4",
    surface="#ffffff",
    text="#1b2028",
    quiet="#5a6472",
    line="#ccd2db",
    accent="#0a66b3",
    positive="#c94f00",
    negative="#0a66b3",
    series=("#0a66b3", "#c94f00", "#008a64", "#b0558c", "#8a7400", "#4a9fd4", "#555555"),
)
DARK = Theme(
    window="#15181d",
    surface="#22262e",
    text="#eceff4",
    quiet="#a3adbb",
    line="#414856",
    accent="#5cb3f2",
    positive="#ffa044",
    negative="#5cb3f2",
    series=("#5cb3f2", "#ffa044", "#2fc79c", "#e392c0", "#f0e442", "#b5dcf7", "#bbbbbb"),
)
