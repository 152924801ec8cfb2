"""The window: launch, the pad's delay, freezes and memory. Each run is a first launch."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from digitpad import bundled
from tools.speed import duration, show

EMPTY_WINDOW = """
import json, time, numpy
from PySide6.QtWidgets import QApplication, QMainWindow
app = QApplication([])
window = QMainWindow()
window.resize(1366, 720)
window.show()
app.processEvents()
print(json.dumps({"ready": time.time()}))
"""


def python(*words: str) -> Any:
    with tempfile.TemporaryDirectory() as home:
        settings = {"DIGITPAD_HOME": home, "OPENBLAS_NUM_THREADS": "1"}  # as `digitpad` sets it
        began = time.time()
        done = subprocess.run(
            [sys.executable, *words],
            env=os.environ | settings,
            capture_output=True,
            cwd=Path(__file__).parents[2],
            check=True,
        )
    found = json.loads(done.stdout)
    return found | {"ready": found.get("ready", began) - began}


def probe(*words: str) -> Any:
    return python("-m", "tools.speed.probe", *words)


def middle(runs: list[Any], key: str) -> float:
    return median(run[key] for run in runs)


def run(repeats: int) -> None:
    for package in ("digitpad", "tools"):  # as installing does
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    launches, empties = zip(
        *((probe("launching"), python("-c", EMPTY_WINDOW)) for _ in range(repeats)), strict=True
    )
    ours, empty = middle(list(launches), "ready"), middle(list(empties), "ready")
    show(
        "launch to a pad that reads",
        duration(ours),
        f"empty window {duration(empty)}",
        f"{ours / empty:.2f}x as long",
    )

    delays = probe("drawing")
    idle, busy = (
        np.percentile(np.hstack(list(delays[k].values())), 99) for k in ("idle", "training")
    )
    view, worst = max(
        ((v, np.percentile(d, 99)) for v, d in delays["idle"].items()), key=lambda pair: pair[1]
    )
    show(
        "mouse move to painted reading, 99th percentile",
        duration(idle),
        f"slowest view ({view}) {duration(worst)}",
    )
    show(
        "the same while training",
        duration(busy),
        f"idle {duration(idle)}",
        f"{busy / idle:.2f}x as long",
    )

    with tempfile.TemporaryDirectory() as folder:
        table, test = Path(folder, "digits.csv"), bundled.load("mnist-test")
        np.savetxt(table, np.c_[test.labels, test.examples.reshape(-1, 784)], "%d", ",")
        freezes = probe("freezes", str(table))
        del freezes["ready"]
        show(
            "longest freeze",
            duration(max(freezes.values())),
            ", ".join(f"{k} {duration(v)}" for k, v in freezes.items()),
        )
        train = "-m", "digitpad", "train", "--json", "--force", "--out", f"{folder}/model.npz"
        pairs = [(probe("watching"), python(*train)) for _ in range(min(repeats, 3))]
    watched, plain = [pair[0] for pair in pairs], middle([pair[1] for pair in pairs], "seconds")
    seconds = middle(watched, "run")
    show(
        "the default run in the window",
        duration(seconds),
        f"command line {duration(plain)}",
        f"{seconds / plain:.2f}x as long",
    )
    at_once = duration(middle(list(launches), "first point"))
    show(
        "Train to the first curve point, first launch",
        duration(middle(watched, "first point")),
        f"clicked the instant the window opens {at_once}",
    )
    show("Stop to stopped", duration(middle(watched, "stop")))
    show(
        "memory: idle, and training",
        f"{middle(watched, 'idle'):.0f} MB, {middle(watched, 'peak'):.0f} MB",
    )
    sizes = ", ".join(f"{size:.0f}" for size in probe("lasting")["sizes"])
    show("memory after each fifth of 50 runs and 10,000 strokes", f"{sizes} MB")
