"""The sets of digits that come with digitpad. Each is loaded or made once, when first used."""

from __future__ import annotations

import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from threading import RLock

import numpy as np

from digitpad.assets import asset
from digitpad.digits import NOT_A_DIGIT, DigitSet
from digitpad.ink import styles
from digitpad.ink.lines import Array, Strokes


def _mnist(part: str, name: str) -> DigitSet:
    with np.load(asset("data/mnist.npz")) as arrays:
        return DigitSet(name, arrays[f"{part}_images"], arrays[f"{part}_labels"])


def _all_mnist() -> DigitSet:
    parts = [load(f"mnist-{part}") for part in ("train", "validation", "test")]
    return replace(DigitSet.joined(parts), name="all of MNIST")


def _course() -> DigitSet:
    """Exactly the digits of the course's ex3data1.mat: MNIST's first 500 of each."""
    with np.load(asset("data/mnist.npz")) as arrays, arrays.zip.open("train_images.npy") as file:
        labels = arrays["train_labels"]
        rows = np.concatenate([np.flatnonzero(labels == digit)[:500] for digit in range(10)])
        # They lie in the first tenth of the images, and unpacking the rest would take long.
        np.lib.format.read_magic(file)
        np.lib.format.read_array_header_1_0(file)
        images = np.frombuffer(file.read(28 * 28 * (rows.max() + 1)), np.uint8).reshape(-1, 28, 28)
    return DigitSet("the course's digits", images[rows], labels[rows])


def thinned(digits: DigitSet) -> DigitSet:
    """MNIST's training digits as their ready-made centre lines. Other sets stay as they are."""
    return _thinned_mnist() if name_of(digits) == "mnist-train" else digits


@cache
def mnist_train_part(start: int, stop: int, step: int, preparation: str) -> DigitSet:
    """Some of MNIST's training digits. For "pad", which would thin them, as centre lines."""
    whole = load("mnist-train")
    if preparation != "pad":
        return whole.take(slice(start, stop, step))
    part = thinned(whole).take(slice(start, stop, step))
    return replace(part, examples=part.examples.astype(np.float32))


@cache
def _thinned_mnist() -> DigitSet:
    with np.load(asset("data/mnist-lines.npz")) as arrays:
        lines = arrays["steps"].cumsum(2, dtype=np.uint8)  # steps pack smaller than places do
    return DigitSet("MNIST training", lines, load("mnist-train").labels)


def write_styles(group: str, count: int, unsteadiness: float, rng: np.random.Generator) -> Array:
    """About `count` centre lines, shared equally among the styles of one table of styles.toml."""
    own = written_styles()[group].values()
    each = max(count // len(own), 1)
    return np.concatenate([styles.write(style, each, unsteadiness, rng) for style in own])


@cache
def written_styles() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(asset("resources/styles.toml").read_text("utf-8"))


def styled(style: str, left: float = 180, top: float = 50, height: float = 170) -> Strokes:
    """The strokes of a style such as "7 plain", at a place and size."""
    symbol, name = style.split()
    strokes = written_styles()[symbol][name]
    return [styles.outline(stroke) * height / 100 + (left, top) for stroke in strokes]


def written(count: int, seed: int = 0) -> DigitSet:
    """About `count` digits in the styles of styles.toml."""
    rng = np.random.default_rng(seed)
    lines = [write_styles(str(digit), count // 10, 5, rng) for digit in range(10)]
    labels = np.repeat(np.arange(10, dtype=np.int8), [len(part) for part in lines])
    return DigitSet("written styles", np.concatenate(lines), labels)


def scribbled(count: int, seed: int = 0) -> DigitSet:
    """About `count` drawings that are not digits: letters, shapes, wanderings and collages."""
    rng = np.random.default_rng(seed)
    letters = write_styles("letters", count * 45 // 100, 5, rng)
    shapes = write_styles("?", count // 10, 6, rng)
    wanderings = [styles.scribble(turns, count // 40, rng) for turns in range(8, 20, 2)]
    # Things are mostly drawn from rings, boxes and lines, as 0s, 1s and 7s are.
    plain = np.concatenate([write_styles(group, 200, 4, rng) for group in "00017?"])
    collages = [styles.collage(plain, parts, count * 15 // 100, rng) for parts in (2, 3)]
    lines = np.concatenate([letters, shapes, *wanderings, *collages])
    return DigitSet("scribbles", lines, np.full(len(lines), NOT_A_DIGIT, np.int8))


_MAKERS: dict[str, Callable[[], DigitSet]] = {
    "course": _course,
    "mnist-train": lambda: _mnist("train", "MNIST training"),
    "mnist-validation": lambda: _mnist("validation", "MNIST validation"),
    "mnist-test": lambda: _mnist("test", "MNIST test"),
    "mnist": _all_mnist,
    "styles": lambda: written(25_000),
    "scribbles": lambda: scribbled(10_000),
}
NAMES = tuple(_MAKERS)
DRAWN = frozenset({"styles", "scribbles"})  # centre lines; the others are scans
_PARTS = {
    "mnist-train": {"course"},
    "mnist": {"course", "mnist-train", "mnist-validation", "mnist-test"},
}

_loaded: dict[str, DigitSet] = {}
_locks = {name: RLock() for name in NAMES}


def load(name: str) -> DigitSet:
    with _locks[name]:  # two jobs that want the same set must not both make it
        if name not in _loaded:
            _loaded[name] = replace(_MAKERS[name](), source=name)
        return _loaded[name]


def name_of(digits: DigitSet) -> str | None:
    """The name of the bundled set that these digits are, whole and unchanged."""
    original = _loaded.get(digits.source)
    return digits.source if original and original.examples is digits.examples else None


def overlap(one: str, other: str) -> bool:
    """Whether two bundled sets have digits in common."""
    return one == other or one in _PARTS.get(other, ()) or other in _PARTS.get(one, ())
