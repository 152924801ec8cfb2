"""A widget that shows one plot, with its tooltips, clicks, keys and saving."""

import html
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolTip, QWidget

from digitpad.files.access import writing
from digitpad.files.tables import write_table
from digitpad.gui.state import State
from digitpad.gui.widgets import ask_to_save, named
from digitpad.plots.geometry import Spot
from digitpad.plots.painter import Order

KINDS = {".png": "Picture", ".svg": "Drawing", ".pdf": "Document", ".csv": "The numbers"}
ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Saveable(QWidget):
    """A widget whose content can be saved as a plot, from its menu or the File menu."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state

    def figure(self) -> tuple[Callable[..., None], tuple[Any, ...], tuple[float, float]] | None:
        """The plot, its data, and its size in points."""
        raise NotImplementedError

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Save plot or its numbers…", self.ask_and_save)
        menu.popup(event.globalPos())

    def ask_and_save(self) -> None:
        if path := ask_to_save(self, f"Save “{self.accessibleName()}”", self.objectName(), KINDS):
            self.save(path)

    def save(self, path: Path) -> None:
        state, form = self.state, path.suffix.lower()[1:]

        def write(content: Any) -> None:
            if form == "csv":
                write_table(path, content)
            else:
                with writing(path) as file:
                    file.write(content)

        def deliver(content: Any) -> None:
            if isinstance(content, Exception):
                state.complain(content)
            elif not content:
                state.say("This plot has no numbers yet.")
            else:
                state.jobs.write(partial(write, content), lambda _: state.say(f"Saved {path}."))

        if figure := self.figure():
            state.plotter.order(path, Order(*figure, 1, state.theme, form), deliver)


class PlotView(Saveable):
    clicked = Signal(object)  # a spot's key

    def __init__(self, state: State, name: str, title: str) -> None:
        super().__init__(state)
        named(self, name, title)
        self.spots: list[Spot] = []
        self.shown: Order | None = None
        self._plot: tuple[Callable[..., None], tuple[Any, ...]] | None = None
        self._latest: Order | None = None
        self._image = QImage()
        self._focused = -1
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        state.look_changed.connect(self._order)

    @property
    def is_current(self) -> bool:
        return self.shown is self._latest

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 80)

    def draw(self, plot: Callable[..., None], *data: Any) -> None:
        self._plot = plot, data
        self._order()

    def figure(self) -> tuple[Callable[..., None], tuple[Any, ...], tuple[float, float]] | None:
        zoom = self.state.zoom
        return self._plot and (*self._plot, (self.width() / zoom, self.height() / zoom))

    def _order(self) -> None:
        if self.isVisible() and (figure := self.figure()):
            order = Order(*figure, self.state.zoom * self.devicePixelRatioF(), self.state.theme)
            self._latest = order
            self.state.plotter.order(self, order, partial(self._receive, order))

    def _receive(self, order: Order, reply: Any) -> None:
        self.shown = order
        if isinstance(reply, Exception):
            self.state.complain(reply)
            return
        self._pixels, width, height, self.spots = reply  # the image borrows these bytes
        self._image = QImage(self._pixels, width, height, QImage.Format.Format_RGBX8888)
        self._image.setDevicePixelRatio(self.devicePixelRatioF())
        self.update()

    def event(self, event: QEvent) -> bool:
        kind = QEvent.Type
        if event.type() in (kind.Resize, kind.Show, kind.DevicePixelRatioChange):
            self._order()
        return super().event(event)

    def paintEvent(self, event: QEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._image)
            painter.setPen(QPen(QColor(self.state.theme.accent), 2))
            if self.hasFocus() and 0 <= self._focused < len(self.spots):
                painter.drawRect(self.place_of(self.spots[self._focused]))
            elif self.hasFocus() and self.window().testAttribute(
                Qt.WidgetAttribute.WA_KeyboardFocusChange
            ):
                painter.drawRect(self.rect().adjusted(1, 1, -1, -1))

    def place_of(self, spot: Spot) -> QRectF:
        return QRectF(*(self.state.zoom * number for number in spot.rect))

    def _spot_at(self, position: QPointF) -> Spot | None:
        x, y = position.x() / self.state.zoom, position.y() / self.state.zoom
        under = [spot for spot in self.spots if spot.contains(x, y)]
        return min(reversed(under), key=lambda spot: spot.is_line, default=None)

    def _tell(self, spot: Spot, position: QPointF) -> None:
        tip = spot.tip_at(position.x() / self.state.zoom, position.y() / self.state.zoom)
        self.setAccessibleDescription(tip)
        QToolTip.showText(self.mapToGlobal(position).toPoint(), f"<nobr>{html.escape(tip)}", self)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot, cursors = self._spot_at(event.position()), Qt.CursorShape
        can_click = spot and spot.key is not None
        self.setCursor(cursors.PointingHandCursor if can_click else cursors.ArrowCursor)
        if spot:
            self._tell(spot, event.position())
        else:
            QToolTip.hideText()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot, self._focused = self._spot_at(event.position()), -1
        if event.button() == Qt.MouseButton.LeftButton and spot and spot.key is not None:
            self.clicked.emit(spot.key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows move among the spots, and Enter or Space clicks one."""
        key, is_on_one = Qt.Key(event.key()), 0 <= self._focused < len(self.spots)
        places = {i: s.rect for i, s in enumerate(self.spots) if not s.is_line}
        if key in ARROWS and places:
            if self._focused in places:
                here, (right, down) = places[self._focused], ARROWS[key]
                costs = {}
                for i, there in places.items():
                    across, below = there.middle - here.middle, there.level - here.level
                    ahead, aside = across * right + below * down, abs(across * down + below * right)
                    if ahead > 1:
                        costs[i] = ahead + 3 * aside
                self._focused = min(costs, key=costs.__getitem__, default=self._focused)
            else:
                self._focused = next(iter(places))
            spot = self.spots[self._focused]
            self._tell(spot, self.place_of(spot).center())
            self.update()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and is_on_one:
            if self.spots[self._focused].key is not None:
                self.clicked.emit(self.spots[self._focused].key)
        else:
            super().keyPressEvent(event)
