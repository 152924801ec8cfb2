"""Opening and saving from the window. Whatever is opened, by menu, drop or paste, comes here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QImage

from digitpad.digits import DigitSet
from digitpad.gui.state.state import State
from digitpad.library.page import Page
from digitpad.model import Model
from digitpad.words import counted


class Opener(QObject):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.state = state

    def open(self, path: Path) -> None:
        """A model, a set of digits or a picture, whichever the file turns out to hold."""
        self.state.jobs.start(partial(_load, path), self._show, title=f"Opening {path.name}")

    def accept(self, offered: QMimeData) -> None:
        """What was dropped or pasted."""
        paths = [Path(url.toLocalFile()) for url in offered.urls() if url.isLocalFile()]
        for path in paths:
            self.open(path)
        if paths:
            return
        if not offered.hasImage():
            self.state.say("That is neither a picture nor a file on this computer.")
            return
        image = QImage(offered.imageData())
        self.state.jobs.start(partial(_pasted, image), self._show, title="Reading the picture")

    def save(self, path: Path, write: Callable[[Path], None]) -> None:
        self.state.jobs.write(partial(write, path), lambda _: self.state.say(f"Saved {path}."))

    def _show(self, opened: Model | DigitSet | Page) -> None:
        state = self.state
        if isinstance(opened, Model):
            # A network in several files arrives once for each that was dropped.
            if opened.record or not opened.reads_like(state.whole_model):
                state.library.add_model(opened)
            state.say(" ".join([f"Now reading with {state.model.name}.", *opened.notes]))
        elif isinstance(opened, DigitSet):
            state.open_set(opened)
            state.digits_wanted.emit(opened, None)
            state.say(" ".join([f"Opened {opened.name}: {len(opened):,} digits.", *opened.notes]))
        else:
            state.document.show(opened)
            state.pad_wanted.emit()
            found = counted(len(opened.marks), "digit") if opened.marks else "no digits"
            state.say(f"Found {found} in {opened.caption}.")


def _load(path: Path) -> Model | DigitSet | Page:
    from digitpad.gui.control import loading  # on a job's thread, so that the window need not wait

    return loading.load(path)


def _pasted(image: QImage) -> Page:
    from digitpad.gui.control import loading

    return loading.pasted(image)
