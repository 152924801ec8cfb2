"""Where it fails: digits with their readings, and the accuracy for each digit."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from digitpad.digits import SYMBOLS, UNLABELLED
from digitpad.ink.scans import thumbnail
from digitpad.network import Array
from digitpad.plots import parts
from digitpad.plots.geometry import Rect, Spot

if TYPE_CHECKING:
    from digitpad.plots.sheet import Sheet


def caption(label: int, read: int) -> str:
    """A mistake is marked with a cross as well as by colour."""
    if label in (UNLABELLED, read):
        return SYMBOLS[read] + ("" if label == UNLABELLED else " ✓")
    return f"{SYMBOLS[label]} ✗ {SYMBOLS[read]}"


def gallery(sheet: Sheet, title: str, digits: Array, labels: Array, read: Array) -> None:
    if not len(digits):
        sheet.empty("No digits match.")
        return
    area = sheet.heading(sheet.area, title, "Under a mistake: the true digit, ✗, and the reading.")
    columns = math.ceil(math.sqrt(len(digits) * 1.4 * area.width / area.height))
    images = sheet.theme.ink(np.array([thumbnail(digit) for digit in digits]))
    tiles = parts.mosaic(sheet, area, images, below=len(images[0]) * 2 // 5, columns=columns)
    wrong = (labels != read) & (labels != UNLABELLED)
    sheet.boxes(
        [t for t, w in zip(tiles, wrong, strict=True) if w], edge=sheet.theme.positive, pen=2
    )
    for tile, label, guess in zip(tiles, labels, read, strict=True):
        sheet.label(tile.middle, tile.bottom + 0.22 * tile.height, caption(label, guess))
    names = [*SYMBOLS, ""]
    sheet.table = [
        ["label", "read"],
        *([names[a], names[b]] for a, b in zip(labels, read, strict=True)),
    ]


def per_digit(sheet: Sheet, counts: Array, right: Array) -> None:
    """For each label, how many there are and how many were read right."""
    if not counts.any():
        sheet.empty("This set has no labels.")
        return
    present = np.flatnonzero(counts)
    area = sheet.heading(sheet.area, "Accuracy by digit", "Longer bar, more mistakes.")
    rows = area.rows(*[1] * max(len(present), 10))
    missed = 1 - right[present] / counts[present]
    sheet.table = [["label", "count", "read right"]]
    bars = []
    for label, row, share in zip(present, rows, missed, strict=False):
        sheet.label(row.x + 5, row.level, SYMBOLS[label], 14, weight="bold")
        sheet.label(row.x + 20, row.level - 4, f"{1 - share:.1%}", ha="left")
        sheet.label(row.right, row.level - 4, f"of {counts[label]:,}", ha="right", quiet=True)
        bars.append(
            Rect(row.x + 20, row.level + 5, (row.width - 20) * share / (missed.max() or 1), 4)
        )
        tip = f"{right[label]:,} of {counts[label]:,} read right. Click to see them."
        sheet.spots.append(Spot(row, tip, int(label)))
        sheet.table.append([SYMBOLS[label], counts[label], right[label]])
    sheet.boxes(bars, sheet.theme.positive)


def before_and_after(
    sheet: Sheet, digits: Array, labels: Array, before: Sequence[str], after: Sequence[str]
) -> None:
    """A guided round's drawings, as read before it and after it."""
    truth = np.array([SYMBOLS[label] for label in labels])
    right = [truth == np.array(texts) for texts in (before, after)]
    title = (
        f"Your round: {right[0].sum()} of {len(truth)} read right before, {right[1].sum()} after"
    )
    area = sheet.heading(sheet.area, title)
    images = sheet.theme.ink(np.array([thumbnail(digit) for digit in digits]))
    tiles = parts.mosaic(sheet, area.inset(left=50, bottom=38), images, columns=10)
    for i, (name, texts) in enumerate((("before", before), ("after", after))):
        y = tiles[0].bottom + 12 + 18 * i
        sheet.label(tiles[0].x - 8, y, name, ha="right", quiet=True)
        for tile, text, is_right in zip(tiles, texts, right[i], strict=True):
            colour = sheet.theme.text if is_right else sheet.theme.positive
            sheet.label(tile.middle, y, f"{text} {'✓' if is_right else '✗'}", 13, color=colour)
    sheet.table = [["drawn", "before", "after"], *zip(truth.tolist(), before, after, strict=True)]
