"""Using the window from a script as a person would, with real mouse and key events."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from digitpad.gui.widgets.panel import Panel
from digitpad.gui.window import Window
from digitpad.ink.lines import Strokes

LEFT = Qt.MouseButton.LeftButton


def pause(seconds: float) -> None:
    """Let the window work. Unlike QTest's wait, this lets other Python threads work too."""
    loop = QEventLoop()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()


class Driver:
    def __init__(self, window: Window) -> None:
        self.window, self.state = window, window.state

    def __getitem__(self, name: str) -> Any:
        widget = self.window.findChild(QWidget, name)
        assert widget, f"no widget is named {name}"
        return widget

    def _in_sight(self, name: str) -> Any:
        form = self.window.training.form
        if form.isAncestorOf(self[name]) and not form.isVisible():
            self.click("settings")
        return self[name]

    def click(self, name: str) -> None:
        widget = self[name]
        assert widget.isVisible() and widget.isEnabled(), f"{name} cannot be clicked"
        # Near the left edge, which is where a check box can be hit too.
        QTest.mouseClick(widget, LEFT, pos=QPointF(8, widget.height() / 2).toPoint())

    def click_spot(self, name: str, key: object) -> None:
        view = self[name]
        spot = next(spot for spot in view.spots if spot.key == key)
        QTest.mouseClick(view, LEFT, pos=view.place_of(spot).center().toPoint())

    def choose(self, name: str, text: str) -> None:
        box = self._in_sight(name)
        index = box.findText(text)
        assert index >= 0, f"{name} has no {text}"
        box.setCurrentIndex(index)
        box.activated.emit(index)

    def fill(self, **fields: object) -> None:
        for name, value in fields.items():
            self._in_sight(name).selectAll()
            QTest.keyClicks(self[name], str(value))

    def press(
        self, key: Any, modifier: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier
    ) -> None:
        QTest.keyClick(self.window.pad, key, modifier)

    def mouse(self, kind: QEvent.Type, point: Any, button: Qt.MouseButton = LEFT) -> None:
        pad, none, place = self.window.pad, Qt.MouseButton.NoButton, QPointF(*np.round(point))
        changed = none if kind == QEvent.Type.MouseMove else button
        held = none if kind == QEvent.Type.MouseButtonRelease else button
        event = QMouseEvent(
            kind, place, pad.mapToGlobal(place), changed, held, Qt.KeyboardModifier.NoModifier
        )
        QApplication.sendEvent(pad, event)

    def draw(self, strokes: Strokes, button: Qt.MouseButton = LEFT) -> None:
        for stroke in strokes:
            self.mouse(QEvent.Type.MouseButtonPress, stroke[0], button)
            for point in stroke[1:]:
                self.mouse(QEvent.Type.MouseMove, point, button)
            self.mouse(QEvent.Type.MouseButtonRelease, stroke[-1], button)

    def drop(self, *paths: Path) -> None:
        offered = QMimeData()
        offered.setUrls([QUrl.fromLocalFile(path) for path in paths])
        how = Qt.DropAction.CopyAction, offered, LEFT, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(99, 199), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(99, 199), *how))
        self.settle()

    def wait(self, condition: Callable[[], object], seconds: float = 90) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"gave up waiting; the window says: {self['message'].text()}")
            pause(0.004)

    def settle(self) -> None:
        """Wait until no work is left, but for a paused run, and every panel is up to date."""

        def is_calm() -> bool:
            trainer, messages = self.window.trainer, self.window.messages
            job = trainer.job
            waiting = [job] if job and trainer.paused and not job.cancelled else []
            # The messages only wait to see whether a job lasts.
            panels = (p.is_stale for p in self.window.findChildren(Panel) if p is not messages)
            return self.state.jobs.running == waiting and not any(panels)

        pause(0.001)
        self.wait(is_calm)
        QApplication.processEvents()

    def view(self, name: str) -> None:
        self.window.views.open(name)
        self.settle()

    def train(self, **fields: object) -> None:
        self.fill(**fields)
        self.click("train")
        self.settle()
