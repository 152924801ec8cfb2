"""What the names of a picture's folders, and its own name, could mean as its label."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from digitpad.digits import NOT_A_DIGIT, SYMBOLS, UNLABELLED
from digitpad.network import Array

Parts = tuple[str, ...]

LABELS = {symbol: i for i, symbol in enumerate(SYMBOLS)} | {"not-a-digit": NOT_A_DIGIT}
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def above(paths: Sequence[Parts]) -> list[list[int]]:
    """For each file, what the folders that it lies in could mean as labels, outermost first."""
    names = [[name.lower() for name in parts[:-1]] for parts in paths]
    # Folders from 1 to 10 call zero 10, or count from one; the gate finds out which.
    seen = set().union(*names)
    known = LABELS | {"10": 0} if "0" not in seen and seen & set(LABELS) else LABELS
    return [[known[name] for name in own if name in known] for own in names]


def by_folder(labels: Sequence[list[int]]) -> list[tuple[Array, str]]:
    """Each way to take the labels from `above`, and its place in words if there is a choice.

    1/7/x.png may be writer 1's seven, or the seventh batch of ones.
    """
    ways: dict[tuple[int, ...], str] = {}
    for level in range(max(map(len, labels))):
        for end, order in (("innermost", -1), ("outermost", 1)):
            chosen = tuple(own[::order][min(level, len(own) - 1)] for own in labels)
            but = f" but {level}" if level else ""
            ways.setdefault(chosen, f"the {end} numbered folders{but}")
    has_choice = len(ways) > 1
    found = [(np.array(way, np.int8), place if has_choice else "") for way, place in ways.items()]
    return sorted(found, key=_is_constant)


def by_name(paths: Sequence[Parts]) -> list[tuple[Array, str]]:
    """Each number in names such as 7_012.png or img_012_7.png that could be the label."""
    numbers = [re.findall(r"[0-9]+", parts[-1].rpartition(".")[0]) for parts in paths]
    ways: dict[bytes, tuple[Array, str]] = {}
    for texts, place in _places(numbers):
        if (labels := _as_labels(texts)) is not None:
            ways.setdefault(labels.tobytes(), (labels, f"the {place} in the files' names"))
    return sorted(ways.values(), key=_is_constant)


def _places(numbers: list[list[str]]) -> Iterator[tuple[list[str], str]]:
    """Every name's number at each place, counted from either end. Padded numbers come last."""
    places = []
    for i, ordinal in enumerate(ORDINALS[: max(map(len, numbers))]):
        from_the_end = f"{ordinal} last" if i else "last"
        for index, words in ((i, ordinal), (-1 - i, from_the_end)):
            places.append(([own[index] if i < len(own) else "" for own in numbers], words))
    for texts, words in sorted(places, key=lambda place: np.median([len(t) for t in place[0]])):
        yield texts, f"{words} number"


def _as_labels(texts: list[str]) -> Array | None:
    """None unless nearly all are labels. A stray file's is `UNLABELLED`."""
    values = np.array([int(text[-9:] or -1) for text in texts])
    is_label = (values >= 0) & (values <= (9 if 0 in values else 10))
    strays = np.sum(~is_label)
    only_counts = values.max() > 9 and len(np.unique(values)) == len(values) and strays
    if strays > max(1, len(values) // 10) or strays >= len(values) / 2 or only_counts:
        return None
    return np.where(is_label, values % 10, UNLABELLED).astype(np.int8)


def _is_constant(way: tuple[Array, str]) -> bool:
    """A number that all pictures share is less likely to be their label."""
    return not np.ptp(way[0])
