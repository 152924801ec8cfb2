"""One-click experiments."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from digitpad.gui.state.jobs import Job
from digitpad.gui.state.state import State
from digitpad.gui.widgets.basic import button, choice, column, label, named, row
from digitpad.gui.widgets.panel import Panel
from digitpad.gui.widgets.plot_view import PlotView
from digitpad.model import Model
from digitpad.plots.experiments import experiment
from digitpad.training.experiments import EXPERIMENTS, Trial, run_experiment

HINT = "Click a network's units, or use the arrows and Enter, to put it on the pad and keep it."


class ExperimentsPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Experiments")
        self.which = choice(
            "experiment_choice", "The experiment", ((name, name) for name in EXPERIMENTS)
        )
        self.which.currentIndexChanged.connect(self.refresh)
        self.run = button("run_experiment", "Run", "Run this experiment", self._start)
        self.run.setProperty("main", True)
        self.stop = button("stop_experiment", "Stop", "Stop the experiment", self._stop)
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        named(self.progress, "experiment_progress", "The experiment's progress")
        self.view = PlotView(state, "experiment", "The experiment's results")
        self.view.clicked.connect(self._keep)
        self.hint = label(role="small", name="experiment_hint", wrap=True)
        top = row(self.which, self.run, self.stop, (self.progress, 4), None, margin=4, gap=8)
        self.setLayout(column(top, (self.view, 1), row(self.hint, margin=4), margin=4, gap=0))
        self.results: dict[str, list[Trial]] = {}
        self.job: Job | None = None
        self._clock = QTimer(self, interval=100)
        self._clock.timeout.connect(self._show_progress)

    def refresh(self) -> None:
        name = self.which.currentData()
        trials = list(self.results.get(name, []))
        self.hint.setText(HINT if any(trial.model for trial in trials) else "")
        self.run.setEnabled(not self.job)
        for widget in (self.stop, self.progress):
            widget.setVisible(bool(self.job))
        self._show_progress()
        self.view.draw(experiment, name, trials)

    def _show_progress(self) -> None:
        self.progress.setValue(int(1000 * self.job.fraction) if self.job else 0)

    def _start(self) -> None:
        name, jobs = self.which.currentData(), self.state.jobs
        self.results[name] = []
        work = partial(run_experiment, EXPERIMENTS[name], partial(jobs.later, self._add, name))
        self.job = jobs.start(work, self._end, self._end)
        self._clock.start()
        self.refresh()

    def _add(self, name: str, trial: Trial) -> None:
        self.results[name].append(trial)
        self.refresh()

    def _keep(self, trial_label: str) -> None:
        name, trials = self.view.data
        trial = next(trial for trial in trials if trial.label == trial_label)
        model = replace(trial.model, name=EXPERIMENTS[name].name(trial_label))
        # The views will want its whole curve, which takes too long to measure between two frames.
        self.state.jobs.start(
            lambda: trial.record.curve[:], lambda _: self._use(model), slot="keep"
        )

    def _use(self, model: Model) -> None:
        """Put a network on the pad, and on the list of models unless it is there."""
        library = self.state.library
        for key, entry in library.entries.items():
            if entry.model.name == model.name and entry.model.reads_like(model):
                self.state.use(key)
                break
        else:
            library.add_model(model)
        self.state.say(f"“{model.name}” is on the pad, and kept among your models.")

    def _stop(self) -> None:
        if self.job:
            self.job.cancelled = True

    def _end(self, outcome: object) -> None:
        self.job = None
        self._clock.stop()
        self.refresh()
        if isinstance(outcome, Exception):
            self.state.complain(outcome)
