"""Real numbers, cut into their characters by their gaps alone, so that no network has a say."""

from pathlib import Path

import numpy as np

from digitpad.ink.lines import Strokes
from tools import hands

OVERLAP = 0.4  # of the narrower one's width: strokes that share more are one character

Characters = list[tuple[str, Strokes]]


def cut_numbers(data: Path) -> list[Characters]:
    """Those that fall into as many parts as their text has, which are five in six."""
    cut = [(text, _parts(ink)) for ink, text in hands.written_numbers(data, "numbers-train")]
    return [list(zip(text, parts, strict=True)) for text, parts in cut if len(text) == len(parts)]


def _parts(strokes: Strokes) -> list[Strokes]:
    parts = [[strokes[0]]]
    for stroke in strokes[1:]:
        last, new = np.vstack(parts[-1])[:, 0], stroke[:, 0]
        if last.max() - new.min() > OVERLAP * min(np.ptp(last), np.ptp(new)):
            parts[-1].append(stroke)
        else:
            parts.append([stroke])
    return list(parts)
