"""One measurement in the real app, as JSON: `python -m tools.speed.probe NAME [FILE]`."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from digitpad.gui import launch  # before Qt, as when a user starts it

# isort: split
import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from digitpad.gui.views import VIEWS
from digitpad.gui.widgets.plot_view import PlotView
from digitpad.gui.window import Window
from tools.driver import Driver, pause

now = time.perf_counter

SEVEN = [np.array([[180, 50], [230, 50], [280, 50], [250, 130], [215, 220]])]
TURN = np.linspace(0, 2 * np.pi, 50)
EIGHT = np.c_[0.5 - 0.12 * np.sin(2 * TURN), 0.5 - 0.3 * np.cos(TURN)]  # in shares of the pad
SCREEN = 1920, 1080


class Paints(QObject):
    """Notes when a plot is painted."""

    def __init__(self, view: PlotView) -> None:
        super().__init__()
        self.view = view
        self.times: list[float] = []  # only of those that showed something new
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and self.view.is_stale:
            self.times.append(now())
        return False


def fill_the_screen(app: Driver) -> None:
    app.window.setGeometry(0, 0, *SCREEN)
    pause(0.3)
    app.settle()
    if app.window.screen().size().toTuple() != SCREEN:
        sys.exit("The window is measured on a screen of 1920x1080: see docs/speed.md.")


def launching(app: Driver) -> dict[str, Any]:
    """Train is clicked the moment that the pad has read a stroke."""
    app.draw(SEVEN)
    QApplication.processEvents()
    assert app["reading"].text() == "7"
    return {"ready": time.time(), "first point": first_point(app)}


def first_point(app: Driver) -> float:
    began = now()
    app.click("train")
    app.wait(lambda: app.state.moment)
    app.wait(lambda: not app["curves"].is_stale)
    return now() - began


def watching(app: Driver) -> dict[str, Any]:
    fill_the_screen(app)
    app.draw(SEVEN)
    pause(2)
    app.settle()
    idle = memory()
    clicked = now()
    first, peak, paints = first_point(app), 0.0, Paints(app["units"])
    while app.window.trainer.job:
        pause(0.05)
        peak = max(peak, memory())
    seconds = now() - clicked
    rate = (len(paints.times) - 1) / (paints.times[-1] - paints.times[0])
    app.settle()
    stops = []
    for recipe in ("pad recipe", "course recipe"):
        app.choose("recipe", recipe)
        app.click("train")
        pause(1.5)
        began = now()
        app.click("stop")
        app.wait(lambda: not app.window.trainer.job)
        stops.append(now() - began)
    found = {"first point": first, "run": seconds, "repaints": rate, "stop": max(stops)}
    return found | {"idle": idle, "peak": peak}


def memory() -> float:
    """Megabytes resident, with all the pages that other programs may share."""
    import psutil

    return psutil.Process().memory_info().rss / 1e6


def moving(app: Driver, strokes: int) -> list[float]:
    """For a mouse that reports every 8 ms: from when each move is due until all plots show it.

    A move that the pad does not read at once is not shown until a later one is.
    """
    document, delays = app.state.document, []
    plots = [Paints(view) for view in app.window.findChildren(PlotView) if view.isVisible()]
    eight = EIGHT * app.window.pad.size().toTuple()
    for _ in range(strokes):
        document.clear()
        app.mouse(QEvent.Type.MouseButtonPress, eight[0])
        unshown = []
        for point in eight[1:]:
            due = now() + 0.008
            pause(0.008)
            unshown.append(min(due, now()))
            page = document.page
            app.mouse(QEvent.Type.MouseMove, point)
            sent, following = now(), [plot for plot in plots if plot.view.is_stale]
            QApplication.processEvents()
            while not all(plot.times and plot.times[-1] > sent for plot in following):
                QApplication.processEvents()
            if document.page is not page:
                delays += [now() - began for began in unshown]
                unshown.clear()
        app.mouse(QEvent.Type.MouseButtonRelease, eight[-1])
    return delays


def drawing(app: Driver) -> dict[str, Any]:
    fill_the_screen(app)
    idle, training = {}, {}
    for view in VIEWS:
        app.view(view)
        idle[view] = moving(app, 4)
    app.fill(iterations=200_000)
    app.click("settings")
    app.click("train")
    for view in VIEWS:
        app.window.views.open(view)
        pause(0.3)
        training[view] = moving(app, 4)
    return {"idle": idle, "training": training}


def freezes(app: Driver) -> dict[str, Any]:
    def longest(act: Callable[[], object]) -> float:
        beats = [now()]
        heart = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        heart.timeout.connect(lambda: beats.append(now()))
        heart.start()
        act()
        app.settle()
        heart.stop()
        beats.append(now())
        return max(beats[i + 1] - beats[i] for i in range(len(beats) - 1))

    fill_the_screen(app)
    app.draw(SEVEN)
    app.settle()
    opening = {view: longest(partial(app.window.views.open, view)) for view in VIEWS}
    slowest = max(opening, key=opening.__getitem__)
    app.view("overview")
    found = {
        f"first opening a view ({slowest})": opening[slowest],
        "saving a plot": longest(lambda: app["units"].save(Path(sys.argv[2]).with_suffix(".png"))),
        "teaching": longest(lambda: app.window.teacher.lesson(1)),
        "training": longest(lambda: app.click("train")),
        "loading": longest(lambda: app.window.opener.open(Path(sys.argv[2]))),
        "evaluating": longest(lambda: app.choose("gallery_set", "All of MNIST")),
    }
    app.choose("recipe", "course recipe")
    app.view("overview")
    return found | {"training": max(found["training"], longest(lambda: app.click("train")))}


def lasting(app: Driver) -> dict[str, Any]:
    """Memory after each fifth of 50 runs and 10,000 strokes."""
    app.choose("recipe", "course recipe")
    sizes = []
    for run in range(1, 51):
        app.train(iterations=20, seed=run)
        for _ in range(200):
            app.state.document.clear()
            app.draw(SEVEN)
            QApplication.processEvents()
        if run % 10 == 0:
            sizes.append(memory())
    return {"sizes": sizes}


def measure() -> None:
    window = next(w for w in QApplication.topLevelWidgets() if isinstance(w, Window))
    try:
        print(json.dumps(globals()[sys.argv[1]](Driver(window))))
    finally:
        window.close()
        QApplication.quit()


if __name__ == "__main__":
    QApplication([])
    QTimer.singleShot(0, measure)
    launch.main()
