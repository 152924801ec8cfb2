"""A scrolling grid of digits with their readings. Only the tiles in sight are ever drawn."""

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from digitpad.digits import UNLABELLED, DigitSet
from digitpad.gui.state.state import State
from digitpad.gui.widgets.basic import column, named
from digitpad.gui.widgets.painting import to_image
from digitpad.gui.widgets.plot_view import Saveable
from digitpad.ink.lines import Array
from digitpad.ink.scans import thumbnail
from digitpad.plots import mistakes
from digitpad.plots.sheet import Sheet

Index = QModelIndex | QPersistentModelIndex

WIDTH, HEIGHT = 48, 58


class Tiles(Saveable):
    chosen = Signal(int)  # a row of the set, by click or Enter

    def __init__(self, state: State, name: str, title: str) -> None:
        super().__init__(state)
        named(self, name, title)
        self.digits = DigitSet.from_drawings("", [])
        self.rows = np.arange(0)  # which of the digits are shown, in order
        self.read = np.arange(0)  # the reading of every digit
        self._images: dict[int, QImage] = {}
        self.grid = _Grid(self)
        self.view = named(_View(self), f"{name}_grid", title)
        self.view.setModel(self.grid)
        self.view.setItemDelegate(_Painter(self))
        self.view.clicked.connect(self.choose)
        self.setLayout(column(self.view))
        state.look_changed.connect(self._restyle)

    def show_digits(self, digits: DigitSet, rows: Array, read: Array) -> None:
        is_same = digits is self.digits and np.array_equal(rows, self.rows)
        if digits is not self.digits:
            self._images.clear()
        self.digits, self.rows, self.read = digits, rows, read
        if is_same:
            self.view.viewport().update()
        else:
            self.grid.modelReset.emit()

    def row_at(self, index: Index) -> int | None:
        place = index.row() * self.grid.columns + index.column()
        return int(self.rows[place]) if index.isValid() and place < len(self.rows) else None

    def selection(self) -> list[int]:
        return [row for row in map(self.row_at, self.view.selectedIndexes()) if row is not None]

    def choose(self, index: Index) -> None:
        if (row := self.row_at(index)) is not None:
            self.chosen.emit(row)

    def image(self, row: int) -> QImage:
        if len(self._images) > 2000:
            self._images.clear()
        if row not in self._images:
            self._images[row] = to_image(self.state.theme.ink(thumbnail(self.digits.examples[row])))
        return self._images[row]

    def sheet_to_save(self) -> Sheet:
        first = max(self.view.rowAt(0), 0) * self.grid.columns
        rows, digits = self.rows[first : first + 100], self.digits
        data = digits.name, digits.examples[rows], digits.labels[rows], self.read[rows]
        sheet = Sheet(820, 480, self.state.theme)
        mistakes.gallery(sheet, *data)
        return sheet

    def arrange(self) -> None:
        # Room for the scroll bar is always left, or its coming and going would move the tiles.
        room = self.view.width() - self.view.verticalScrollBar().sizeHint().width()
        zoom = self.state.zoom
        columns = max(int(room / (WIDTH * zoom)), 1)
        self.view.horizontalHeader().setDefaultSectionSize(room // columns)
        self.view.verticalHeader().setDefaultSectionSize(int(HEIGHT * zoom))
        if columns != self.grid.columns:
            self.grid.columns = columns
            self.grid.modelReset.emit()

    def _restyle(self) -> None:
        self._images.clear()
        self.arrange()


class _Grid(QAbstractTableModel):
    def __init__(self, tiles: Tiles) -> None:
        super().__init__(tiles)
        self.tiles, self.columns = tiles, 10

    def rowCount(self, parent: Index | None = None) -> int:
        return -(-len(self.tiles.rows) // self.columns)

    def columnCount(self, parent: Index | None = None) -> int:
        return self.columns

    def data(self, index: Index, role: int = 0) -> str | None:
        roles = Qt.ItemDataRole
        wanted = role in (roles.DisplayRole, roles.ToolTipRole, roles.AccessibleTextRole)
        if not wanted or (row := self.tiles.row_at(index)) is None:
            return None
        caption = mistakes.caption(self.tiles.digits.labels[row], self.tiles.read[row])
        if role == roles.DisplayRole:
            return caption
        return f"Number {row + 1:,}: " + caption.replace(" ✗", ", but read as").replace(
            " ✓", ", read right"
        )


class _View(QTableView):
    def __init__(self, tiles: Tiles) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.tiles = tiles
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.tiles.arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.tiles.choose(self.currentIndex())
        else:
            super().keyPressEvent(event)


class _Painter(QStyledItemDelegate):
    def __init__(self, tiles: Tiles) -> None:
        super().__init__(tiles)
        self.tiles = tiles

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tiles, theme, cell = self.tiles, self.tiles.state.theme, option.rect
        if (row := tiles.row_at(index)) is None:
            return
        label, read = tiles.digits.labels[row], tiles.read[row]
        side = int(39 * tiles.state.zoom)
        square = QRect(cell.center().x() - side // 2, cell.top() + 3, side, side)
        painter.fillRect(cell, QColor(theme.surface))  # or Qt's highlight hides the caption
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(square, tiles.image(row))
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(QColor(theme.accent), 2))
            painter.drawRect(cell.adjusted(1, 1, -1, -1))
        is_wrong = label not in (read, UNLABELLED)
        painter.setPen(QPen(QColor(theme.positive if is_wrong else theme.quiet), 2))
        if is_wrong:
            painter.drawRect(square)
        below = cell.adjusted(0, side + 2, 0, 0)
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, mistakes.caption(label, read))
