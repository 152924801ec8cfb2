"""The ink of one digit, as `digitpad.reading` finds it and a model reads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from digitpad.ink.lines import Array, Strokes


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Array) -> "Box":
        return cls(*points.min(0).tolist(), *points.max(0).tolist())

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def size(self) -> float:
        return max(self.width, self.height)


@dataclass(frozen=True, eq=False)
class Mark:
    """The ink of one digit."""

    digit: Array  # its centre line or its scan
    box: Box  # where it is in the drawing or picture
    strokes: Strokes = ()  # empty if it comes from a picture
    before: str = ""  # the signs that open its row
    after: str = ""  # the signs between it and the next digit
    cuts: Sequence[Array] = ()  # the places, x and y, at which a stroke was cut to free it
    likely: int | None = None  # the digit that the judge took it for, if it took it for one

    def spelt(self, digit: str) -> str:
        """The digit as read, with the signs that stand beside it."""
        return self.before + digit + self.after
