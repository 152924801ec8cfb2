"""Starting the app, or saying plainly why it cannot start."""

import gc
import os
import signal
import sys
import traceback
from typing import Any

# Once PySide is loaded, it reads the source of each module that is imported. So these come first.
import digitpad.library.document
import digitpad.library.library
import digitpad.plots.curves
import digitpad.plots.units
import digitpad.training.run  # noqa: F401
from digitpad.gui.system_libraries import missing_packages


def main() -> int:
    # Left to itself, Python may collect garbage in a job's thread, where Qt objects must not die.
    # Stopping it this early also spares the launch its passes over all that is imported.
    gc.disable()
    try:
        from PySide6.QtCore import QTimer, QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        print(_advice(str(error)), file=sys.stderr)
        return 1

    def instead_of_aborting(kind: QtMsgType, _: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(_advice(message.split(".")[0]), file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(instead_of_aborting)
    # Fusion is the one style that follows a palette.
    app = QApplication.instance() or QApplication(["digitpad", "-style", "fusion"])
    qInstallMessageHandler(None)

    from digitpad.gui.window import Window

    window = Window()
    window.show()

    def tell(kind: type[BaseException], error: BaseException, trace: Any) -> None:
        traceback.print_exception(error)
        window.state.complain(error)

    sys.excepthook = tell

    def leave() -> None:
        window.close_without_asking()
        app.exit()  # also from under an open dialog

    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if ending := getattr(signal, name, None):  # each platform has only some
            signal.signal(ending, lambda *_: QTimer.singleShot(0, leave))
    # A job that computes in Python hands the lock back to the pad this often, in seconds.
    sys.setswitchinterval(0.0005)
    gc.freeze()
    collector = QTimer(window, interval=300)
    collector.timeout.connect(_collect)
    collector.start()
    return app.exec()


def _collect() -> None:
    """Mostly the young objects only, as Python does: looking at all takes more than a frame."""
    gc.collect(2 if gc.get_count()[2] > 200 else 1)


def _advice(cause: str) -> str:
    if sys.platform == "linux":
        if packages := missing_packages():
            return (
                "digitpad's window needs system libraries that are missing. On Debian or Ubuntu:\n"
                f"    sudo apt-get install {' '.join(packages)}"
            )
        if not os.environ.get("DISPLAY") and not os.environ.get("WAYLAND_DISPLAY"):
            return "There is no display to open a window on. `digitpad --help` lists the commands."
    return f"digitpad's window could not open: {cause}."
