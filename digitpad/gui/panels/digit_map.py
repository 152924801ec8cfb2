"""The map of the validation digits, with the drawing on it."""

from PySide6.QtGui import QIntValidator
from PySide6.QtWidgets import QLineEdit

from digitpad.explain import mapping
from digitpad.gui.state.state import State
from digitpad.gui.state.study import Study
from digitpad.gui.widgets.basic import column, label, named, row
from digitpad.gui.widgets.layered_view import LayeredView
from digitpad.gui.widgets.panel import Panel
from digitpad.library.page import Page
from digitpad.plots.digit_map import clusters, drawing_on_map


class MapPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "The map", state.reading_changed)
        self.view = LayeredView(state, "map", "The map", clusters, drawing_on_map)
        self.view.clicked.connect(self._put_on_pad)
        # In a tight cluster, points hide each other from the mouse and from the arrow keys.
        tip = "Type a number from 1 to 1,000, and Enter puts that digit on the pad"
        self.number = named(QLineEdit(placeholderText="No."), "map_number", tip, tip)
        self.number.setValidator(QIntValidator(1, mapping.SHOWN.stop, self))
        self.number.returnPressed.connect(self._take_number)
        hint = label(
            "Click a point to put it on the pad. Train to see the clusters part.",
            "quiet",
            wrap=True,
        )
        self.setLayout(
            column(row((hint, 9), (self.number, 1), margin=6), (self.view, 1), margin=4, gap=0)
        )
        self._page = state.document.page  # the one that the number stands for, if any
        self._maps = Study(state, "map", mapping.maps, self.refresh_soon)

    def refresh(self) -> None:
        state = self.state
        if state.document.page is not self._page:
            self._page = state.document.page
            self.number.clear()
        maps = self._maps.ask(state.model)
        fits = maps and maps.model.preparation == state.model.preparation
        self.view.show_scene(maps, state.x if fits else None)

    def _take_number(self) -> None:
        number, _ = self.locale().toInt(self.number.text())
        self._put_on_pad(number - 1)
        self.number.selectAll()

    def _put_on_pad(self, index: int) -> None:
        self._page = Page.of_example(mapping.digits(), index)
        self.number.setText(str(index + 1))
        self.state.document.show(self._page)
