"""Keeping the window and the data folder in step, from launch to close."""

from PySide6.QtCore import QObject, QTimer

from digitpad import bundled, progress
from digitpad.gui.state.state import Message, State
from digitpad.library.session import Session, sessions


class Keeper(QObject):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.state = state
        self._sessions = sessions(state.library.folder)
        self._kept = self._session()
        # Saving as it goes, not only at the end, means that a crash loses next to nothing.
        timer = QTimer(self, interval=1500)
        timer.timeout.connect(self._keep_if_changed)
        timer.start()
        self.catch_up()
        # A moment later, so that the window paints and reads first.
        QTimer.singleShot(200, self, lambda: state.jobs.start(_warm_up, failed=lambda error: None))

    def catch_up(self) -> None:
        """Read what is new in the folder: all of it at launch, and later other copies' work."""
        self.state.jobs.start(self.state.library.read_ahead, self._take_in, slot="catch up")

    def keep_session(self) -> None:
        self._kept = self._session()
        self._sessions.put("session", self._kept)
        self.state.save_soon()

    def _session(self) -> Session:
        return Session(self.state.key, self.state.document.page)

    def _keep_if_changed(self) -> None:
        if self._kept != self._session() and not self.state.document.pen_is_down:
            self.keep_session()

    def _take_in(self, _: None) -> None:
        self.state.library.reload()
        if complaints := self.state.library.folder.take_complaints():
            more = f" So were {len(complaints) - 1} more files." if len(complaints) > 1 else ""
            self.state.said.emit(Message(complaints[0] + more, is_error=True))


def _warm_up() -> None:
    """Do now what the first click on Train would otherwise wait for.

    MNIST is left until Train is clicked: it is quick to read, and takes 43 MB.
    """
    for name in sorted(bundled.DRAWN):
        progress.report()
        bundled.load(name)
    bundled.load("mnist-validation").inputs("pad")
