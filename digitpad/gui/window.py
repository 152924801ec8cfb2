"""The whole window: its frame and menus, what is dropped on it, and how it opens and closes."""

from functools import partial
from typing import Any

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent

from digitpad.files.store import Store
from digitpad.gui.frame import Frame
from digitpad.gui.menus import add_menus
from digitpad.gui.session import Session
from digitpad.gui.widgets import confirm

UNSAVED = (
    "Some models or drawings could not be kept in {folder}, and will be lost. The File menu can "
    "save them elsewhere.\n\nClose anyway?"
)


class Window(Frame):
    def __init__(self, store: Store | None = None) -> None:
        super().__init__(store or Store())
        self.setAcceptDrops(True)
        self.state.store.note("layout", self._restore_layout)
        self.restyle()
        add_menus(self)
        self.session = Session(self.state)
        self.session.restore()
        self._is_closed = False

    def _restore_layout(self, note: dict[str, Any]) -> None:
        self.restoreGeometry(QByteArray.fromBase64(note["geometry"].encode()))
        self.splitter.restoreState(QByteArray.fromBase64(note["splitter"].encode()))
        self.theme = str(note["theme"])
        self.views.open(note["view"])

    def _layout(self) -> dict[str, Any]:
        return {
            "geometry": self.saveGeometry().toBase64().toStdString(),
            "splitter": self.splitter.saveState().toBase64().toStdString(),
            "theme": self.theme,
            "view": self.views.current,
        }

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasImage():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.opener.accept(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        """A run in progress is stopped and kept, and so are the digits of an unfinished round."""
        state = self.state
        if self._is_closed:
            return
        state.jobs.finish_writes()
        if state.store.unsaved and not confirm(self, UNSAVED.format(folder=state.store.folder)):
            event.ignore()
            return
        self._is_closed = True
        self.teacher.end_round()
        self.session.save(always=True)  # of several copies, the last to close is the one resumed
        state.jobs.write(partial(state.store.keep_note, "layout", self._layout()))
        self.hide()
        state.jobs.close()
        state.plotter.close()
