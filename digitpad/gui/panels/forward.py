"""The forward pass as a picture."""

from digitpad.gui.plot_view import PlotView
from digitpad.gui.state import State
from digitpad.gui.widgets import Panel, column
from digitpad.plots.forward import forward_pass


class ForwardPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.reading_changed, pause=30)
        self.view = PlotView(state, "forward_pass", "The forward pass")
        self.view.clicked.connect(state.unit_wanted)
        self.setLayout(column(self.view, margin=4))

    def refresh(self) -> None:
        self.view.draw(forward_pass, self.state.model, self.state.x, self.state.off)
