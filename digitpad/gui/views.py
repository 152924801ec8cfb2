"""The tabs on the right, and how a click in one panel leads to another."""

from PySide6.QtWidgets import QTabWidget, QWidget

from digitpad.digits import DigitSet
from digitpad.explain import Unit
from digitpad.gui.opener import Opener
from digitpad.gui.panels.accuracy import AccuracyPanel
from digitpad.gui.panels.backpropagation import BackpropagationPanel
from digitpad.gui.panels.curves import CurvesPanel
from digitpad.gui.panels.drawings import DrawingsPanel
from digitpad.gui.panels.evidence import EvidencePanel
from digitpad.gui.panels.experiments import ExperimentsPanel
from digitpad.gui.panels.forward import ForwardPanel
from digitpad.gui.panels.gallery import GalleryPanel
from digitpad.gui.panels.gradient_check import GradientCheckPanel
from digitpad.gui.panels.preparation import PreparationPanel
from digitpad.gui.panels.runs import RunsPanel
from digitpad.gui.panels.unit import UnitPanel
from digitpad.gui.panels.units import UnitsPanel
from digitpad.gui.state import State
from digitpad.gui.teacher import Teacher
from digitpad.gui.trainer import Trainer
from digitpad.gui.widgets import column, holder, named, row


class Views(QTabWidget):
    def __init__(self, state: State, trainer: Trainer, teacher: Teacher, opener: Opener) -> None:
        super().__init__()
        self.state = state
        named(self, "views", "Views")
        self.unit, self.evidence = UnitPanel(state), EvidencePanel(state)
        self.gallery, self.drawings = (
            GalleryPanel(state, opener),
            DrawingsPanel(state, teacher, opener),
        )
        left = column((UnitsPanel(state, teacher), 1))
        right = column((CurvesPanel(state), 4), (AccuracyPanel(state), 6), gap=8)
        groups: dict[str, dict[str, tuple[str, QWidget]]] = {
            "Overview": {"overview": ("", holder(row((left, 5), (right, 6), gap=8)))},
            "Why this answer?": {
                "forward": ("Forward pass", ForwardPanel(state)),
                "preparation": ("From ink to 20x20", PreparationPanel(state)),
                "evidence": ("Ink for and against", self.evidence),
                "unit": ("Inside a unit", self.unit),
            },
            "Where does it fail?": {"gallery": ("", self.gallery)},
            "How does it learn?": {
                "runs": ("Runs", RunsPanel(state, trainer)),
                "experiments": ("Experiments", ExperimentsPanel(state)),
                "backpropagation": ("Backpropagation", BackpropagationPanel(state)),
                "gradient-check": ("Gradient check", GradientCheckPanel(state)),
            },
            "My drawings": {"drawings": ("", self.drawings)},
        }
        self.pages: dict[str, QWidget] = {}
        self._ways: dict[str, list[tuple[QTabWidget, int]]] = {}  # the tabs that lead to each page
        for i, (title, pages) in enumerate(groups.items()):
            inner = named(QTabWidget(), f"views_{i}", title) if len(pages) > 1 else None
            for name, (subtitle, page) in pages.items():
                self.pages[name] = page
                self._ways[name] = [
                    (self, i),
                    *([(inner, inner.addTab(page, subtitle))] if inner else []),
                ]
            self.addTab(inner or page, title)
        state.unit_wanted.connect(self._show_unit)
        state.digits_wanted.connect(self._show_digits)
        state.view_wanted.connect(self.open)

    @property
    def current(self) -> str:
        return next(
            n for n, way in self._ways.items() if all(t.currentIndex() == i for t, i in way)
        )

    def open(self, name: str) -> None:
        for tabs, index in reversed(self._ways.get(name, [])):
            tabs.setCurrentIndex(index)

    def _show_unit(self, unit: Unit) -> None:
        layers = len(self.state.model.layers)
        if layers > 2 and unit[0] == layers - 1:
            self.evidence.show_output(unit)
            self.open("evidence")
        else:
            self.unit.show_unit(unit)
            self.open("unit")

    def _show_digits(self, digits: DigitSet, cell: tuple[int, int] | None) -> None:
        self.gallery.show_digits(digits, cell)
        self.open("gallery")
