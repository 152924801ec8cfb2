"""Everything that the window shows, in one object that signals its changes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.digits import DigitSet, Drawing
from digitpad.errors import Cancelled, DigitpadError
from digitpad.explain import Unit
from digitpad.files.store import Store
from digitpad.gui import shelf
from digitpad.gui.jobs import Jobs
from digitpad.gui.plotter import Plotter
from digitpad.gui.shelf import Entry
from digitpad.gui.sketch import History, Page
from digitpad.ink.lines import Array
from digitpad.ink.split import Mark
from digitpad.model import Model, Reading
from digitpad.plots.theme import LIGHT, Theme
from digitpad.training.run import Snapshot


@dataclass(frozen=True)
class Message:
    text: str
    is_error: bool = False
    undo: Callable[[], None] | None = None


class State(QObject):
    page_changed = Signal()
    reading_changed = Signal()  # the page, the selected digit or the model
    model_changed = Signal()  # another model, or new weights
    entries_changed = Signal()
    drawings_changed = Signal()
    sets_changed = Signal()
    look_changed = Signal()
    said = Signal(Message)
    # One panel asks, and whichever can show the thing answers.
    unit_wanted = Signal(object)  # an explain.Unit, hidden or an output
    digits_wanted = Signal(object, object)  # a set, and (true digit, read as) or None
    training_set_wanted = Signal(str)  # the source of an opened set
    view_wanted = Signal(str)
    pad_wanted = Signal()

    def __init__(self, parent: QObject, store: Store) -> None:
        super().__init__(parent)
        self.store = store
        self.jobs = Jobs(self, self.complain)
        self.plotter = Plotter(self.jobs)
        self.theme: Theme = LIGHT
        self.zoom = 1.0  # text and plots grow with the window

        self.entries = shelf.shipped_entries()
        self.key = "pad"  # of the entry in use
        self.learning = ""  # the key of the entry being trained
        self.moment: Snapshot | None = None  # a moment of its run, live or replayed
        self.off: frozenset[Unit] = frozenset()
        self.model = self.entry.model  # as it reads now: at that moment, with units off

        self.drawings: dict[str, Drawing] = {}
        self.sets: list[DigitSet] = []

        self.page = Page()
        self.history = History()
        self.pen_is_down = False
        self.marks: list[Mark] = []
        self.reading = Reading(())
        self.selected = 0
        self._inputs = np.empty((0, 400))
        self._outputs = np.empty((0, 10))
        self._prepared_as = ""

    def say(self, text: str, undo: Callable[[], None] | None = None) -> None:
        self.said.emit(Message(text, undo=undo))

    def complain(self, error: BaseException) -> None:
        if isinstance(error, Cancelled):
            self.say("Cancelled.")
        elif isinstance(error, DigitpadError):
            self.said.emit(Message(str(error).rstrip(".") + ".", is_error=True))
        else:
            self.said.emit(Message(f"Something went wrong: {error!r}", is_error=True))

    # The page and its reading

    @property
    def mark(self) -> Mark | None:
        return self.marks[self.selected] if self.marks else None

    @property
    def x(self) -> Array | None:
        """The selected digit as the network gets it."""
        return self._inputs[self.selected] if self.marks else None

    @property
    def outputs(self) -> Array | None:
        return self._outputs[self.selected] if self.marks else None

    def show_page(self, page: Page, remember: bool = True) -> None:
        self.marks = [mark for row in page.rows for mark in row]
        if remember:
            self.history.remember(self.page)
        self.page = page
        # The digit being written is the one that the other panels follow.
        last = page.strokes[-1] if page.strokes else None
        written = (i for i, m in enumerate(self.marks) if any(s is last for s in m.strokes))
        self.selected = next(written, 0)
        self._prepared_as = ""
        self._read()
        self.page_changed.emit()

    def lift_pen(self) -> None:
        self.pen_is_down = False
        self.reading_changed.emit()

    def clear(self) -> None:
        if not self.page.is_blank and not self.pen_is_down:
            self.show_page(Page())

    def undo(self) -> None:
        if self.history.past and not self.pen_is_down:
            self.show_page(self.history.undo(self.page), remember=False)

    def redo(self) -> None:
        if self.history.future and not self.pen_is_down:
            self.show_page(self.history.redo(self.page), remember=False)

    def select(self, index: int) -> None:
        if self.marks:
            self.selected = index % len(self.marks)
            self.reading_changed.emit()

    def _read(self) -> None:
        if self.marks and self._prepared_as != self.model.preparation:
            self._inputs = self.model.prepare(np.stack([mark.digit for mark in self.marks]))
            self._prepared_as = self.model.preparation
        self._outputs = self.model.outputs(self._inputs)
        guesses = map(self.model.guess, self._outputs)
        self.reading = Reading(tuple(tuple(next(guesses) for _ in row) for row in self.page.rows))
        self.reading_changed.emit()

    # The models

    @property
    def entry(self) -> Entry:
        return self.entries[self.key]

    @property
    def whole_model(self) -> Model:
        """The model in use, with no unit switched off."""
        return self.moment.model if self.moment else self.entry.model

    def use(self, key: str, moment: Snapshot | None = None) -> None:
        if key != self.key:
            self.off = frozenset()
        self.key, self.moment = key, moment
        self.model = self.whole_model.without(self.off) if self.off else self.whole_model
        self._read()
        self.model_changed.emit()

    def switch_off(self, units: frozenset[Unit]) -> None:
        self.off = units
        self.use(self.key, self.moment)

    def add(self, key: str, entry: Entry) -> None:
        """Put a model on the list and keep it for the next launch."""
        self.entries[key] = entry
        store = self.store
        self.jobs.write(lambda: shelf.keep(store, key, entry))
        self.entries_changed.emit()

    def remove(self, key: str, instead: str = "pad") -> None:
        if self.key == key:
            self.use(instead if instead in self.entries else "pad")
        self.entries.pop(key, None)
        store = self.store
        self.jobs.write(lambda: shelf.discard(store, key))
        self.entries_changed.emit()

    def base_model(self) -> Model | None:
        """The model in use as it was before its lessons, if it had any."""
        base = self.entries.get(self.entry.base)
        return base.model if base else None
