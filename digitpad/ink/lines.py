"""Pen strokes as points along their centre line, which no longer depend on speed or order."""

from collections.abc import Sequence

import numpy as np

Array = np.ndarray
Strokes = Sequence[Array]  # each stroke is (k, 2): the x and y of the points it passes

POINTS = 64


def are_lines(digits: Array) -> bool:
    return digits.shape[1:] == (2, POINTS)


def along(paths: Array, pen_down: Array, count: int = POINTS) -> Array:
    """Evenly spaced points, (n, 2, count), on paths (n, k, 2) whose k - 1 steps may be lifted."""
    steps = np.diff(paths, axis=1)
    travelled = np.zeros(paths.shape[:2])
    # The tiny extra length gives a lone dot its points too.
    np.cumsum(np.hypot(steps[..., 0], steps[..., 1]) * pen_down + 1e-30, 1, out=travelled[:, 1:])
    # Path i runs from 2i to 2i + 1, so that one interpolation serves all the paths.
    starts = 2 * np.arange(len(paths))[:, None]
    reached = (travelled / travelled[:, -1:] + starts).ravel()
    wanted = (np.arange(count) + 0.5) / count + starts
    return np.stack([np.interp(wanted, reached, paths[..., i].ravel()) for i in (0, 1)], 1)


def from_strokes(strokes: Strokes) -> Array:
    """The centre line, (2, 64), of one digit, moved and scaled to a box of size 1."""
    path = np.concatenate([*strokes, strokes[-1][-1:]])
    path = (path - path.min(0)) / (np.ptp(path, axis=0).max() or 1)
    pen_down = np.ones(len(path) - 1)
    pen_down[np.cumsum([len(stroke) for stroke in strokes]) - 1] = 0
    return along(path[None], pen_down)[0].astype(np.float32)


def to_strokes(line: Array) -> Strokes:
    """Strokes that retrace a centre line, for ink that came from a picture."""
    points = np.unique(line.T, axis=0).astype(float)
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    reach = 3 * np.median(np.sort(apart, axis=1)[:, :2].max(1))
    # The shortest joins that link all the points, leaving out any that would cross a gap.
    linked, strokes = [0], [[0]]
    while len(linked) < len(points):
        apart[:, linked] = np.inf
        i, new = np.unravel_index(apart[linked].argmin(), (len(linked), len(points)))
        if apart[linked[i], new] > reach:
            strokes.append([])
        elif linked[i] != strokes[-1][-1]:
            strokes.append([linked[i]])
        strokes[-1].append(int(new))
        linked.append(int(new))
    return [points[stroke] for stroke in strokes]
