"""Numbers as text, and fitting text into a room. The widths are DejaVu Sans's, a wide font."""

from functools import cache, lru_cache

_NARROW, _SLIM, _WIDE = "iljI.,:;'’|!·/ ", "tfr()[]-", "mwMW%@…→←+−×=≈"


def signed(value: float, form: str) -> str:
    """With a plus, or with a true minus sign, which is as wide as a plus."""
    return format(value, f"+z{form}").replace("-", "−")


@cache
def _letter_width(letter: str) -> float:
    if letter in _NARROW or letter in _SLIM:
        return 0.32 if letter in _NARROW else 0.41
    return 0.95 if letter in _WIDE or ord(letter) > 0x2E80 else 0.72 if letter.isupper() else 0.63


def width_of(text: str, size: float, is_bold: bool = False) -> float:
    return sum(map(_letter_width, text)) * size * (1.13 if is_bold else 1)


@lru_cache(512)
def wrapped(text: str, width: float, size: float, is_bold: bool = False) -> tuple[str, ...]:
    lines: list[str] = []
    used = 0.0
    for word in text.split(" "):
        used += width_of(f" {word}", size, is_bold)
        if lines and used <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(shortened(word, width, size, is_bold))
            used = width_of(lines[-1], size, is_bold)
    return tuple(lines)


def shortened(text: str, width: float, size: float, is_bold: bool = False) -> str:
    kept = text[:200]
    while len(kept) > 1 and width_of(kept if kept == text else f"{kept}…", size, is_bold) > width:
        kept = kept[:-1]
    return kept if kept == text else f"{kept}…"
