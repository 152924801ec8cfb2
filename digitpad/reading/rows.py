"""Which row of writing each stroke or patch lies in. Boxes are (n, 4): left, top, right, bottom.

Lengths are shares of the height of the writing.
"""

from typing import NamedTuple

import numpy as np

from digitpad.ink.lines import Array
from digitpad.ink.marks import Box

BODY = 0.45  # lower ink is a bar, a sign or a speck: it joins a row, but never starts or steers one
SPECK = 0.25  # smaller ink that lies in no row is dirt
FLATTEST = 8  # a dash has no height, so its length over this stands in
LEVEL = 0.25  # neighbours in a row share at least this much of the lower one's height
TOUCHING = 0.06  # ink this near above other ink is one digit with it, as an 8's rings are
NEAR = 0.3  # so is ink this near, if it is not as tall as a row of its own
BAR_REACH = 0.6  # a 5's bar can float this far above its row
COMMA_REACH = 0.45  # a comma can begin this far below it
COMMA = 0.7  # and be this tall
SIGN_REACH = 1.5  # a sign can stand this far before or after its row
TALLEST = 1.3  # a digit is seldom taller than this beside the others
UNDERLINE = 2.2  # a level line that is longer, and passes by several digits, is not writing
MEETING = 0.12  # of their size: strokes this near carry on one line
FEW = 60  # more strokes than this are not one figure
NEIGHBOURS = np.array([1, 2, 3, 3, 3, 2, 1])  # how much each of seven bodies says of the middle one


