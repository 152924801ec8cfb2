"""Which patches are stray specks, in a picture that is known to hold one digit."""

import numpy as np

from digitpad.ink.lines import Array
from digitpad.ink.paper.patches import Patch

SPECK = 0.25  # of the largest patch: anything longer is a part of the digit, wherever it lies
REACH = 2  # of its own length: a smaller patch this near to the digit is a bar, or mends a line
SAMPLES = 150  # pixels of a patch, which are enough to measure distances by


def without_specks(patches: list[Patch]) -> list[Patch]:
    if len(patches) == 1:
        return patches
    sizes = np.array([patch.size for patch in patches])
    begins = np.array([(patch.left, patch.top) for patch in patches])
    ends = begins + [(patch.width, patch.height) for patch in patches]
    is_kept = sizes > SPECK * sizes.max()
    kept = np.flatnonzero(is_kept).tolist()
    for i in kept:  # it grows on the way, since each part can be the bridge to a further one
        gaps = np.maximum(begins - ends[i], begins[i] - ends).max(1)
        for j in np.flatnonzero(~is_kept & (gaps <= REACH * sizes)).tolist():
            if _distance(patches[i], patches[j]) <= REACH * sizes[j]:
                is_kept[j] = True
                kept.append(j)
    return [patches[i] for i in sorted(kept)]


def _distance(one: Patch, other: Patch) -> float:
    return float(np.linalg.norm(_samples(one)[:, None] - _samples(other), axis=2).min())


def _samples(patch: Patch) -> Array:
    return patch.pixels[:: 1 + patch.area // SAMPLES]
