import gc
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import psutil
import pytest
from hypothesis import HealthCheck, settings

import digitpad
from digitpad import bundled, cli

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=30,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_collection_finish():
    gc.freeze()  # as the app does, so that no collection goes through all that was imported


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own data folder."""
    monkeypatch.setenv("DIGITPAD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the public data in ../shared/data is not here")
    return SHARED


@pytest.fixture(scope="session")
def few():
    """60 of MNIST's digits."""
    return bundled.load("mnist-validation").take(slice(60))


@pytest.fixture(scope="session")
def models():
    """A model of each shape that the views must cope with."""
    shapes = {"none": 0, "wide": 400, "deep": (30, 12)}
    trained = {
        k: digitpad.train("course", hidden=h, optimizer="adam", iterations=10 if h == 400 else 60)
        for k, h in shapes.items()
    }
    quick = {"optimizer": "adam", "iterations": 100, "output": "softmax"}
    trained["relu"] = digitpad.train("mnist", examples=2000, activation="relu", **quick)
    trained["tanh"] = digitpad.train("course", activation="tanh", **quick)
    return trained | {"pad": digitpad.load_model(), "course": digitpad.load_model("course")}


@pytest.fixture
def command(capsys):
    """Run the command line here, and give its exit status, output and errors."""

    def run(*words):
        status = cli.main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def python():
    """Run code in a new interpreter."""

    def run(code, *words):
        return subprocess.run(
            [sys.executable, "-c", code, *map(str, words)],
            capture_output=True,
            text=True,
            timeout=120,
        )

    return run


@pytest.fixture
def launch(qtbot):
    """Open windows. The test fails if one leaves a thread or a process behind."""
    from PySide6.QtCore import QEvent
    from PySide6.QtWidgets import QApplication

    from digitpad.gui.window import Window
    from tools.driver import Driver

    def running():
        threads = {t for t in threading.enumerate() if not type(t).__module__.startswith("tqdm")}
        return threads | set(psutil.Process().children())

    before, windows = running(), []

    def open_window(settle=True):
        window = Window()
        windows.append(window)
        window.resize(1366, 720)
        window.show()
        window.activateWindow()
        app = Driver(window)
        if settle:
            app.wait(window.isActiveWindow)
            app.settle()
        return app

    yield open_window
    for window in windows:
        window.state.library.folder.unsaved.clear()
        window.close_without_asking()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert running() <= before


@pytest.fixture
def app(launch):
    return launch()


@pytest.fixture
def answer(monkeypatch):
    """Stand in for the user at the next file dialog."""
    from PySide6.QtWidgets import QFileDialog

    def choose(path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        return path

    return choose


@pytest.fixture
def octave():
    if not shutil.which("octave-cli"):
        pytest.skip("Octave is not installed")
