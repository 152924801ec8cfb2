import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image

import digitpad
from digitpad import bundled, network
from digitpad.cli import workers
from digitpad.digits import Drawing
from digitpad.files.strokes import write_drawings
from digitpad.training.command import command as command_of
from tools.hands import painted, styled


def test_read(command, tmp_path):
    Image.fromarray(painted(styled("6 plain"), 8)[..., 0]).save(tmp_path / "six.png")
    four_and_star = [*styled("4 open", 0), *styled("? star", 200)]
    write_drawings(tmp_path / "d.jsonl", [Drawing(four_and_star), Drawing([])])
    files = tmp_path / "six.png", tmp_path / "missing.png", tmp_path / "d.jsonl"
    status, out, err = command("read", *files)
    assert (status, out) == (1, "6\n4?\n\n")
    assert "missing.png" in err
    (tmp_path / "broken.png").write_text("no picture")
    assert command("read", tmp_path)[:2] == (1, "6\n")
    first, second, third = map(json.loads, command("read", "--json", *files)[1].splitlines())
    assert first["source"] == str(files[0])
    assert [digit["accepted"] for digit in second["digits"]] == [True, False]
    assert second["digits"][0]["digit"] == 4 and second["digits"][0]["score"] > 0.9
    assert (third["text"], third["digits"]) == ("", [])


def test_many_pictures_come_in_order_and_a_broken_one_holds_up_none(python, tmp_path):
    count = workers.MANY + 10
    pictures = [Image.fromarray(painted(styled(s), 5, 40)[..., 0]) for s in ("7 plain", "0 oval")]
    for i in range(count):
        pictures[i % 3 > 0].save(tmp_path / f"{i:03}.png")
    (tmp_path / "100a.png").write_text("no picture")
    code = "import os, digitpad.__main__ as m; os.cpu_count = lambda: 2; m.main()"
    done = python(code, "read", tmp_path, "--json")
    found = [(Path(r["source"]).stem, r["text"]) for r in map(json.loads, done.stdout.splitlines())]
    assert found == [(f"{i:03}", "700"[i % 3]) for i in range(count)]
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "100a.png" in done.stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_the_command(tmp_path, ending):
    Image.fromarray(painted(styled("7 plain"), 5)[..., 0]).save(tmp_path / "7.png")
    code = "import os, digitpad.__main__ as m; os.cpu_count = lambda: 2; m.main()"
    words = [sys.executable, "-c", code, "read", *["7.png"] * 20_000]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, cwd=tmp_path, **pipes) as process:
        assert process.stdout.readline() == b"7\n"
        children = psutil.Process(process.pid).children(recursive=True)
        assert len(children) > 1
        for each in (process, *(children if ending == signal.SIGINT else ())):  # as Ctrl-C does
            each.send_signal(ending)
        _, errors = process.communicate(timeout=30)  # the pipes close when the last worker ends
    assert errors == (b"Stopped.\n" if ending == signal.SIGINT else b"")


def test_evaluate(command, shared):
    words = "evaluate", "course", "--model", shared / "course/ex3weights.mat", "--lambda", 1
    assert "97.52%" in command(*words)[1] and "0.383770" in command(*words)[1]
    found = json.loads(command(*words, "--json")[1])
    assert found["count"] == np.sum(found["confusion"]) == 5000
    assert np.trace(found["confusion"]) / 5000 == found["accuracy"]


def test_check(command):
    status, out, _ = command("check", "--json")
    assert status == 0 and 0 < json.loads(out)["relative_difference"] < 1e-9


def test_train_reports_what_evaluate_finds_and_replaces_only_by_force(command, tmp_path):
    words = (
        "train",
        "--recipe",
        "course",
        "--hidden",
        "12,11",
        "--iterations",
        20,
        "--json",
        "--out",
        tmp_path / "m.mat",
    )
    status, out, err = command(*words)
    found = json.loads(out)
    assert (status, found["iterations"]) == (0, 20) and "Training" in err
    exact = digitpad.evaluate("course", tmp_path / "m.mat", 2)
    assert (found["cost"], found["train_accuracy"]) == pytest.approx((exact.cost, exact.accuracy))
    assert (
        found["held_out_accuracy"]
        == digitpad.evaluate("mnist-validation", tmp_path / "m.mat").accuracy
    )
    saved = (tmp_path / "m.mat").read_bytes()
    assert "--force" in command(*words, "--seed", 1)[2]
    assert (tmp_path / "m.mat").read_bytes() == saved
    assert command(*words, "--seed", 1, "--force")[0] == 0


