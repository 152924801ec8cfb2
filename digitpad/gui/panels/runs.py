"""Every model with how it was made, and the runs' curves laid over each other."""

import html
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QApplication, QHeaderView, QTableWidget, QTableWidgetItem

from digitpad.files.models import SHIPPED
from digitpad.gui.control.trainer import Trainer
from digitpad.gui.state.state import State
from digitpad.gui.widgets.basic import button, column, named, row
from digitpad.gui.widgets.dialogs import confirm
from digitpad.gui.widgets.panel import Panel
from digitpad.gui.widgets.plot_view import PlotView
from digitpad.library.library import Entry
from digitpad.model import Record
from digitpad.plots.curves import curves
from digitpad.training.command import command

HEADER = ("Tick to plot", "How it was made", "Training", "Validation")
ADVICE = (
    "Click Train, change a setting and train again. Ticked runs are drawn over each other here."
)


class Row(NamedTuple):
    name: str
    story: str
    record: Record | None  # None unless the weights are those that its run ended with
    can_rename: bool


class RunsPanel(Panel):
    def __init__(self, state: State, trainer: Trainer) -> None:
        super().__init__(state, "Runs", state.entries_changed, trainer.changed, pause=100)
        self.trainer = trainer
        self.table = table = named(QTableWidget(0, len(HEADER)), "runs", "Models and their results")
        table.setHorizontalHeaderLabels(HEADER)
        table.setShowGrid(False)
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.verticalHeader().hide()
        header = table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.itemChanged.connect(self._edited)
        table.itemSelectionChanged.connect(self._enable)
        table.itemActivated.connect(self._use)
        self.use = button("use_run", "Use", "Read with the selected model", self._use)
        self.further = button(
            "train_further",
            "Train further",
            "Go on from its weights, with the present settings",
            self._further,
        )
        self.rename = button("rename_run", "Rename", "Give it another name (F2)", self._rename)
        self.rename.setShortcut("F2")  # whichever of the row's cells was clicked
        self.copy = button(
            "copy_command", "Copy as command", "Copy the line that repeats this run", self._copy
        )
        self.delete = button("delete_run", "Delete…", "Delete the selected model", self._delete)
        self.view = PlotView(state, "run_curves", "The ticked runs' curves")
        actions = row(self.use, self.further, self.rename, self.copy, None, self.delete)
        self.setLayout(column(table, actions, (self.view, 1), margin=8, gap=4))
        state.look_changed.connect(self.refresh_soon)
        self._rows: dict[str, Row] = {}
        self._in_use = state.key
        self._ticks: dict[str, bool] = {}  # the user's; other runs are ticked while they are recent

    @property
    def _key(self) -> str:
        keys, chosen = list(self._rows), self.table.currentRow()
        return keys[chosen] if 0 <= chosen < len(keys) else self.state.key

    def _is_ticked(self, key: str) -> bool:
        with_curves = [key for key, run in self._rows.items() if run.record]
        recent = [key for key in with_curves if key not in SHIPPED][:3] or [self.state.key]
        return key in with_curves and self._ticks.get(key, key in recent)

    def refresh(self) -> None:
        state, table, rows = self.state, self.table, self._read_rows()
        is_as_before = list(rows) == list(self._rows) and state.key == self._in_use
        chosen, self._in_use = self._key if is_as_before else state.key, state.key
        self._rows, height = rows, round(22 * state.zoom)
        if table.state() != QTableWidget.State.EditingState:  # or it would undo the typing
            with QSignalBlocker(table):
                table.setRowCount(len(rows))
                table.clearSpans()
                for i, key in enumerate(rows):
                    self._fill_row(i, key)
                table.selectRow(list(rows).index(chosen))
        table.verticalHeader().setDefaultSectionSize(height)
        table.setColumnWidth(0, round(205 * state.zoom))
        in_sight = min(len(rows), max(3, int(0.3 * self.height() / height)))
        table.setFixedHeight(
            table.horizontalHeader().sizeHint().height() + in_sight * table.rowHeight(0)
        )
        self._enable()
        ticked = [rows[key] for key in reversed(rows) if self._is_ticked(key)]
        self.view.draw(curves, [(run.name, run.record) for run in ticked], ADVICE)

    def _read_rows(self) -> dict[str, Row]:
        """Newest first."""
        library = self.state.library
        rows = {
            key: Row(run.name, _story(run.record, "no model"), run.record, True)
            for key, run in library.diverged.items()
        }
        for key, entry in library.entries.items():
            is_own = not (key in SHIPPED or entry.lessons or library.is_training(key))
            rows[key] = Row(entry.model.name, *_origin(entry), is_own)
        return {
            key: rows[key] for key in (*sorted(rows.keys() - set(SHIPPED), reverse=True), *SHIPPED)
        }

    def _fill_row(self, i: int, key: str) -> None:
        run, table = self._rows[key], self.table
        last = run.record.curve[-1] if run.record else None
        shares = (last.train_accuracy, last.held_out_accuracy) if last else (None, None)
        texts = [run.name, run.story, *("–" if s is None else f"{s:.2%}" for s in shares)]
        items = [QTableWidgetItem(text) for text in texts]
        font = table.font()
        font.setBold(key == self.state.key)
        items[0].setFont(font)
        items[1].setToolTip(f"<p>{html.escape(run.story)}")
        if run.record:
            tick = Qt.CheckState.Checked if self._is_ticked(key) else Qt.CheckState.Unchecked
            items[0].setCheckState(tick)
        for j, item in enumerate(items):
            if j or not run.can_rename:
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
            table.setItem(i, j, item)
        if not run.record:
            table.setSpan(i, 1, 1, 3)

    def _edited(self, item: QTableWidgetItem) -> None:
        key, name = list(self._rows)[item.row()], item.text().strip()
        if name and name != self._rows[key].name:
            self.state.library.rename(key, name)
            self.state.say(f"Renamed it “{name}”.", can_undo=True)
        self._ticks[key] = item.checkState() == Qt.CheckState.Checked
        self.refresh_soon()

    def _enable(self) -> None:
        library, key = self.state.library, self._key
        is_own = not library.is_training(key) and key not in SHIPPED
        self.use.setEnabled(key in library.entries)
        self.further.setEnabled(key in library.entries and not self.trainer.job)
        self.rename.setEnabled(self._rows[key].can_rename)
        self.copy.setEnabled(is_own and bool(self._rows[key].record))
        self.delete.setEnabled(is_own)

    def _use(self) -> None:
        if self._key in self.state.library.entries:
            self.state.use(self._key)

    def _further(self) -> None:
        self._use()
        self.trainer.further_wanted.emit()

    def _rename(self) -> None:
        self.table.edit(self.table.model().index(self.table.currentRow(), 0))

    def _copy(self) -> None:
        if record := self._rows[self._key].record:
            QApplication.clipboard().setText(command(record))
            self.state.say(f"Copied: {command(record)}")

    def _delete(self) -> None:
        key = self._key
        if confirm(self, f"Delete {self._rows[key].name}?"):
            self.state.library.delete_model(key)
            self.state.say("Deleted the model.", can_undo=True)


def _origin(entry: Entry) -> tuple[str, Record | None]:
    model = entry.model
    if entry.teaching:
        return f"{model.description}: {entry.teaching.base.name}, taught your drawings", None
    if model.lessons or not model.record:
        return f"{model.description}: opened from a file", None
    return _story(model.record, model.description), model.record


def _story(record: Record, network: str) -> str:
    """What tells runs apart most often comes first, as the end may be cut off."""
    s, last = record.settings, record.curve[-1]
    facts = [s.optimizer, *([f"rate {s.rate:g}"] if s.rate else []), f"λ {s.lam:g}"]
    facts += [f"{s.examples:,} digits"] if s.examples else []
    facts += [f"start ×{s.init_scale:g}"] if s.init_scale != 1 else []
    facts += [network, "own set" if "--data" in record.options else f"{s.recipe} recipe"]
    facts += ["with my drawings"] if "--lessons" in record.options else []
    facts += [f"batch {s.batch}"] if s.batch else []
    facts += [f"tidiness {s.tidy:g}"] if s.tidy else []
    return ", ".join([*facts, f"seed {s.seed}", f"{last.step:,} steps in {last.seconds:.1f} s"])
