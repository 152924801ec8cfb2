"""Charts: two scales, their ticks, and lines between them."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from digitpad.network import Array
from digitpad.plots.geometry import Rect
from digitpad.plots.shapes import SOLID, Dashes
from digitpad.plots.sheet import SMALL, Sheet
from digitpad.plots.wording import width_of


class Scale(NamedTuple):
    low: float
    high: float
    ticks: Callable[[int], dict[float, str]]  # at most so many, with their labels
    is_log: bool = False

    def share(self, values: ArrayLike) -> Array:
        """How far along the axis each value lies. Far outside it, the exact place is no matter."""
        low, high, at = np.array(self.low), np.array(self.high), np.asarray(values, float)
        if self.is_log:  # zero has no place on such an axis, and stands at its start
            low, high, at = np.log(low), np.log(high), np.log(np.where(at <= 0, low, at))
        return np.clip((at - low) / (high - low), -20, 20)


def number(value: float) -> str:
    if abs(value) >= 1e9 or 0 < abs(value) < 1e-7:
        return f"{value:.0e}"
    for unit, letter in ((1e6, "M"), (1e3, "k")):
        if abs(value) >= unit:
            return f"{value / unit:g}{letter}"
    return np.format_float_positional(value + 0.0, 8, trim="-").replace("-", "−")


def linear(low: float, high: float, unit: str = "", least_step: float = 1e-9) -> Scale:
    def ticks(most: int) -> dict[float, str]:
        rough = max((high - low) / most, least_step)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(first * power for first in (1, 2, 5, 10) if first * power >= rough)
        steps = range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)
        return {i * step: number(i * step) + unit for i in steps}

    return Scale(low, high, ticks)


def logarithmic(values: Sequence[float], room_below: float = 1.3) -> Scale:
    shown = [value for value in values if 0 < value < math.inf] or [1.0]
    low, high = min(shown) / room_below, max(shown) * 1.3

    def ticks(most: int) -> dict[float, str]:
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for firsts in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,)):
            found = [t for p in powers for first in firsts if low <= (t := first * 10.0**p) <= high]
            if len(found) <= most:
                break
        return {tick: number(tick) for tick in found[:: math.ceil(len(found) / most) or 1]}

    return Scale(low, high, ticks, is_log=True)


def categories(names: Sequence[str]) -> Scale:
    """Name i stands at i."""
    return Scale(-0.5, len(names) - 0.5, lambda most: {i: n for i, n in enumerate(names) if n})


class Chart:
    """Its ticks and the title of its `across` axis stay inside `rect`."""

    def __init__(
        self, sheet: Sheet, rect: Rect, across: Scale, up: Scale, title: str = "", left: float = 0
    ) -> None:
        self.sheet, self.across, self.up = sheet, across, up
        height = rect.height - 24
        ups = up.ticks(int(np.clip(height / 22, 2, 7)))
        left = left or 7 + max([28, *(width_of(text, SMALL) for text in ups.values())])
        self.rect = inner = rect.inset(left, 7, 6, 17)
        levels = self.at(np.full(len(ups), across.low), list(ups))[:, 1].tolist()
        sheet.boxes([Rect(inner.x, y - 0.5, inner.width, 1) for y in levels], sheet.theme.line)
        for y, text in zip(levels, ups.values(), strict=True):
            sheet.label(inner.x - 6, y, text, align="right", quiet=True)
        sheet.boxes([Rect(inner.x, inner.bottom, inner.width, 1)], sheet.theme.quiet)

        # The title takes the place of the last ticks, which saves a line.
        end = rect.right - (width_of(title, SMALL) + 8 if title else 0)
        sheet.label(rect.right, inner.bottom + 10, title, align="right", quiet=True)
        for value, text in across.ticks(max(int(inner.width / 55), 2)).items():
            x = inner.x + inner.width * float(across.share(value))
            if x + width_of(text, SMALL) / 2 <= end:
                sheet.label(x, inner.bottom + 10, text, quiet=True)

    def at(self, x: ArrayLike, y: ArrayLike) -> Array:
        r = self.rect
        across, up = r.width * self.across.share(x), r.height * self.up.share(y)
        return np.column_stack([r.x + across, r.bottom - up])

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str, dashes: Dashes = SOLID, pen: float = 2
    ) -> Array:
        """Values that are missing, as NaN, are left out. Gives the points drawn."""
        points = self.at(x, y)
        points = points[~np.isnan(points).any(1)]
        if len(points) > 1:
            inside = self.rect.inset(-2, -2, -2, -2)
            self.sheet.lines([points], colour, pen, dashes=dashes, inside=inside)
        return points

    def dots(self, points: Array, colour: str, size: float = 6) -> None:
        r = self.rect
        is_inside = (points[:, 1] >= r.y - 1) & (points[:, 1] <= r.bottom + 1)
        self.sheet.dots(points[is_inside], colour, size)

    def bars(self, x: Array, y: ArrayLike, width: float, colour: str, start: float) -> None:
        tops, feet = self.at(x - width / 2, y), self.at(x + width / 2, np.full(len(x), start))
        ends = np.clip([tops[:, 1], feet[:, 1]], self.rect.y, self.rect.bottom)
        corners = np.c_[tops[:, 0], ends.min(0), feet[:, 0] - tops[:, 0], np.ptp(ends, axis=0)]
        self.sheet.boxes([Rect(*each) for each in corners.tolist()], colour)
