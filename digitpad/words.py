"""Lists and counts, as they are written in a sentence."""

from collections.abc import Iterable


def listed(parts: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *others, last = list(parts) or [""]
    joint = ", and " if " and " in last else " and "
    return ", ".join(others) + joint + last if others else last


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}" if count == 1 else f"{count:,} {thing}s"
