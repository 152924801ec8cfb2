"""The models that the window offers, and how they are kept between launches. No Qt here."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from digitpad.digits import DigitSet
from digitpad.files.models import SHIPPED, shipped
from digitpad.files.store import Store
from digitpad.model import Model

SHIPPED_NAMES = {"pad": "Shipped", "course": "Shipped, course recipe"}


@dataclass(frozen=True)
class Entry:
    model: Model
    held_out: DigitSet | None = field(default=None, repr=False)  # if not MNIST's validation set
    base: str = ""  # for a taught model, the key of the model that was taught
    lessons: tuple[str, ...] = ()  # and the keys of the drawings that it was taught


def shipped_entries() -> dict[str, Entry]:
    return {key: Entry(replace(shipped(key), name=SHIPPED_NAMES[key])) for key in SHIPPED}


def load(store: Store, pattern: str = "*") -> dict[str, Entry]:
    def parse(note: dict[str, Any]) -> tuple[str, tuple[str, ...]]:
        return str(note["base"]), tuple(map(str, note["lessons"]))

    return {
        key: Entry(model, None, *(store.note(f"models/{key}", parse) or ()))
        for key, model in store.models(pattern).items()
    }


def keep(store: Store, key: str, entry: Entry) -> None:
    if entry.base:
        store.keep_note(f"models/{key}", {"base": entry.base, "lessons": entry.lessons})
    store.keep_model(key, entry.model)


def discard(store: Store, key: str) -> None:
    store.delete_model(key)
    store.delete_note(f"models/{key}")


def next_run_name(entries: dict[str, Entry]) -> str:
    taken = (re.match(r"Run (\d+)", entry.model.name) for entry in entries.values())
    return f"Run {1 + max((int(found[1]) for found in taken if found), default=0)}"
