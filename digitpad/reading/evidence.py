"""What the judge is told of a run: how it looks, and how it lies among the ink around it."""

from functools import cached_property

import numpy as np

from digitpad.ink.lines import POINTS, Array
from digitpad.ink.preparation import prepare
from digitpad.reading.layout import Layout
from digitpad.reading.runs import SPAN, Runs

AROUND = 3  # pieces before and after a run's span that are looked at
FAR = 2.0  # heights of the writing; greater distances are all alike
NEAREST = 6  # distances are taken to this many pieces on either side
SPARSE = 4  # and between every fourth of their points
SLIGHT = 0.03  # of the height of the writing: where a logarithm of a length levels off

_WINDOW = np.arange(-AROUND, SPAN + AROUND)


class Evidence:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.lines = np.array([piece.line for piece in layout.pieces], float)

    def looks(self, runs: Runs) -> Array:
        """(n, 400): 64 points spread evenly over each run's pieces, prepared as for `pad`."""
        run, place = np.nonzero(runs.bits[:, None] >> np.arange(SPAN) & 1)
        piece = runs.first[run] + place
        lengths = self.layout.length[piece] / self.layout.height[runs.first[run]] + 1e-6
        shares = lengths / np.bincount(run, lengths)[run]
        # Run i's ink reaches from i to i + 1, so that one interpolation serves all the runs.
        wanted = np.arange(len(runs.first))[:, None] + (np.arange(POINTS) + 0.5) / POINTS
        at = np.interp(wanted, np.append(0, shares.cumsum()), np.arange(len(piece) + 1) * POINTS)
        member, point = np.divmod(at.astype(int), POINTS)
        lines = np.ascontiguousarray(self.lines[piece[member], point].mT)
        lines -= lines[..., :1].copy()
        lines /= np.abs(lines).max((1, 2), keepdims=True) + 1e-300
        return prepare(lines.astype(np.float32), "pad")

    def geometry(self, runs: Runs) -> Array:
        """A row of measurements for each run, in heights of the writing."""
        layout, first = self.layout, runs.first
        # A run is seen in a window of pieces: its own, and those around them.
        wanted = first[:, None] + _WINDOW
        window = wanted.clip(0, len(layout) - 1)
        own = (runs.bits[:, None] << AROUND >> np.arange(len(_WINDOW)) & 1).astype(bool)
        other = ~own & (window == wanted)

        def least(values: Array, where: Array, otherwise: float = np.inf) -> Array:
            return np.where(where, values, otherwise).min(1)

        unit = layout.height[first, None]
        corner = np.stack([layout.boxes[first, 0], layout.top[first]] * 2)[..., None]
        lefts, tops, rights, bottoms = ((layout.boxes.T[:, window] - corner) / unit).astype("f4")
        left, top = least(lefts, own), least(tops, own)
        right, bottom = -least(-rights, own), -least(-bottoms, own)
        length = (layout.length[window] * own).sum(1) / unit[:, 0]

        # How near its ink comes to each piece of the window, and the gaps among its own pieces.
        run, place = np.nonzero(own)
        piece, starts, count = (
            window[run, place],
            np.flatnonzero(np.diff(run, prepend=-1)),
            own.sum(1),
        )
        offsets = (np.arange(len(_WINDOW)) - place[:, None]).clip(-NEAREST - 1, NEAREST + 1)
        apart = np.minimum.reduceat(self._distances[piece[:, None], offsets + NEAREST + 1], starts)
        inner_gap = np.where(count > 1, -least(-apart, own), 0)
        reached = np.maximum.accumulate(np.where(own, rights, -np.inf), 1)
        clear_gap = -least(reached[:, AROUND:-1] - lefts[:, AROUND + 1 :], own[:, AROUND + 1 :], 1)
        is_kin = (layout.whole[window][run] == layout.whole[piece, None]) & ~own[run]
        is_kin = np.logical_or.reduceat(is_kin, starts) & other  # cut from one of its own wholes
        # Whether the pen did anything else between its pieces.
        turns = layout.turn[window]
        interruptions = -least(-turns, own) - least(turns, own) + 1 - count
        wholes = np.sort(np.where(own, layout.whole[window], -1), 1)

        columns = [
            *map(_logarithm, (right - left, bottom - top, length, inner_gap)),
            *(right - left, bottom - top, top, bottom - 1, length / 3, clear_gap),
            np.log(count),  # of pieces
            np.log((np.diff(wholes, axis=1) > 0).sum(1)),  # and of strokes or patches
            np.full(len(first), layout.by_pen),
            layout.by_pen * (interruptions > 0),
            np.log(len(layout) / count).clip(0, 2) / 2,  # how much else the row holds
        ]
        # The ink to its left, and then that to its right.
        is_before = lefts + rights < (left + right)[:, None]
        sides = (is_before, left[:, None] - rights), (~is_before, lefts - right[:, None])
        for is_on_side, gaps in sides:
            beside = other & is_on_side
            is_there = beside.any(1)
            nearest = np.arange(len(first)), np.where(beside, apart + gaps / 10, np.inf).argmin(1)
            turn_gaps = np.minimum(
                np.abs(turns[nearest] - least(turns, own)),
                np.abs(turns[nearest] + least(-turns, own)),
            )
            columns += [
                is_there,
                (is_kin & is_on_side).any(1),  # it was cut off on this side
                _logarithm(least(apart, beside & ~is_kin, FAR)),  # to other ink
                2 * least(gaps, beside, FAR).clip(max=1),  # the clear gap across
                is_there * (tops[nearest] - top),  # the nearest piece's place and size
                is_there * (bottoms[nearest] - bottom),
                is_there * (rights - lefts)[nearest],
                is_there * layout.length[window[nearest]] / unit[:, 0] / 3,
                is_there * least(tops, beside, 1),  # how high and how low the ink there goes
                is_there * least(1 - bottoms, beside, 1),
                is_there * layout.by_pen * (turn_gaps > 1),  # it was not drawn just before or after
            ]
        return np.array(columns, np.float32).T.clip(-2 * FAR, 2 * FAR)

    @cached_property
    def _distances(self) -> Array:
        """From each piece to those before and after it. To itself and to the rest, FAR."""
        layout = self.layout
        table = np.full((len(layout), 2 * NEAREST + 3), FAR, np.float32)
        points = (self.lines[:, SPARSE // 2 :: SPARSE] - layout.boxes[0, :2]) / layout.height[0]
        x, y = points.astype(np.float32).transpose(2, 0, 1)
        scale = layout.height[0] / layout.height
        for k in range(1, min(NEAREST + 1, len(layout))):
            squares = (x[k:, None] - x[:-k, :, None]) ** 2 + (y[k:, None] - y[:-k, :, None]) ** 2
            apart = np.minimum(np.sqrt(squares.min((1, 2))) * scale[k:], FAR)
            table[:-k, NEAREST + 1 + k] = table[k:, NEAREST + 1 - k] = apart
        return table


def _logarithm(lengths: Array) -> Array:
    return np.log(lengths + SLIGHT) / 2
