"""Picking up where the user left off: the model in use, the pad, their drawings and runs."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer

from digitpad import bundled, limits, progress
from digitpad.digits import Drawing
from digitpad.files import strokes
from digitpad.gui import shelf
from digitpad.gui.shelf import Entry
from digitpad.gui.sketch import Page
from digitpad.gui.state import Message, State
from digitpad.training import recipes, teaching


class Session(QObject):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.state = state
        self._saved: tuple[str, Page] | None = None
        # Saving as it goes, not only at the end, means that a crash loses next to nothing.
        self._timer = QTimer(self, interval=1500)
        self._timer.timeout.connect(self.save)

    def restore(self) -> None:
        """What the first frame needs is read now, and the rest in the background."""
        state, store = self.state, self.state.store

        def parse(note: dict[str, Any]) -> tuple[str, Page]:
            page = Page(tuple(strokes.from_json(note).strokes))
            limits.STROKES.check(len(page.strokes))
            return "".join(c for c in note["model"] if c.isalnum() or c == "-"), page

        key, page = store.note("session", parse) or ("pad", Page())
        state.entries |= shelf.load(store, key)
        if base := key in state.entries and state.entries[key].base:
            state.entries |= shelf.load(store, base)
        state.use(key if key in state.entries else "pad")
        state.show_page(page, remember=False)
        self._saved = state.key, page
        self._timer.start()
        state.jobs.start(lambda: (shelf.load(store), store.drawings()), self._take_in)

    def _take_in(self, stored: tuple[dict[str, Entry], dict[str, Drawing]]) -> None:
        state, (entries, drawings) = self.state, stored
        state.entries = shelf.shipped_entries() | entries | state.entries
        state.drawings = drawings | state.drawings
        state.entries_changed.emit()
        state.drawings_changed.emit()
        if complaints := state.store.complaints:
            more = f" So were {len(complaints) - 1} more files." if len(complaints) > 1 else ""
            state.said.emit(Message(complaints[0] + more, is_error=True))
        # A moment later, so that the window paints first.
        QTimer.singleShot(50, self, lambda: state.jobs.start(_warm_up, failed=lambda error: None))

    def save(self, always: bool = False) -> None:
        state = self.state
        if always or (self._saved != (state.key, state.page) and not state.pen_is_down):
            self._saved = state.key, state.page
            note = {"model": state.key, **strokes.to_json(Drawing(state.page.strokes))}
            state.jobs.write(partial(state.store.keep_note, "session", note))


def _warm_up() -> None:
    """Do now what the first click on Train, and the first lesson, would otherwise wait for."""
    for name in recipes.RECIPES["pad"].data:
        progress.report()
        bundled.load(name)
    teaching.rehearsal("pad")
