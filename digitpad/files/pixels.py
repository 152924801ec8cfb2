"""Tables of pixels, whatever file they came from, as checked and upright sets of digits."""

import math
from dataclasses import replace

import numpy as np

from digitpad import limits, progress
from digitpad.digits import UNLABELLED, DigitSet
from digitpad.errors import BadInput
from digitpad.files.models import shipped
from digitpad.ink import scans
from digitpad.network import Array

WIDTHS = tuple(side * side for side in scans.SIDES)


def digit_set(
    name: str, x: Array, y: Array | None, by_columns: bool = False, rows: Array | None = None
) -> DigitSet:
    """`by_columns` is the format's habit; `rows` are the file's own row numbers, for messages."""
    x = _as_images(x, None if y is None else max(y.shape, default=1))
    limits.DIGITS.check(len(x))
    rows = np.arange(1, len(x) + 1) if rows is None else rows
    labels = np.full(len(x), UNLABELLED, np.int8) if y is None else _labels(y, rows)
    digits = DigitSet(name, _scaled(x, rows), labels)
    return _upright(digits.transposed() if by_columns else digits)


def _as_images(x: Array, count: int | None) -> Array:
    shape = "x".join(map(str, x.shape))
    if x.dtype.kind not in "fiub" or not x.size:
        raise BadInput("it holds no digits")
    if x.ndim == 2 and (x.shape[1] not in WIDTHS or (count != len(x) and count == x.shape[1])):
        x = x if x.shape in ((20, 20), (28, 28)) else x.T  # one digit a column
    elif x.ndim == 3 and x.shape[0] == x.shape[1] != x.shape[2] != 1:
        x = np.moveaxis(x, 2, 0)  # as MATLAB stacks images
    if x.size in WIDTHS and x.shape[-1] in (*WIDTHS, *scans.SIDES):
        x = x.reshape(1, -1)
    pixels = x[0].size if x.ndim > 1 else 0
    if pixels not in WIDTHS:
        raise BadInput(f"its images are {shape}, but each needs 400 or 784 pixels")
    return x.reshape(len(x), math.isqrt(pixels), math.isqrt(pixels))


def _labels(y: Array, rows: Array) -> Array:
    if y.dtype.kind in "US":
        y = y.astype(float)
    if y.shape == (len(rows), 10) and np.isin(y, (0, 1)).all() and (y.sum(1) == 1).all():
        y = y.argmax(1)  # one-hot
    y = y.ravel()
    if len(y) != len(rows):
        raise BadInput(f"it has {len(rows):,} images but {len(y):,} labels")
    # The course calls zero 10. A set that also has a 0 means something else by it.
    allowed = range(10) if np.any(y == 0) else range(1, 11)
    if len(bad := np.flatnonzero(~np.isin(y, allowed))):
        raise BadInput(f"row {rows[bad[0]]:,} has the label {y[bad[0]]:g}, which is not 0 to 9")
    return (y % 10).astype(np.int8)


def _scaled(x: Array, rows: Array) -> Array:
    """Bytes where the pixels are whole numbers up to 255, else ink from 0 to 1."""
    if x.dtype == np.uint8 and x.max() > 1:
        return x
    largest, is_whole = 0.0, True
    for chunk in progress.chunks(len(x), 2048):
        part = x[chunk]
        # Resizing overshoots a little, as in the course's digits.
        if not (part.min() >= -64 and part.max() <= 320):
            image, *pixel = np.argwhere(~((part >= -64) & (part <= 320)))[0]
            value, row = part[image, *pixel], rows[chunk][image]
            raise BadInput(f"row {row:,} has the pixel {value:g}, which is not 0 to 1 or 0 to 255")
        largest = max(largest, float(part.max()))
        is_whole = is_whole and np.array_equal(part, np.clip(part, 0, 255).astype(np.uint8))
    if largest <= 2:
        if x[:2048].min() < -0.5:
            raise BadInput(f"its pixels go down to {x[:2048].min():g}; scale them from 0 to 1")
        return x if x.dtype in (np.float32, np.float64) else x.astype(np.float32)
    return x.astype(np.uint8) if is_whole else x / np.float32(255)


def _upright(digits: DigitSet) -> DigitSet:
    """No format says which way its images lie, so the shipped model is asked."""
    sample = digits.take(slice(None, None, 1 + len(digits) // 200))
    notes = []
    if scans.on_light_paper(sample.examples).mean() > 0.5:
        digits, sample = digits.inverted(), sample.inverted()
        notes.append("Its ink was dark on light, and has been inverted.")

    def legibility(digits: DigitSet) -> float:
        with progress.part():
            outputs = shipped().outputs_on(digits)
        own = outputs[range(len(digits)), digits.labels]
        return float(np.where(digits.labels == UNLABELLED, outputs.max(1), own).mean())

    # A few digits must make a clearer case than many.
    if legibility(sample.transposed()) > legibility(sample) + 0.1 + 0.4 / len(sample):
        digits = digits.transposed()
        notes.append("Its images lay on their side, and have been transposed.")
    return replace(digits, notes=tuple(notes))
