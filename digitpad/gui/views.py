"""The views, as one table, and the tabs that hold them."""

from itertools import groupby
from pkgutil import resolve_name
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QTabWidget

from digitpad.digits import DigitSet
from digitpad.explain import Unit
from digitpad.gui.control.controls import Controls
from digitpad.gui.widgets.basic import column, holder, named


class View(NamedTuple):
    tab: str
    title: str  # among the views that share its tab
    panel: str  # its module in `gui`, and its class; imported when the view is first opened
    needs: tuple[str, ...] = ()  # of the `Controls`, beside the state


WHY, WHERE, HOW = "Why this answer?", "Where does it fail?", "How does it learn?"
VIEWS = {
    "overview": View("Overview", "", "overview:Overview", ("teacher",)),
    "forward": View(WHY, "Forward pass", "panels.forward:ForwardPanel"),
    "preparation": View(WHY, "From ink to input", "panels.preparation:PreparationPanel"),
    "evidence": View(WHY, "Ink for and against", "panels.evidence:EvidencePanel"),
    "unit": View(WHY, "Inside a unit", "panels.unit:UnitPanel"),
    "imagines": View(WHY, "What it imagines", "panels.imagines:ImaginesPanel"),
    "gallery": View(WHERE, "Digit by digit", "panels.gallery:GalleryPanel", ("opener",)),
    "confusion": View(WHERE, "Which for which", "panels.confusion:ConfusionPanel"),
    "fool": View(WHERE, "Fool it", "panels.fool:FoolPanel"),
    "compare": View(WHERE, "Two models", "panels.compare:ComparePanel"),
    "runs": View(HOW, "Runs", "panels.runs:RunsPanel", ("trainer",)),
    "map": View(HOW, "The map", "panels.digit_map:MapPanel"),
    "experiments": View(HOW, "Experiments", "panels.experiments:ExperimentsPanel"),
    "backpropagation": View(HOW, "Backpropagation", "panels.backpropagation:BackpropagationPanel"),
    "gradient_check": View(HOW, "Gradient check", "panels.gradient_check:GradientCheckPanel"),
    "drawings": View("My drawings", "", "panels.drawings:DrawingsPanel", ("teacher", "opener")),
}


class Views(QTabWidget):
    switched = Signal()

    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self.controls = controls
        named(self, "views", "Views")
        self._pages = {name: holder(column()) for name in VIEWS}
        self._built: dict[str, Any] = {}
        self._ways: dict[str, list[tuple[QTabWidget, int]]] = {}  # the tabs that lead to each
        for i, (tab, group) in enumerate(groupby(VIEWS, lambda name: VIEWS[name].tab)):
            names = list(group)
            self._ways |= {name: [(self, i)] for name in names}
            if len(names) == 1:
                self.addTab(self._pages[names[0]], tab)
                continue
            self.addTab(inner := named(QTabWidget(), f"views_{i}", tab), tab)
            for name in names:
                self._ways[name].append((inner, inner.addTab(self._pages[name], VIEWS[name].title)))
        for tabs in (self, *self.findChildren(QTabWidget)):
            tabs.currentChanged.connect(self._switch)
        self._switch()
        controls.state.unit_wanted.connect(self._show_unit)
        controls.state.digits_wanted.connect(self._show_digits)
        controls.state.view_wanted.connect(self.open)
        controls.state.look_changed.connect(self._lay_out_afresh)

    @property
    def current(self) -> str:
        return next(
            n for n, way in self._ways.items() if all(t.currentIndex() == i for t, i in way)
        )

    def panel(self, name: str) -> Any:
        if name not in self._built and (layout := self._pages[name].layout()) is not None:
            view = VIEWS[name]
            needed = (getattr(self.controls, each) for each in ("state", *view.needs))
            self._built[name] = resolve_name(f"digitpad.gui.{view.panel}")(*needed)
            layout.addWidget(self._built[name])
            self._built[name].show()
        return self._built[name]

    def open(self, name: str) -> None:
        for tabs, index in reversed(self._ways.get(name, [])):
            tabs.setCurrentIndex(index)

    def _switch(self) -> None:
        self.switched.emit()
        self.panel(self.current)

    def _lay_out_afresh(self) -> None:
        """Or a view that is out of sight would go on asking for the room of larger text."""
        for layout in reversed(self.findChildren(QLayout)):
            layout.activate()

    def _show_unit(self, unit: Unit) -> None:
        layers = len(self.controls.state.model.layers)
        if layers > 2 and unit[0] == layers - 1:
            self.panel("evidence").show_output(unit)
            self.open("evidence")
        else:
            self.panel("unit").show_unit(unit)
            self.open("unit")

    def _show_digits(self, digits: DigitSet, cell: tuple[int, int] | None) -> None:
        self.panel("gallery").show_digits(digits, cell)
        self.open("gallery")