def test_a_models_command_repeats_it(command, tmp_path, few, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savez("my digits.npz", X=few.examples, y=few.labels)
    command(
        "train",
        "--data",
        "my digits.npz",
        "--data",
        "styles",
        "--iterations",
        50,
        "--stop-after",
        30,
        "--out",
        "a.npz",
    )
    first = digitpad.load_model("a.npz")
    assert "held out of my digits.npz" in first.record.held_out
    assert str(tmp_path) not in repr(first.record)
    assert command(*shlex.split(command_of(first.record))[1:])[0] == 0
    assert np.array_equal(digitpad.load_model("model.npz").thetas[0], first.thetas[0])


@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "gd", "rate": 0.1 + 0.2, "lam": 0, "hidden": 0},
        {"optimizer": "gd", "batch": 1, "activation": "tanh", "init_scale": 0},
        {"optimizer": "adam", "batch": 7, "activation": "relu", "output": "softmax", "seed": 4},
        {"optimizer": "lbfgs", "hidden": (6, 5), "init_scale": 1e-5},
        {"recipe": "pad", "optimizer": "cg"},
        {"recipe": "mnist"},
    ],
)
def test_the_command_repeats_every_setting(command, tmp_path, monkeypatch, settings):
    monkeypatch.chdir(tmp_path)
    first = digitpad.train(**{"recipe": "course", "iterations": 8, "examples": 300} | settings)
    assert command(*shlex.split(command_of(first.record))[1:])[0] == 0
    again = digitpad.load_model("model.npz")
    assert again.record.settings == first.record.settings
    assert all(map(np.array_equal, again.thetas, first.thetas))


def test_training_further_keeps_the_kinds_of_unit(command, tmp_path):
    start, out = Path(__file__).parent / "version-2/model.mat", tmp_path / "m.npz"
    words = ("train", "--from", start, "--iterations", 3, "--examples", 100, "--out", out)
    status, _, errors = command(*words, "--activation", "tanh")
    assert (status, "784-6-10 ReLU softmax" in errors) == (1, True)
    result = json.loads(command(*words, "--json")[1])
    model = digitpad.load_model(out)
    assert (model.preparation, *model.units) == ("mnist", "relu", "softmax")
    last = model.record.curve[-1]
    assert (result["held_out_cost"], result["train_cost"]) == (last.held_out_cost, last.train_cost)


@pytest.mark.parametrize("rate", [100, 1e38])
def test_a_diverged_run_prints_its_curve_and_saves_nothing(command, tmp_path, rate):
    words = f"train --recipe course --examples 200 --optimizer gd --activation relu --rate {rate}"
    words = (*words.split(), "--iterations", 30, "--out", tmp_path / "m.npz")
    status, output, errors = command(*words, "--json")
    result = json.loads(output, parse_constant=pytest.fail)
    assert (status, result["diverged"], "diverged" in errors) == (1, True, True)
    status, output, _ = command(*words)
    steps = [int(row.split()[0]) for row in output.splitlines()[1:]]
    assert (status, steps[0]) == (1, 0)
    assert steps == [point["step"] for point in result["curve"]]
    assert not (tmp_path / "m.npz").exists()


def test_check_takes_the_kinds_of_unit(command, monkeypatch):
    words = ("check", "--activation", "tanh", "--output", "softmax")
    assert command(*words)[0] == 0
    monkeypatch.setitem(network.ACTIVATIONS, "tanh", network.Activation(np.tanh, lambda a: 1 - a))
    assert (command(*words)[0], command("check")[0]) == (1, 0)


def test_teach(command, tmp_path):
    write_drawings(tmp_path / "mine.jsonl", [Drawing(styled("? triangle"), 4)])
    assert command("teach", tmp_path / "mine.jsonl", "--out", tmp_path / "m.npz")[0] == 0
    assert command("read", tmp_path / "mine.jsonl", "--model", tmp_path / "m.npz")[1] == "4\n"
    assert command("read", tmp_path / "mine.jsonl")[1] == "?\n"


