"""Training, validation and test accuracy, and how the first two rose."""

from functools import partial

from PySide6.QtWidgets import QGridLayout

from digitpad.gui.state.state import State
from digitpad.gui.widgets.basic import column, label
from digitpad.gui.widgets.elided import ElidedLabel
from digitpad.gui.widgets.panel import Panel
from digitpad.gui.widgets.plot_view import PlotView
from digitpad.library import assessment
from digitpad.library.assessment import Figure
from digitpad.plots.curves import accuracy_curve

# What each set is, in brief and at length.
SETS = {
    "training": ("It learnt from these", "A network can do well on these by heart."),
    "validation": ("Held back, to check on it", "It never learnt from these."),
    "test": ("Kept for the very end", "Choose nothing by this figure."),
}


class AccuracyPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Accuracy", state.model_changed, state.diverged_changed)
        self.figures = [label("…", "figure", f"{name}_accuracy") for name in SETS]
        self.captions = [ElidedLabel(f"{name}_digits", "small") for name in SETS]
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.setHorizontalSpacing(10)
        for i, (name, (meaning, tip)) in enumerate(SETS.items()):
            figure, title = self.figures[i], ElidedLabel(f"{name}_title")
            title.setText(f"{name.title()}: {meaning.lower()}")
            figure.setToolTip(f"<p>{tip}")
            figure.setAccessibleName(f"Accuracy in {name}")
            grid.addWidget(figure, i, 0)
            grid.addLayout(column(title, self.captions[i], gap=0), i, 1)
        grid.setColumnStretch(1, 1)
        self.view = PlotView(state, "accuracy_curves", "The accuracy curves")
        top = column(
            label("Accuracy: how many digits it reads right", "heading", wrap=True), grid, gap=3
        )
        top.setContentsMargins(10, 6, 6, 2)
        self.setLayout(column(top, (self.view, 1), margin=4, gap=0))

    def refresh(self) -> None:
        state, (name, record) = self.state, self.state.run_shown
        self.view.draw(accuracy_curve, name, record)
        if record and (state.diverged or (state.moment and not state.model.off)):
            state.jobs.cancel("assess")
            test = "there is no model to test" if state.diverged else "measured when the run ends"
            self._show([*assessment.recorded(record), Figure(None, test)])
        else:
            work = partial(assessment.figures, state.library, state.key, state.model)
            state.jobs.start(work, self._show, slot="assess")

    def _show(self, figures: list[Figure]) -> None:
        for text, caption, figure in zip(self.figures, self.captions, figures, strict=True):
            text.setText("–" if figure.accuracy is None else f"{figure.accuracy:.2%}")
            caption.setText(figure.digits)
        # Or a learner would conclude that networks do better on digits that they never saw.
        train, held, _ = figures
        if "MNIST" in held.digits and (held.accuracy or 0) > (train.accuracy or 1):
            self.captions[1].setText(f"{held.digits}: easier, or luck")
