"""Picture files, alone or in folders named by label."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from digitpad import limits, progress
from digitpad.digits import NOT_A_DIGIT, SYMBOLS, UNLABELLED, DigitSet
from digitpad.errors import BadInput, FileError
from digitpad.files.access import blaming, reading
from digitpad.ink.pictures import split_picture
from digitpad.ink.preparation import centre_lines
from digitpad.ink.split import Mark
from digitpad.network import Array

FORMATS = ("PNG", "JPEG", "BMP", "WEBP", "GIF", "TIFF")
LONGEST = 1400  # a larger picture is shrunk to about this; a pen's line is still there

Image.MAX_IMAGE_PIXELS = None  # `limits.PIXELS` takes the place of Pillow's own limit


def read_picture(path: Path) -> Array:
    with reading(path, "a PNG, JPEG, BMP or WebP picture") as file:
        return as_array(Image.open(file, formats=FORMATS))


def as_array(image: Image.Image) -> Array:
    """A picture as upright, opaque bytes: (height, width, channels)."""
    limits.PIXELS.check(image.width * image.height)
    shrink = max(image.size) / LONGEST
    if shrink > 1:  # JPEG can be decoded small, which is several times faster
        image.draft(
            None, (int(image.width / shrink / 1.5) + 1, int(image.height / shrink / 1.5) + 1)
        )
    if image.mode.startswith(("I", "F")):  # Pillow would clip 16 bits to 8, not scale them
        deep = np.asarray(image)
        top = next((top for top in (1, 255, 4095, 65535) if deep.max() <= top), deep.max())
        exif, image = image.getexif(), Image.fromarray((deep * np.float32(255 / top)).astype("B"))
        image.info["exif"] = exif.tobytes()
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    image = ImageOps.exif_transpose(image).convert(mode)
    pixels = np.atleast_3d(np.asarray(image.reduce(-(-max(image.size) // LONGEST))))
    return _opaque(pixels) if mode == "RGBA" else pixels


def _opaque(pixels: Array) -> Array:
    colour, alpha = pixels[..., :3], pixels[..., 3:] / np.float32(255)
    solid = colour[alpha[..., 0] > 0.5 * alpha.max()]
    if not len(solid):
        return np.zeros_like(colour)
    usual = np.median(solid[:: 1 + len(solid) // 10_000], axis=0)
    # What is solid is either paper with ink on it, like a window with round corners, or ink.
    has_marks = np.mean(np.abs(solid - usual).max(1) > 80) > 0.0005
    is_paper = alpha.min() > 0.5 or (has_marks and len(solid) > 0.5 * alpha.size)
    behind = usual if is_paper else 0 if usual.mean() > 128 else 255
    return np.rint(colour * alpha + behind * (1 - alpha)).astype(np.uint8)


def picture_marks(path: Path, whole: bool = False) -> list[list[Mark]]:
    with blaming(path, "a picture"), progress.part():
        return split_picture(read_picture(path), whole)


def files_in(folder: Path) -> Iterator[Path]:
    """Every file at any depth, in order of name, but for hidden ones and archivers' leavings."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        progress.report()
        yield from (Path(parent, name) for name in sorted(names))


def why_skipped(path: Path) -> str | None:
    if path.name.startswith("."):
        return "hidden"
    return (
        None
        if Image.registered_extensions().get(path.suffix.lower()) in FORMATS
        else "not pictures"
    )


def read_picture_set(path: Path) -> DigitSet:
    """A folder of pictures, or one picture. The nearest folder named by a label gives the label."""
    paths = list(files_in(path)) if path.is_dir() else [path]
    with blaming(path, "a folder of pictures"):
        limits.DIGITS.check(len(paths))
        is_labelled = any(_label(file, path) != UNLABELLED for file in paths)
        examples, labels = [], []
        skipped: Counter[str] = Counter()
        first: dict[str, str] = {}
        for done, file in enumerate(paths):
            progress.report(done / len(paths))
            reason = why_skipped(file) if file != path else None
            if not reason and is_labelled and _label(file, path) == UNLABELLED:
                reason = "not in a folder named 0 to 9"
            try:
                rows = [] if reason else picture_marks(file, whole=True)
            except FileError:
                if file == path:
                    raise
                rows, reason = [], "unreadable"
            if rows:
                examples.append(rows[0][0].digit)
                labels.append(_label(file, path))
            else:
                skipped[reason or "blank"] += 1
                first.setdefault(reason or "blank", file.name)
        causes = ", ".join(f"{n:,} {why} (such as {first[why]})" for why, n in skipped.items())
        if not examples:
            raise BadInput(f"it has no picture with a digit{causes and ': '}{causes}")
        if len({example.shape for example in examples}) > 1:
            examples = [centre_lines(example[None])[0] for example in examples]
    notes = (f"Skipped {skipped.total():,} of its files: {causes}.",) if skipped else ()
    return DigitSet(path.resolve().name, np.array(examples), np.array(labels, np.int8), notes)


_LABELS = {symbol: i for i, symbol in enumerate(SYMBOLS)} | {"not-a-digit": NOT_A_DIGIT}


def _label(file: Path, top: Path) -> int:
    names = file.absolute().parts[len(top.absolute().parts) - (1 if file != top else 2) : -1]
    return next((_LABELS[n.lower()] for n in reversed(names) if n.lower() in _LABELS), UNLABELLED)