@pytest.mark.parametrize(
    "words",
    [
        "train --out m.txt",
        "train --out no/m.npz",
        "train --out m.npz --hidden x",
        "train --out m.npz --lambda nan",
        "evaluate nowhere",
        "evaluate course --lambda -1",
        "evaluate course --model .",
        "read .",
        "read *.png",
        "train --out m.npz --transpose",
        "teach . --out m.npz",
    ],
)
def test_bad_input_gets_one_line(command, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    status, out, err = command(*words.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("how", ["transpose", "invert"])
def test_an_option_says_how_a_file_is_stored(command, tmp_path, few, how):
    clean, stored = tmp_path / "clean.npz", tmp_path / "stored.npz"
    np.savez(clean, X=few.examples, y=few.labels)
    np.savez(stored, X=few.examples.mT if how == "transpose" else 255 - few.examples, y=few.labels)

    def evaluate(*words):
        return json.loads(command("evaluate", "--json", "--model", "course", *words)[1])

    right = evaluate(clean)
    assert right["notes"] == [] and len(evaluate(stored)["notes"]) == 1
    for words in ([stored], [stored, f"--{how}"], [clean, f"--no-{how}"]):
        assert evaluate(*words)["confusion"] == right["confusion"]
        assert command("read", *words)[1] == command("read", clean)[1]
    assert evaluate(stored, f"--no-{how}")["accuracy"] < 0.5
    assert evaluate(clean, f"--{how}")["accuracy"] < 0.5


def test_a_picture_does_not_ignore_transpose_in_silence(command, tmp_path):
    Image.fromarray(painted(styled("6 plain"), 8)[..., 0].T).save(tmp_path / "six.png")
    status, out, err = command("read", "--transpose", tmp_path / "six.png")
    assert (status, out) == (1, "") and "--transpose is for a set" in err


@pytest.mark.parametrize(
    "words", ["read mine", "train --recipe course --iterations 2 --out m.npz --lessons mine"]
)
def test_skipped_files_are_told_of(command, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    Path("mine/6").mkdir(parents=True)
    Image.fromarray(painted(styled("6 plain"), 8)[..., 0]).save("mine/6/a.png")
    Path("mine/6/b.heic").write_text("from a phone")
    status, _, err = command(*words.split())
    assert status == 0 and "Skipped 1 of its files" in err and "b.heic" in err


def test_an_empty_folder_does_not_hold_up_the_other_files(command, tmp_path):
    write_drawings(tmp_path / "d.jsonl", [Drawing(styled("4 open"))])
    (tmp_path / "empty").mkdir()
    assert command("read", tmp_path / "empty", tmp_path / "d.jsonl")[:2] == (1, "4\n")


def test_the_test_accuracy_leaves_out_digits_that_were_learnt(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = bundled.load("mnist-test")
    np.savez("some.npz", X=test.examples[:3000], y=test.labels[:3000])
    quick = "train", "--recipe", "course", "--iterations", 5, "--json", "--out"
    rest = test.take(slice(3000, None))
    for out, *words in (("a.npz", "--lessons", "some.npz"), ("b.npz", "--from", "a.npz")):
        found = json.loads(command(*quick, out, *words)[1])
        assert found["test_accuracy"] == digitpad.evaluate(rest, out).accuracy
    assert "learnt 3,000 of them" in command("evaluate", "mnist-test", "--model", "b.npz")[1]
    found = json.loads(command(*quick, "c.npz", "--lessons", "mnist-test")[1])
    assert found["test_accuracy"] is None


def test_wildcards_need_no_shell(command, tmp_path, monkeypatch):
    (tmp_path / "scans [1]").mkdir()
    monkeypatch.chdir(tmp_path)
    for name, style in (("b", "4 open"), ("a", "6 plain")):
        write_drawings(Path(f"scans [1]/{name}.jsonl"), [Drawing(styled(style), int(style[0]))])
    assert command("read", "scans [1]/*.jsonl")[:2] == (0, "6\n4\n")
    assert command("evaluate", "*/a.json?")[0] == 0
    assert "matches 2 files" in command("evaluate", "*/*.jsonl")[2]
    command("train", "--data", "*/*.jsonl", "--iterations", 2, "--out", "m.npz")
    assert digitpad.load_model("m.npz").record.m == 2


def test_output_that_has_no_greek_letters(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "digitpad", "export", "--out", tmp_path / "λΘé.mat"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        encoding="cp1252",
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith("THETA}é.mat.\n")


def test_neither_the_commands_nor_the_api_import_qt(python, tmp_path):
    done = python(
        "import sys, digitpad; from digitpad import cli\n"
        "cli.main(['train', '--iterations', '2', '--out', sys.argv[1]])\n"
        "digitpad.figures.hidden_units(digitpad.load_model(sys.argv[1]))\n"
        "print([name for name in sys.modules if 'PySide' in name])",
        tmp_path / "m.npz",
    )
    assert done.stdout.splitlines()[-1] == "[]"


def test_the_example_in_the_python_docs(python, tmp_path, monkeypatch):
    page = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    accuracy, _, text = python(page.split("```")[1].removeprefix("python")).stdout.split()
    assert float(accuracy) > 0.92 and text == "7"
    assert {path.name for path in tmp_path.iterdir()} == {"mine.mat", "units.png"}
