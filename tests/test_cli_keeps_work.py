"""`train` and `teach` keep their work, whatever happens to the terminal or to --out."""

import os
import pty
import re
import signal
import subprocess
import sys
import termios
from contextlib import contextmanager
from pathlib import Path

import pytest

import digitpad
from digitpad import api
from digitpad.digits import Drawing
from digitpad.files.strokes import write_drawings
from digitpad.training import teaching
from tools.hands import styled

TRAIN = "train", "--recipe", "course", "--optimizer", "adam"


@contextmanager
def training(out, steps, before=(), train=TRAIN, **streams):
    words = [*before, sys.executable, "-m", "digitpad", *train, "--iterations", str(steps)]
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | streams
    with subprocess.Popen([*words, "--out", out], stdin=subprocess.DEVNULL, **streams) as process:
        try:
            yield process
            process.communicate(timeout=60)
        finally:
            process.kill()


def steps_in(path):
    return digitpad.load_model(path).record.curve[-1].step


@pytest.fixture
def lesson(tmp_path):
    write_drawings(tmp_path / "mine.jsonl", [Drawing(styled("? triangle"), 4)])
    return tmp_path / "mine.jsonl"


@pytest.mark.parametrize(
    ("name", "status", "train"),
    [("SIGINT", 0, ["train"]), ("SIGTERM", 143, TRAIN), ("SIGHUP", 129, TRAIN)],
)
def test_a_signal_keeps_what_was_learnt(tmp_path, name, status, train):
    with training(tmp_path / "m.npz", 9_000_000, ["env", "--default-signal"], train) as process:
        process.stderr.read(1)
        process.send_signal(getattr(signal, name))
    assert process.returncode == status
    assert digitpad.load_model(tmp_path / "m.npz").record.stopped


def test_under_nohup_a_hangup_does_not_stop_the_run(tmp_path):
    with training(tmp_path / "m.npz", 1000, ["nohup"]) as process:
        process.stderr.read(1)
        process.send_signal(signal.SIGHUP)
    assert (process.returncode, steps_in(tmp_path / "m.npz")) == (0, 1000)


def test_a_run_outlives_a_closed_pipe(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with training(tmp_path / "m.npz", 50, stdout=writer, stderr=writer) as process:
        os.close(writer)
    assert (process.returncode, steps_in(tmp_path / "m.npz")) == (1, 50)


def test_a_run_needs_no_streams_at_all(tmp_path):
    with training(tmp_path / "m.npz", 50, ["sh", "-c", '"$@" >&- 2>&-', "sh"]) as process:
        pass
    assert (process.returncode, steps_in(tmp_path / "m.npz")) == (0, 50)


def test_a_run_outlives_its_terminal(tmp_path):
    window, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    streams = {"stdout": terminal, "stderr": terminal}
    with training(tmp_path / "m.npz", 9_000_000, ["env", "--default-signal"], **streams) as process:
        os.close(terminal)
        os.read(window, 1)
        os.close(window)
        for _ in range(2):  # one from the system, and one from the shell
            process.send_signal(signal.SIGHUP)
    assert digitpad.load_model(tmp_path / "m.npz").record.stopped


def test_output_to_a_full_disk_gets_a_sentence():
    with open("/dev/full", "w") as full:
        words = [sys.executable, "-m", "digitpad", "check"]
        done = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "could not be printed" in done.stderr


def test_a_lesson_is_finished_and_saved_after_a_signal(python, lesson, tmp_path):
    done = python(
        "import signal, sys\n"
        "from digitpad import api, cli\n"
        "teach = api.teach\n"
        "api.teach = lambda *args: signal.raise_signal(signal.SIGTERM) or teach(*args)\n"
        "sys.exit(cli.main(sys.argv[1:]))",
        *("teach", lesson, "--out", tmp_path / "m.npz"),
    )
    assert done.returncode == 143
    assert digitpad.read(lesson, tmp_path / "m.npz")[0].text == "4"


@pytest.mark.parametrize("out", ["/proc/m.npz", "m" * 300 + ".npz"], ids=["folder", "name"])
def test_a_place_that_cannot_be_written_is_refused_before_training(command, out, tmp_path):
    status, _, err = command(*TRAIN, "--iterations", 20, "--out", tmp_path / out)
    assert (status, err.count("\n")) == (1, 1)
    assert "could not be saved" in err and "Training" not in err


def after(monkeypatch, module, name, mishap):
    """Let a mishap follow the work, before it is saved."""
    work = getattr(module, name)

    def unlucky(*args, **options):
        model = work(*args, **options)
        mishap()
        return model

    monkeypatch.setattr(module, name, unlucky)


def rescued(err):
    return Path(re.search(r"kept as (.+) instead", err)[1])


def test_a_run_is_kept_elsewhere_if_its_folder_goes(command, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (folder := tmp_path / "stick").mkdir()
    after(monkeypatch, api, "train", folder.rmdir)
    status, out, err = command(*TRAIN, "--iterations", 20, "--out", folder / "m.mat")
    assert (status, out, rescued(err).parent, steps_in(rescued(err))) == (1, "", tmp_path, 20)


def test_a_lesson_is_kept_even_with_no_home_folder(command, lesson, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "none"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (folder := tmp_path / "stick").mkdir()
    after(monkeypatch, teaching, "teach", folder.rmdir)
    status, _, err = command("teach", lesson, "--out", folder / "m.npz")
    assert (status, rescued(err).parent) == (1, tmp_path)
    assert digitpad.read(lesson, rescued(err))[0].text == "4"


def test_two_runs_with_one_out_are_both_kept(command, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    out = tmp_path / "m.npz"
    after(monkeypatch, api, "train", lambda: out.write_text("the other run"))
    err = command(*TRAIN, "--iterations", 20, "--out", out)[2]
    assert (out.read_text(), steps_in(rescued(err))) == ("the other run", 20)
