"""Runs: the sets of neighbouring pieces that may be one digit or sign, and the best choice of them.

Lengths are shares of the height of the writing.
"""

from typing import NamedTuple

import numpy as np

from digitpad.ink.lines import Array
from digitpad.reading.layout import Layout

SPAN = 12  # a run's pieces lie among this many in reading order
MOST = 7  # pieces in a run, unless it is a whole clump
WIDEST = 2.0  # a 5 with a long bar
WIDEST_GAP = 0.6  # between the parts of one digit
LEAN = 0.45  # of leaning writing: how far its top lies to the right of its foot
CLEAR = 0.1  # a narrower gap does not end a clump
BEAM = 32  # ways to reach a piece that are followed further


class Runs(NamedTuple):
    first: Array  # each run's first piece
    bits: Array  # bit k is set if it has the piece k places after that one

    def take(self, rows: Array | slice) -> "Runs":
        return Runs(self.first[rows], self.bits[rows])


def members(first: int, bits: int) -> list[int]:
    return [first + k for k in range(bits.bit_length()) if bits >> k & 1]


def propose(layout: Layout) -> Runs:
    """Every piece alone, every small clump, and pieces that follow each other in some order."""
    left, top, right, bottom = layout.boxes.T
    middle = (left + right) / 2
    orders = [
        middle,
        left,  # keeps a bar with its 5, however far it reaches over the next digit
        middle + LEAN * ((top + bottom) / 2 - layout.top),
        *([layout.turn] if layout.by_pen else []),
    ]
    starts = np.arange(len(layout))[:, None]
    following = np.minimum(starts + np.arange(MOST), len(layout) - 1)
    # Each line of `chosen` is a piece and those after it. Each beginning of a line is a run.
    chosen = np.vstack([np.argsort(order, kind="stable")[following] for order in orders])
    lefts, rights = np.minimum.accumulate(left[chosen], 1), np.maximum.accumulate(right[chosen], 1)
    tall = np.maximum.accumulate(bottom[chosen], 1) - np.minimum.accumulate(top[chosen], 1)
    unit = np.maximum(tall, layout.height[chosen])
    first = np.minimum.accumulate(chosen, 1)
    fits = rights - lefts <= WIDEST * unit
    fits &= np.maximum.accumulate(chosen, 1) - first < SPAN
    gaps = np.maximum(left[chosen[:, 1:]] - rights[:, :-1], lefts[:, :-1] - right[chosen[:, 1:]])
    fits[:, 1:] &= np.logical_and.accumulate(gaps <= WIDEST_GAP * unit[:, 1:], 1)
    fits[:, 0] = True
    # Each run becomes one number, of its first piece and its bits, so that repeats can be dropped.
    lowest = chosen[:, :1] - SPAN
    bits = np.bitwise_or.accumulate(1 << (chosen - lowest).clip(0, 2 * SPAN), 1)
    keys = first[fits] << SPAN | bits[fits] >> (first - lowest)[fits]

    start, count = clumps(layout)
    small = count <= SPAN
    keys = np.sort(np.concatenate([keys, start[small] << SPAN | (1 << count[small]) - 1]))
    keys = keys[np.diff(keys, prepend=-1) > 0]  # np.unique first imports much, while the pen waits
    return Runs(keys >> SPAN, keys & (1 << SPAN) - 1)


def clumps(layout: Layout) -> tuple[Array, Array]:
    """The first piece and the count of each stretch of a row that has no clear gap in it."""
    left, _, right, _ = layout.boxes.T
    reached, coming = np.maximum.accumulate(right)[:-1], np.minimum.accumulate(left[::-1])[-2::-1]
    start = np.flatnonzero(np.append(True, coming - reached > CLEAR * layout.height[1:]))
    return start, np.diff(start, append=len(layout))


def best(runs: list[tuple[int, int, float]], count: int) -> list[int]:
    """Of runs (first, bits, score), those that hold each piece once, with the highest sum.

    It goes from piece to piece. A way is known by the pieces ahead that it has already taken.
    """
    starting: list[list[int]] = [[] for _ in range(count)]
    for number, (first, _, _) in enumerate(runs):
        starting[first].append(number)
    ways: dict[int, tuple[float, tuple]] = {0: (0.0, ())}  # its sum, and (last run, those before)
    for numbers in starting:
        further: dict[int, tuple[float, tuple]] = {}
        for taken, (total, trail) in sorted(ways.items(), key=lambda way: -way[1][0])[:BEAM]:
            steps = [(taken, total, trail)] if taken & 1 else []
            for number in numbers:
                _, bits, score = runs[number]
                if not bits & taken:
                    steps.append((taken | bits, total + score, (number, trail)))
            for now, new_total, new_trail in steps:
                if now >> 1 not in further or new_total > further[now >> 1][0]:
                    further[now >> 1] = new_total, new_trail
        ways = further
    chosen, (_, trail) = [], ways[0]
    while trail:
        number, trail = trail
        chosen.append(number)
    return chosen[::-1]