class Row(NamedTuple):
    bodies: list[int]  # the ink that sets its height; none if all its ink is one figure
    small: list[int]  # its bars, signs and specks
    x: Array  # places along the row,
    tops: Array  # and where the writing begins
    heights: Array  # and how tall it is there

    @classmethod
    def through(cls, bodies: list[int], boxes: Array) -> "Row":
        own = boxes[bodies] if bodies else np.array([Box.around(boxes.reshape(-1, 2))])
        own = own[np.argsort(own[:, 0] + own[:, 2])]
        weights = _statures(own) ** 2

        def summed(values: Array) -> Array:
            return np.convolve(values, NEIGHBOURS)[len(NEIGHBOURS) // 2 :][: len(own)]

        tops, heights = (summed(v * weights) / summed(weights) for v in (own[:, 1], _statures(own)))
        return cls(bodies, [], (own[:, 0] + own[:, 2]) / 2, tops, heights)

    def band(self, boxes: Array) -> tuple[Array, Array]:
        """The top and the height of the writing where each box is."""
        x = (boxes[:, 0] + boxes[:, 2]) / 2
        return np.interp(x, self.x, self.tops), np.interp(x, self.x, self.heights)


def find_rows(boxes: Array) -> list[Row]:
    """The rows, from the top. Dirt far from the writing is in none."""
    statures, sizes = _statures(boxes), (boxes[:, 2:] - boxes[:, :2]).max(1)
    rows: list[Row] = []
    if _is_one_figure(boxes):
        return [Row.through([], boxes)._replace(small=list(range(len(boxes))))]
    left = np.delete(np.arange(len(boxes)), _underlines(boxes))
    smallest = max(SPECK * _usual(boxes), 1e-100)  # the cube of less would round to zero
    # What the rows of large writing do not take may be rows of smaller writing.
    while len(large := left[sizes[left] > smallest]):
        bodies = large[statures[large] >= BODY * _usual(boxes[large])]
        found = _joined(_chains(bodies, boxes), boxes)
        left = _attach(np.setdiff1d(left, bodies, assume_unique=True), found, boxes)
        rows += found
    return sorted(rows, key=lambda row: row.tops[0] + row.heights[0] / 2)


def _statures(boxes: Array) -> Array:
    return np.maximum(boxes[:, 3] - boxes[:, 1], (boxes[:, 2] - boxes[:, 0]) / FLATTEST)


def _usual(boxes: Array) -> float:
    """The height of the writing. Weighed by its square, many specks do not outvote a digit."""
    statures = np.sort(_statures(boxes))
    weights = np.cumsum(statures**2)
    return float(statures[np.searchsorted(weights, weights[-1] / 2)])


def _is_one_figure(boxes: Array) -> bool:
    """Whether short strokes meet to make one tall thing, so that none of them tells its height."""
    whole = Box.around(boxes.reshape(-1, 2))
    if (
        len(boxes) > FEW
        or whole.width > TALLEST * whole.height
        or 2 * _usual(boxes) >= whole.height
    ):
        return False
    gaps = np.maximum(boxes[:, None, :2] - boxes[:, 2:], boxes[:, :2] - boxes[:, None, 2:]).max(2)
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(1)
    meets = gaps <= MEETING * np.maximum(sizes, sizes[:, None])
    return bool(np.linalg.matrix_power(meets, len(boxes))[0].all())  # each can be reached


def _underlines(boxes: Array) -> list[int]:
    left, top, right, bottom = boxes.T
    usual, middle = _usual(boxes), (left + right) / 2
    is_upright = bottom - top > BODY * usual

    def passes_by(i: int) -> bool:
        beside = is_upright & (left[i] < middle) & (middle < right[i])
        is_through = np.abs(top + bottom - top[i] - bottom[i]) / 2 < LEVEL * (bottom - top)
        return bool(beside.sum() > 1 and not np.any(beside & is_through))

    is_line = (right - left > UNDERLINE * usual) & (bottom - top < SPECK * usual)
    return [i for i in np.flatnonzero(is_line).tolist() if passes_by(i)]


def _level(top: Array, height: Array, other_top: Array, other_height: Array) -> Array:
    shared = np.minimum(top + height, other_top + other_height) - np.maximum(top, other_top)
    return shared / np.minimum(height, other_height)


def _chains(bodies: Array, boxes: Array) -> list[list[int]]:
    """Left to right, each body continues the chain whose end is most level with it."""
    chains: list[list[int]] = []
    ends, statures = np.empty((2, len(bodies))), _statures(boxes)
    for i in bodies[np.argsort(boxes[bodies, 0] + boxes[bodies, 2])].tolist():
        own = boxes[i, 1], statures[i]
        level = _level(ends[0, : len(chains)], ends[1, : len(chains)], *own)
        if chains and level[best := level.argmax()] > LEVEL:
            chains[best].append(i)
            ends[:, best] = (ends[:, best] + own) / 2  # one long tail does not lead it astray
        else:
            ends[:, len(chains)] = own
            chains.append([i])
    return chains


def _joined(chains: list[list[int]], boxes: Array) -> list[Row]:
    """Rows from the chains. One that only holds parts of another's digits joins that one."""
    statures = _statures(boxes)
    tallest = max(statures[chain].max() for chain in chains)
    rows: list[Row] = []
    reaches = np.empty((len(chains), 2))

    def belongs(chain: list[int], row: Row) -> bool:
        own, others = boxes[chain], boxes[row.bodies]
        top, height = row.band(own)
        if np.mean(_level(top, height, own[:, 1], statures[chain])) > LEVEL:
            return True
        is_slight = (statures[chain] < COMMA * height) & (own[:, 2] - own[:, 0] < BODY * height)
        if np.all(is_slight & (np.abs(own[:, 1] - top - height) < NEAR * height)):
            return True  # long commas
        is_alone = len(chains) == 2 and len(chain) + len(others) <= 3
        for box in own:
            gaps = np.maximum(others[:, :2] - box[2:], box[:2] - others[:, 2:]).max(1)
            other = others[gaps.argmin()]
            together = max(box[3], other[3]) - min(box[1], other[1])
            reach = NEAR if is_alone or together < TALLEST * tallest else TOUCHING
            if gaps.min() > reach * max(box[3] - box[1], other[3] - other[1]):
                return False
        return True

    for chain in sorted(chains, key=lambda chain: -statures[chain].sum()):
        margin = NEAR * statures[chain].max()
        top, bottom = boxes[chain, 1].min() - margin, boxes[chain, 3].max() + margin
        near = np.flatnonzero((reaches[: len(rows), 0] < bottom) & (reaches[: len(rows), 1] > top))
        home = next((i for i in near if belongs(chain, rows[i])), len(rows))
        members = rows[home].bodies + chain if home < len(rows) else chain
        rows[home : home + 1] = [Row.through(members, boxes)]
        reaches[home] = boxes[members, 1].min() - margin, boxes[members, 3].max() + margin
    return rows


def _attach(small: Array, rows: list[Row], boxes: Array) -> Array:
    """Give each small piece of ink to the nearest row in reach. Returns those that are left."""
    left, top, right, bottom = (own := boxes[small]).T
    reach = np.where(right - left > bottom - top, BAR_REACH, COMMA_REACH)
    homes, least = np.full(len(small), -1), np.full(len(small), np.inf)
    for i, row in enumerate(rows if len(small) else ()):
        (begins, height), bodies = row.band(own), boxes[row.bodies]
        above, below = bodies[:, 1].min() - bottom, top - bodies[:, 3].max()
        outside = np.maximum(begins - bottom, top - begins - height)
        beside = np.maximum(bodies[:, 0].min() - right, left - bodies[:, 2].max())
        # A row of one or two bodies, such as an 8's rings, is as tall as all of them.
        in_reach = (np.maximum(above, below) if len(bodies) < 3 else outside) < reach * height
        is_home = in_reach & (beside < SIGN_REACH * height) & (outside < least)
        homes[is_home], least[is_home] = i, outside[is_home]
    for member, home in zip(small[homes >= 0].tolist(), homes[homes >= 0], strict=True):
        rows[home].small.append(member)
    return small[homes < 0]
