"""The app as it is installed, outside the checkout, in a real window."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import pytest

import digitpad

ROOT = Path(__file__).parents[1]


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wait_for(condition):
    for _ in range(600):
        if found := condition():
            return found
        time.sleep(0.1)
    raise TimeoutError


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The `digitpad` command of a wheel built here. Its dependencies are borrowed."""
    folder = tmp_path_factory.mktemp("installed")
    shutil.copytree(
        ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info")
    )
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, folder / "source")
    shutil.rmtree(folder / "source")
    (wheel,) = folder.glob("*.whl")
    assert wheel.stat().st_size < 20_000_000
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    pip = sys.executable, "-m", "pip", "--python", folder / "venv/bin/python"
    run(*pip, "install", "--no-deps", wheel)
    (packages,) = folder.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run(
        folder / "venv/bin/python", "-c", "import digitpad; print(digitpad.__file__)", cwd=folder
    )
    assert where.startswith(str(packages))
    return folder / "venv/bin/digitpad"


def test_the_wheel_holds_every_module_and_bundled_file(installed):
    def files(folder):
        found = (path for path in folder.rglob("*.*") if "__pycache__" not in path.parts)
        return {path.relative_to(folder) for path in found}

    (package,) = installed.parents[1].glob("lib/*/site-packages/digitpad")
    assert files(ROOT / "digitpad") <= files(package)
    for folder in ("data", "resources"):
        assert files(ROOT / folder) == files(package / folder)
    notice = (package / "resources/NOTICE.md").read_text("utf-8")
    for source in ("MNIST", "pendigits", "UNIPEN", "Quick, Draw!", "bhmsds"):
        assert source in notice
    assert (package / "resources/model-card.md").is_file()


def test_a_clone_works_beside_an_installed_copy(installed):
    python = installed.with_name("python")
    found = run(python, "-m", "digitpad", "evaluate", "course", "--json", cwd=ROOT)
    assert json.loads(found)["count"] == 5000
    code = "import digitpad; print(digitpad.__file__, len(digitpad.load_data('scribbles')) > 0)"
    assert run(python, "-c", code, cwd=ROOT) == f"{ROOT / 'digitpad/__init__.py'} True\n"
    for tool in ("build_models", "recognition"):
        assert "usage" in run(python, "-m", f"tools.{tool}", "--help", cwd=ROOT)


@pytest.fixture
def screen():
    """The environment of a program on a new X display."""
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as server:
        yield os.environ | {
            "DISPLAY": f":{int(server.stdout.readline())}",
            "QT_QPA_PLATFORM": "xcb",
        }
        server.terminate()


def test_it_opens_reads_and_trains(installed, screen, home, tmp_path):
    session = home / "session.json"
    with subprocess.Popen([installed], env=screen, cwd=tmp_path, stderr=subprocess.PIPE) as app:
        try:
            window = run(
                "xdotool",
                "search",
                "--sync",
                "--onlyvisible",
                "--name",
                "^digitpad$",
                env=screen,
                timeout=60,
            ).split()[0]

            def do(script):
                run(
                    "xdotool",
                    *script.replace("move", f"mousemove --window {window}").split(),
                    env=screen,
                )

            do(f"windowfocus --sync {window} sleep 0.5")
            do("move 170 200 mousedown 1 sleep 0.1 move 280 200 sleep 0.1 move 220 340 mouseup 1")
            do("sleep 0.2 key ctrl+t")
            # The session names a run as soon as that has a model to show.
            wait_for(lambda: session.exists() and json.loads(session.read_text())["model"] != "pad")
            do("sleep 0.3 key Escape")
            (model,) = wait_for(lambda: list(home.glob("models/*.npz")))
            do("key ctrl+q")
            assert app.wait(30) == 0
        finally:
            app.kill()
        assert b"Traceback" not in app.stderr.read()
    strokes = json.loads(session.read_text())["strokes"]
    assert digitpad.read(strokes)[0].text == "7"
    curve = digitpad.load_model(model).record.curve
    assert curve[-1].cost < curve[0].cost
    assert (
        json.loads(run(installed, "evaluate", "mnist-test", "--json", cwd=tmp_path))["accuracy"]
        > 0.973
    )


@pytest.mark.parametrize(
    ("library", "advice"), [("libxcb-cursor.so.0", "libxcb-cursor0"), ("libEGL.so.1", "libegl1")]
)
def test_a_missing_library_is_named(installed, screen, tmp_path, library, advice):
    (tmp_path / library).write_text("found first, and no library")
    done = subprocess.run(
        [installed],
        env=screen | {"LD_LIBRARY_PATH": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 1
    assert f"apt-get install {advice}" in done.stderr and "Traceback" not in done.stderr
