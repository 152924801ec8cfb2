"""The user's own drawings: review, relabel, delete, export and teach."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from digitpad.digits import SYMBOLS, DigitSet, Drawing, in_words
from digitpad.evaluation import verdicts
from digitpad.files.strokes import write_drawings
from digitpad.gui.control.opener import Opener
from digitpad.gui.control.teacher import Teacher
from digitpad.gui.state.state import State
from digitpad.gui.widgets.basic import button, choice, column, label, row
from digitpad.gui.widgets.dialogs import ask_to_save
from digitpad.gui.widgets.panel import Panel
from digitpad.gui.widgets.plot_view import PlotView
from digitpad.gui.widgets.tiles import Tiles
from digitpad.ink.lines import Array
from digitpad.library.page import Page
from digitpad.library.shelves import DAYS_KEPT
from digitpad.model import Model
from digitpad.plots import mistakes
from digitpad.words import counted

EMPTY = (
    "No drawings yet. When the pad misreads you, press the right digit's key and the drawing is "
    "kept here. Or start a guided round."
)


class DrawingsPanel(Panel):
    def __init__(self, state: State, teacher: Teacher, opener: Opener) -> None:
        changes = state.drawings_changed, state.model_changed, teacher.round_changed
        super().__init__(state, "My drawings", *changes, pause=50)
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
            teacher.teach_all,
        )
        self.relabel = choice("relabel", "Give the selected drawings another label")
        self.relabel.setPlaceholderText("Relabel as…")
        for i, symbol in enumerate(SYMBOLS):
            self.relabel.addItem(symbol.replace("?", "not a digit"), i)
        self.relabel.activated.connect(self._relabel)
        self.delete = button(
            "delete_drawings", "Delete", "Delete the selected drawings", self._delete
        )
        self.restore = button(
            "restore_drawings",
            "Restore",
            "Bring back these drawings, with their lessons",
            self._restore,
        )
        self.deleted = button(
            "deleted", "Recently deleted", "Show the deleted drawings", self.refresh
        )
        self.deleted.setCheckable(True)
        self.export = button(
            "export_drawings", "Export…", "Save all drawings as JSON Lines", self.ask_and_export
        )
        self.summary = label(role="quiet", name="drawings_summary", wrap=True)
        self.round = PlotView(state, "round", "Before and after the guided round")
        self.tiles = Tiles(state, "my_drawings", "My drawings")
        self.tiles.chosen.connect(self._inspect)
        self.tiles.view.installEventFilter(self)
        self.tiles.view.selectionModel().selectionChanged.connect(self._enable)
        top = row(
            guided,
            self.teach,
            None,
            self.relabel,
            self.delete,
            self.restore,
            self.deleted,
            self.export,
        )
        self.setLayout(column(top, self.summary, (self.round, 2), (self.tiles, 3), margin=10))
        self._shown: dict[str, Drawing] = {}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Among the drawings, Delete is for those selected. Elsewhere it clears the pad."""
        is_delete = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Delete
        if not (is_delete and self.delete.isVisible()):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self._delete()
        return True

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
        library = state.library
        self.deleted.setVisible(bool(library.deleted_drawings))
        self.deleted.setChecked(self.deleted.isChecked() and bool(library.deleted_drawings))
        listed = library.deleted_drawings if self.deleted.isChecked() else library.drawings
        drawings = dict(sorted(listed.items(), reverse=True))
        known = self.tiles.digits if drawings == self._shown else None
        state.jobs.start(
            partial(_read, state.model, drawings, known),
            partial(self._show, drawings),
            slot="drawings",
        )

    def _show(self, drawings: dict[str, Drawing], found: tuple[DigitSet, Array]) -> None:
        (digits, read), self._shown = found, drawings
        self.tiles.show_digits(digits, np.arange(len(digits)), read)
        lessons = self.state.entry.lessons
        if self.deleted.isChecked():
            text = f"Deleted drawings are kept here for {DAYS_KEPT} days. Select some to restore."
        elif drawings:
            text = (
                f"{len(digits)} kept, newest first. The model in use was taught "
                f"{len(lessons.drawings) if lessons else 0} of them "
                f"and reads {np.count_nonzero(read == digits.labels)} right."
            )
        else:
            text = EMPTY
        self.summary.setText(text)
        self._enable()

    def _enable(self) -> None:
        for widget in (self.relabel, self.delete, self.restore):
            applies = (widget is self.restore) == self.deleted.isChecked()
            widget.setVisible(applies and bool(self.tiles.selection()))
        for widget in (self.teach, self.export):
            widget.setVisible(bool(self.state.library.drawings))

    def _selected(self) -> list[str]:
        keys = list(self._shown)
        return [keys[i] for i in self.tiles.selection()]

    def _inspect(self, index: int) -> None:
        self.state.document.show(Page.of_strokes(list(self._shown.values())[index].strokes))

    def _relabel(self) -> None:
        new = self.relabel.currentData()
        self.relabel.setCurrentIndex(-1)
        if new is not None and (chosen := self._selected()):
            self.state.library.relabel(chosen, new)
            self.state.say(
                f"Relabelled {counted(len(chosen), 'drawing')}: {in_words(new)}.", can_undo=True
            )

    def _delete(self) -> None:
        if chosen := self._selected():
            self.state.library.delete_drawings(chosen)
            self.state.say(
                f"Moved {counted(len(chosen), 'drawing')} to “Recently deleted”.", can_undo=True
            )

    def _restore(self) -> None:
        if chosen := self._selected():
            self.state.library.restore_drawings(chosen)
            self.state.say(f"Restored {counted(len(chosen), 'drawing')}.", can_undo=True)

    def ask_and_export(self) -> None:
        drawings = list(self.state.library.drawings.values())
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
