"""Training from the window: start, pause, step, stop and replay."""

import threading
import time
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from digitpad import progress
from digitpad.digits import DigitSet
from digitpad.errors import Cancelled
from digitpad.files.store import new_key
from digitpad.files.strokes import write_drawings
from digitpad.gui import shelf
from digitpad.gui.jobs import Job
from digitpad.gui.shelf import Entry
from digitpad.gui.state import State
from digitpad.model import Model, Settings
from digitpad.training import recipes
from digitpad.training.run import Run, Snapshot

SLOW_PAUSE = 0.5  # seconds a snapshot
REPLAY_BYTES = 24_000_000


class Trainer(QObject):
    changed = Signal()
    further_wanted = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.state = state
        self.job: Job | None = None
        self.paused = self.slow = False
        self.replay: list[Snapshot] = []  # of the latest run only, which bounds the memory
        self.replay_key = ""
        self._run: Run | None = None
        self._steps_allowed = 0
        self._wake = threading.Event()

    def start(
        self,
        settings: Settings,
        data: Sequence[DigitSet] = (),
        with_drawings: bool = False,
        first: Model | None = None,
    ) -> None:
        if self.job:
            return
        state, store = self.state, self.state.store
        key, name, previous = new_key(), shelf.next_run_name(state.entries), state.key
        drawings = list(state.drawings.values()) if with_drawings else []

        def work() -> tuple[Entry, Exception | None]:
            with progress.part():
                lessons = DigitSet.from_drawings("my drawings", drawings) if drawings else None
                material = recipes.gather(settings, data, lessons)
            held_out = material.held_out if data and not material.held_out.source else None

            def watch(snapshot: Snapshot) -> None:
                snapshot = replace(snapshot, model=replace(snapshot.model, name=name))
                state.jobs.later(self._show, key, Entry(snapshot.model, held_out), snapshot)
                self._wait(run)

            self._run = run = Run(settings, material, watch, first)
            model = run.train()
            assert model.record
            # The command that repeats the run needs its inputs as they were at this moment.
            inputs = store.folder / "inputs"
            options = recipes.options(
                data,
                inputs / f"{key}.jsonl" if drawings else "",
                inputs / f"{key}.npz" if first else "",
            )
            model = replace(model, name=name, record=replace(model.record, options=options))
            entry = Entry(model, held_out)
            try:  # saved here, not afterwards, so that a window that is closing keeps it too
                shelf.keep(store, key, entry)
                if drawings:
                    write_drawings(store.path("inputs", f"{key}.jsonl"), drawings)
                if first:
                    store.keep_model(key, first, "inputs")
            except Exception as error:
                return entry, error
            return entry, None

        def done(outcome: tuple[Entry, Exception | None]) -> None:
            entry, error = outcome
            state.entries[key] = entry
            self._end()
            if state.key == key:
                state.use(key)
            state.say(_summary(entry.model))
            if error:
                state.complain(error)

        def failed(error: Exception) -> None:
            state.remove(key, instead=previous)
            self.replay = []
            self._end()
            if isinstance(error, Cancelled):
                state.say("Stopped before anything was learnt.")
            else:
                state.complain(error)

        self.paused, self._steps_allowed = False, 0
        self.replay, self.replay_key, state.learning = [], key, key
        if state.moment:
            state.use(state.key)
        self.job = state.jobs.start(work, done, failed)
        self.changed.emit()

    def stop(self) -> None:
        if self.job:
            self.job.cancelled = True
            self._wake.set()

    def pause(self, paused: bool) -> None:
        self.paused, self._steps_allowed = paused and bool(self.job), 0
        if self._run:
            self._run.every_step = self.paused
        self._wake.set()
        self.changed.emit()

    def step(self) -> None:
        if not self.paused:
            self.pause(True)
        else:
            self._steps_allowed += 1
            self._wake.set()

    def show_moment(self, index: int) -> None:
        """Replay: use the latest run's model as it was at one of its snapshots."""
        if not self.job and self.replay_key in self.state.entries and self.replay:
            is_last = index >= len(self.replay) - 1
            self.state.use(self.replay_key, None if is_last else self.replay[index])

    def _wait(self, run: Run) -> None:
        """On the run's thread, after each snapshot."""
        until = time.monotonic() + SLOW_PAUSE
        while (self.paused and not self._steps_allowed) or (self.slow and time.monotonic() < until):
            if self.job and self.job.cancelled:
                raise Cancelled
            self._wake.wait(0.05)
            self._wake.clear()
        self._steps_allowed = max(self._steps_allowed - 1, 0)
        run.every_step = self.paused

    def _show(self, key: str, entry: Entry, snapshot: Snapshot) -> None:
        state, is_first = self.state, key not in self.state.entries
        state.entries[key] = entry
        self.replay.append(snapshot)
        size = sum(theta.nbytes for theta in snapshot.model.thetas)
        if len(self.replay) > max(4, min(200, REPLAY_BYTES // size)):
            del self.replay[1:-1:2]
        if is_first:
            state.entries_changed.emit()
        if is_first or state.key == key:
            state.use(key, snapshot)
        self.changed.emit()

    def _end(self) -> None:
        self.job, self._run, self.paused, self.state.learning = None, None, False, ""
        self.state.entries_changed.emit()
        self.changed.emit()


def _summary(model: Model) -> str:
    assert model.record
    last = model.record.curve[-1]
    ending = "finished"
    if model.record.stopped:
        ending = "stopped, keeping what it had learnt,"
    elif last.step < model.record.settings.iterations:
        ending = "could lower its cost no further"
    return f"{model.name} {ending} after {last.step:,} steps. Drag the slider to replay it."
