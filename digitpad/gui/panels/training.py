"""The Train button, what goes with a run while it applies, and the drawer of settings."""

import time

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QProgressBar, QSlider

from digitpad.errors import BadInput
from digitpad.gui.control.trainer import Trainer
from digitpad.gui.state.state import State
from digitpad.gui.widgets.basic import button, column, holder, label, named, row
from digitpad.gui.widgets.elided import ElidedLabel
from digitpad.gui.widgets.panel import Panel
from digitpad.gui.widgets.settings_form import SettingsForm
from digitpad.library.library import Entry


class TrainingPanel(Panel):
    def __init__(self, state: State, trainer: Trainer) -> None:
        super().__init__(
            state, "Training", trainer.changed, state.model_changed, state.entries_changed
        )
        self.trainer = trainer
        self.train = button(
            "train", "Train", "Train a new network from random weights (Ctrl+T)", self.start
        )
        self.train.setProperty("main", True)
        self.stop = button("stop", "Stop", "Stop, keeping what has been learnt (Esc)", trainer.stop)
        self.pause = button(
            "pause", "Pause", "Pause or resume (Ctrl+P)", lambda: trainer.pause(not trainer.paused)
        )
        self.pause.setCheckable(True)
        self.step = button("step", "Step", "Take one step of learning (Ctrl+.)", self.take_step)
        self.slow = named(
            QCheckBox("Slow"),
            "slow",
            "Slow speed",
            "Stretch a run to half a minute, to talk through",
        )
        self.slow.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slow.toggled.connect(trainer.set_slow)
        self.progress = named(QProgressBar(maximum=1000, textVisible=False), "progress", "Progress")
        self.slider = named(
            QSlider(Qt.Orientation.Horizontal), "replay", "Replay", "Replay the last run"
        )
        self.slider.valueChanged.connect(trainer.show_moment)
        self.status = label(role="small", name="time_left")
        self.summary = ElidedLabel("summary", "quiet")
        self.drawer = button(
            "settings", "Settings", "Change what is trained, and how", self.refresh
        )
        self.drawer.setCheckable(True)
        self.form = SettingsForm(state)

        self.meter = holder(row((self.progress, 1), (self.slider, 1), self.status, gap=8))
        controls = self.train, self.stop, self.pause, self.step, self.slow
        top = row(*controls, (column(self.summary, self.meter, gap=0), 1), self.drawer, gap=8)
        self.setLayout(column(top, self.form, margin=8))

        self.form.entered.connect(self.start)
        self.form.changed.connect(self._summarise)
        trainer.further_wanted.connect(lambda: self.start(state.whole_entry))
        state.training_set_wanted.connect(self._train_on)
        state.look_changed.connect(self.refresh_soon)
        self._is_further = False  # of the run in progress
        self._summarise()
        self._pace: list[tuple[float, float]] = []  # recent (time, fraction done)
        self._clock = QTimer(self, interval=100)
        self._clock.timeout.connect(self._show_progress)

    def open_drawer(self, is_open: bool) -> None:
        self.drawer.setChecked(is_open)
        self.refresh()

    def start(self, further: Entry | None = None, paused: bool = False) -> None:
        """Train from random weights or, given a model, train it further."""
        if self.trainer.job:
            return
        if further:
            self.form.fit_to(further.model)
        try:
            settings = self.form.settings(further.model if further else None)
        except BadInput as error:
            self.open_drawer(True)
            self.state.complain(error)
            return
        self.trainer.start(settings, self.form.sets, self.form.with_drawings, further, paused)
        self._is_further = bool(further)
        self._summarise()

    def take_step(self) -> None:
        """With no run going, this starts one, paused."""
        if self.trainer.job:
            self.trainer.step()
        else:
            self.start(paused=True)

    def _train_on(self, source: str) -> None:
        self.form.use_set(source)
        self.start()
        self.state.view_wanted.emit("overview")

    def _summarise(self) -> None:
        self.summary.setText(self.form.summary(self._is_further))

    def refresh(self) -> None:
        state, trainer, is_running = self.state, self.trainer, bool(self.trainer.job)
        can_replay = not is_running and trainer.replay_key in state.library.entries
        if self._is_further and not is_running:
            self._is_further = False
            self._summarise()
        self.train.setEnabled(not is_running)
        self.pause.setChecked(trainer.paused)
        self.form.setVisible(self.drawer.isChecked())
        for widget, applies in (
            (self.stop, is_running),
            (self.pause, is_running),
            (self.step, trainer.paused),
            (self.slow, is_running and not trainer.paused),
            (self.progress, is_running),
            (self.slider, can_replay),
            (self.meter, is_running or can_replay),
        ):
            widget.setVisible(applies)
        # Room for two lines always, so that the views below do not jump when a run starts.
        self.train.setMinimumHeight(round(34 * state.zoom))
        if can_replay:
            place = trainer.replay.index(state.moment) if state.moment in trainer.replay else -1
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(len(trainer.replay) - 1)
                self.slider.setValue(place % len(trainer.replay))
            step = trainer.replay[place].point.step
            is_in_use = state.key == trainer.replay_key
            self.status.setText(f"Replay: step {step:,}" if is_in_use else "Replay the last run")
        if is_running and not self._clock.isActive():
            self._pace.clear()
            self._clock.start()
        elif not is_running:
            self._clock.stop()
        if is_running and (trainer.paused or not self._pace):
            self._show_progress()

    def _show_progress(self) -> None:
        trainer, now = self.trainer, time.monotonic()
        if not trainer.job:
            return
        done = trainer.job.fraction
        self.progress.setValue(int(1000 * done))
        # The pace of the last few seconds foretells the rest, also after a pause. A slow run's
        # time goes on its snapshots, which are evenly spaced in the square root of the steps.
        self._pace = [(t, f) for t, f in self._pace if now - t < 3 and not trainer.paused]
        self._pace.append((now, done))
        power = 0.5 if trainer.slow else 1
        seconds, gained = now - self._pace[0][0], done**power - self._pace[0][1] ** power
        if trainer.paused:
            step = trainer.replay[-1].point.step if trainer.replay else 0
            self.status.setText(f"Paused at step {step:,}")
        elif gained > 0 and seconds > 0.2:
            left = (1 - done**power) * seconds / gained
            amount = f"{left:.0f} s" if left < 100 else f"{left / 60:.0f} min"
            self.status.setText(f"{done:.0%}, about {amount} left")
        else:
            self.status.setText(f"{done:.0%}")
