"""The user's own drawings: review, relabel, delete, export and teach."""

from dataclasses import replace
from functools import partial

import numpy as np

from digitpad.digits import SYMBOLS, DigitSet, Drawing
from digitpad.evaluation import verdicts
from digitpad.files.strokes import write_drawings
from digitpad.gui.opener import Opener
from digitpad.gui.plot_view import PlotView
from digitpad.gui.sketch import Page
from digitpad.gui.state import State
from digitpad.gui.teacher import Teacher
from digitpad.gui.tiles import Tiles
from digitpad.gui.widgets import Panel, ask_to_save, button, choice, column, label, row
from digitpad.ink.lines import Array
from digitpad.model import Model
from digitpad.plots import mistakes

EMPTY = (
    "No drawings yet. When the pad misreads you, press the right digit's key and the drawing is "
    "kept here. Or start a guided round."
)


class DrawingsPanel(Panel):
    def __init__(self, state: State, teacher: Teacher, opener: Opener) -> None:
        changes = state.drawings_changed, state.model_changed, teacher.round_changed
        super().__init__(state, *changes, pause=50)
        self.teacher, self.opener = teacher, opener
        guided = button(
            "guided_round",
            "Guided round",
            "Draw each digit in turn, and teach them all",
            teacher.start_round,
        )
        self.teach = button(
            "teach_all",
            "Teach all",
            "Teach all these drawings to the model in use",
            self._teach_all,
        )
        self.relabel = choice(
            "relabel", "Give the selected drawings another label", [("Relabel as…", None)]
        )
        for i, symbol in enumerate(SYMBOLS):
            self.relabel.addItem(symbol.replace("?", "not a digit"), i)
        self.relabel.activated.connect(self._relabel)
        self.delete = button(
            "delete_drawings", "Delete", "Delete the selected drawings", self._delete
        )
        self.export = button(
            "export_drawings", "Export…", "Save all drawings as JSON Lines", self.ask_and_export
        )
        self.summary = label(role="quiet", name="drawings_summary", wrap=True)
        self.round = PlotView(state, "round", "Before and after the guided round")
        self.tiles = Tiles(state, "my_drawings", "My drawings")
        self.tiles.chosen.connect(self._inspect)
        self.tiles.view.selectionModel().selectionChanged.connect(self._enable)
        top = row(guided, self.teach, None, self.relabel, self.delete, self.export)
        self.setLayout(column(top, self.summary, (self.round, 2), (self.tiles, 3), margin=10))
        self._shown: dict[str, Drawing] = {}

    def refresh(self) -> None:
        state, last = self.state, self.teacher.last_round
        self.round.setVisible(bool(last))
        if last:
            texts = (
                [m.guess(o).text for o in m.outputs_on(last.digits)]
                for m in (last.before, last.after)
            )
            self.round.draw(
                mistakes.before_and_after, last.digits.examples, last.digits.labels, *texts
            )
        drawings = dict(sorted(state.drawings.items(), reverse=True))
        known = self.tiles.digits if drawings == self._shown else None
        state.jobs.start(
            partial(_read, state.model, drawings, known),
            partial(self._show, drawings),
            slot="drawings",
        )

    def _show(self, drawings: dict[str, Drawing], found: tuple[DigitSet, Array]) -> None:
        (digits, read), self._shown = found, drawings
        self.tiles.show_digits(digits, np.arange(len(digits)), read)
        taught = len(set(self.state.entry.lessons) & set(drawings))
        text = (
            f"{len(digits)} kept, newest first. The model in use was taught {taught} of them "
            f"and reads {np.count_nonzero(read == digits.labels)} right."
        )
        self.summary.setText(text if drawings else EMPTY)
        self._enable()

    def _enable(self) -> None:
        for widget in (self.relabel, self.delete):
            widget.setEnabled(bool(self.tiles.selection()))
        for widget in (self.teach, self.export):
            widget.setEnabled(bool(self._shown))

    def _selected(self) -> dict[str, Drawing]:
        items = list(self._shown.items())
        return dict(items[i] for i in self.tiles.selection())

    def _inspect(self, index: int) -> None:
        self.state.show_page(Page.of_strokes(list(self._shown.values())[index].strokes))

    def _relabel(self) -> None:
        new = self.relabel.currentData()
        self.relabel.setCurrentIndex(0)
        if new is not None and (chosen := self._selected()):
            changes = {key: replace(drawing, label=new) for key, drawing in chosen.items()}
            self.teacher.change(changes, f"Relabelled {len(chosen)} as {SYMBOLS[new]}.")

    def _delete(self) -> None:
        if chosen := self._selected():
            self.teacher.change(dict.fromkeys(chosen), f"Deleted {len(chosen)} of your drawings.")

    def _teach_all(self) -> None:
        self.teacher.change(dict(self.state.drawings), "Learnt all your drawings.", teach_all=True)

    def ask_and_export(self) -> None:
        drawings = list(self.state.drawings.values())
        if not drawings:
            self.state.say(EMPTY)
        elif path := ask_to_save(
            self, "Export my drawings", "my-drawings", {".jsonl": "JSON Lines"}
        ):
            self.opener.save(path, partial(write_drawings, drawings=drawings))


def _read(
    model: Model, drawings: dict[str, Drawing], known: DigitSet | None
) -> tuple[DigitSet, Array]:
    digits = known or DigitSet.from_drawings("My drawings", list(drawings.values()))
    return digits, verdicts(model.outputs_on(digits), digits.labels, model.threshold)
