"""A taught model is its base plus its lessons. Its weights are only a cache of that."""

import hashlib
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from digitpad.digits import DigitSet, Drawing
from digitpad.ink.lines import from_strokes
from digitpad.model import Model
from digitpad.training.teaching import teach
from digitpad.words import counted


class Lessons(NamedTuple):
    """What is stored of a taught model, as keys. A deleted drawing stays listed, but is idle."""

    base: str
    drawings: tuple[str, ...]


@dataclass(frozen=True)
class Teaching:
    """All that decides a taught model's weights."""

    base: Model
    drawings: tuple[Drawing, ...]

    @property
    def name(self) -> str:
        return f"{self.base.name} + {counted(len(self.drawings), 'lesson')}"

    def run(self) -> Model:
        lessons = DigitSet.from_drawings("lessons", self.drawings)
        return replace(teach(self.base, lessons), name=self.name)

    def seal(self, taught: Model) -> str:
        """A hash that ties weights to this teaching. It breaks if either changes."""
        arrays = [*self.base.thetas, np.array(self.base.threshold), *taught.thetas]
        for drawing in self.drawings:
            arrays += [np.array(drawing.label), *drawing.strokes]
        digest = hashlib.sha256()
        for array in arrays:
            digest.update(repr(array.shape).encode() + array.astype("<f8").tobytes())
        return digest.hexdigest()


def is_same_ink(a: Drawing, b: Drawing) -> bool:
    """Whatever their place and size: a stored drawing is moved when it is put back on the pad."""
    if list(map(len, a.strokes)) != list(map(len, b.strokes)):
        return False
    return np.allclose(from_strokes(a.strokes), from_strokes(b.strokes), atol=1e-4)
