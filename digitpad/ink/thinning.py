"""Pixels of ink as points along their centre line, which no longer depend on the pen's width."""

from functools import cache

import numpy as np

from digitpad.ink.lines import POINTS, Array
from digitpad.ink.scans import as_floats, resizing

SIDE = 64  # a row of a mask fits one 64-bit word


def from_scans(scans: Array) -> Array:
    """The centre lines of a batch of scans."""
    ink = as_floats(scans, np.float32)
    ink = ink / np.maximum(ink.max((1, 2), keepdims=True), 1e-3)
    enlarge, blurred = _enlarging(scans.shape[1])
    # Taking away a blurred copy sharpens, which opens the small loops of a fat pen.
    both = np.concatenate([2 * ink @ enlarge.T, -ink @ blurred.T], axis=1)
    return from_masks(np.hstack([enlarge, blurred]) @ both > 0.5)


@cache
def _enlarging(side: int) -> tuple[Array, Array]:
    """Matrices that enlarge a scan to a mask's size, as it is and blurred."""
    distance = (np.arange(side)[:, None] - np.arange(side)) * 28 / side
    blur = np.exp(-0.5 * (distance / 1.5) ** 2)
    enlarge = resizing(side, 48).astype(np.float32)
    return enlarge, enlarge @ (blur / blur.sum(1, keepdims=True)).astype(np.float32)


def from_masks(masks: Array) -> Array:
    """The centre lines of a batch of square masks, at most 64 a side."""
    count, side, _ = masks.shape
    packed = np.zeros((side + 2, count, 8), np.uint8)
    packed[1:-1, :, : (side + 7) // 8] = np.packbits(masks, 2, bitorder="little").swapaxes(0, 1)
    rows = packed.view("<u8")[..., 0]
    _thin(rows)
    rows[side // 2, ~rows.any(0)] = 1  # an empty mask counts as a dot

    # The pixels are listed in blocks of 8x8. Row by row, taking every other pixel of a
    # ring would take only its left side.
    full = np.zeros((SIDE, count, 8), np.uint8)
    full[:side] = packed[1:-1]
    blocks = full.reshape(8, 8, count, 8).transpose(2, 0, 3, 1)
    pixels = np.flatnonzero(np.unpackbits(blocks.ravel(), bitorder="little").view(bool))
    edges = np.searchsorted(pixels, np.arange(count + 1) * SIDE * SIDE)
    spread = (np.arange(POINTS) + 0.5) / POINTS * np.diff(edges)[:, None]
    chosen = pixels[edges[:-1, None] + spread.astype(int)]
    x = (chosen >> 6 & 7) * 8 + (chosen & 7)
    y = (chosen >> 9 & 7) * 8 + (chosen >> 3 & 7)
    return np.stack([x, y], 1).astype(np.float32)


def _thin(rows: Array) -> None:
    """Peel ink down to lines one pixel wide, in place, by Guo and Hall's rules.

    `rows` is (height, n), with one bit a pixel, so each operation below looks at whole
    rows of all the masks at once. Thinning libraries take one picture at a time, which
    is too slow for 55,000 digits inside a ten-second run.
    """

    def several(a: Array, b: Array, c: Array, d: Array) -> Array:
        return a & b | c & d | (a | b) & (c | d)

    inked = np.flatnonzero(rows.any(1))
    rows = rows[inked[0] - 1 : inked[-1] + 2] if len(inked) else rows
    unfinished = np.arange(rows.shape[1])
    while len(unfinished):
        ink = rows.take(unfinished, axis=1)
        before = ink.copy()
        for from_west in (True, False):
            east, west = ink >> 1, ink << 1
            n, ne, e, se = ink[:-2], east[:-2], east[1:-1], east[2:]
            s, sw, w, nw = ink[2:], west[2:], west[1:-1], west[:-2]
            a = nw | n, ne | e, se | s, sw | w
            b = n | ne, e | se, s | sw, w | nw
            runs = ~n & a[1], ~e & a[2], ~s & a[3], ~w & a[0]
            keeps_joined = (runs[0] | runs[1] | runs[2] | runs[3]) & ~several(*runs)
            not_an_end = several(*a) & several(*b)
            enclosed = a[0] & a[1] & a[2] & a[3] & b[0] & b[1] & b[2] & b[3]
            wrong_side = (b[2] | ~nw) & w if from_west else (b[0] | ~se) & e
            ink[1:-1] &= ~(keeps_joined & not_an_end) | enclosed | wrong_side
        rows[:, unfinished] = ink
        unfinished = unfinished[(ink != before).any(0)]
