"""A run's settings: their types, the default λ, and the command that repeats them."""

import shlex
import sys
from dataclasses import replace

import numpy as np
import pytest

import digitpad
from digitpad import bundled
from digitpad.errors import BadInput
from digitpad.training.command import command
from digitpad.training.recipes import RECIPES


def course_digits(count):
    rows = np.arange(5000).reshape(10, 500)[:, : count // 10].ravel()
    return bundled.load("course").take(rows)


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize(("optimizer", "steps"), [("cg", 60), ("lbfgs", 80), ("adam", 600)])
@pytest.mark.parametrize(("count", "least"), [(10, 1), (100, 0.93), (500, 0.93)])
def test_the_defaults_learn_a_small_set(recipe, optimizer, steps, count, least):
    digits = course_digits(count)
    model = digitpad.train(recipe, data=digits, optimizer=optimizer, iterations=steps)
    assert digitpad.evaluate(digits, model).accuracy >= least


@pytest.mark.parametrize("recipe", RECIPES)
def test_scribbles_do_not_drown_a_small_set(recipe):
    digits = course_digits(10)
    model = digitpad.train(recipe, data=[digits, "scribbles"], optimizer="lbfgs", iterations=40)
    assert digitpad.evaluate(digits, model).accuracy == 1
    assert digitpad.evaluate(bundled.scribbled(600, seed=9), model).refused > 0.5


@pytest.mark.parametrize(("given", "used"), [(None, 0.004), (2, 2), (0, 0)])
def test_the_record_shows_the_lambda_that_was_used(given, used):
    digits, seen = course_digits(10), []
    model = digitpad.train("course", data=digits, lam=given, iterations=9, watch=seen.append)
    assert {m.record.settings.lam for m in (model, *(s.model for s in seen))} == {used}
    cost = digitpad.evaluate(digits, model, used).cost
    assert model.record.curve[-1].cost == pytest.approx(cost)


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_recipes_own_sets_keep_their_lambda(recipe):
    assert digitpad.train(recipe, iterations=1).record.settings.lam == 2


@pytest.mark.parametrize(
    ("hidden", "shape"),
    [
        ("25", "400-25-10"),
        ("12, 7", "400-12-7-10"),
        ("0", "400-10"),
        (np.int8(7), "400-7-10"),
        (np.array([12, 7]), "400-12-7-10"),
        (7.0, "400-7-10"),
    ],
)
def test_hidden_units_are_taken_as_meant(hidden, shape):
    assert digitpad.train("course", hidden=hidden, iterations=1).shape == shape


@pytest.mark.parametrize(
    "settings",
    [
        {"seed": np.int64(3)},
        {"seed": 3.0},
        {"iterations": np.uint8(4)},
        {"iterations": 4.0},
        {"lam": np.float32(0.5)},
        {"rate": np.float32(0.25)},
        {"rate": np.float64(0.25)},
    ],
)
def test_any_type_of_number_gives_a_run_that_can_be_saved_and_repeated(tmp_path, settings):
    model = digitpad.train("course", optimizer="adam", **{"iterations": 2} | settings)
    digitpad.save_model(model, tmp_path / "m.npz")
    back = digitpad.load_model(tmp_path / "m.npz").record
    assert vars(back.settings).items() >= settings.items()
    assert command(model.record) == command(back)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("hidden", [5000, (5, 0), 2.5, [2.5], "many", "", None, True, b"25", np.ones((2, 2))]),
        ("lam", [-1, np.nan, "2", [2], 10**400]),
        ("rate", [0, np.inf, "0.1"]),
        ("iterations", [0, 2.5, "10", np.inf]),
        ("seed", [-1, 1.5, "1", np.nan]),
        ("optimizer", ["sgd", ["cg"]]),
        ("stop_after", [0, 1.5]),
        ("batch", [0, 2.5, "8", 32]),  # cg takes no batches
        ("activation", ["softmax", None]),
        ("output", ["relu"]),
        ("init_scale", [-1, np.nan, "1"]),
        ("tidy", [-1, np.nan, np.inf, "1", True]),
        ("examples", [0, 5001, 0.5]),
        ("epochs", [3]),
    ],
)
def test_a_bad_setting_is_refused_before_training(name, values):
    for value in values:
        seen = []
        with pytest.raises(BadInput):
            digitpad.train("course", watch=seen.append, **{name: value})
        assert not seen


@pytest.mark.parametrize(
    ("path", "written"),
    [
        (r"C:\Users\me\digits.csv", r"C:\Users\me\digits.csv"),
        (r"C:\My digits\it's.csv", r'''"C:\My digits\it's.csv"'''),
        (r"C:\R&D\(1).csv", r'"C:\R&D\(1).csv"'),
        ("D:\\My digits\\", r'"D:\My digits\\"'),
    ],
)
def test_the_command_is_quoted_for_the_platforms_shell(monkeypatch, models, path, written):
    record = replace(models["deep"].record, options=("--data", path))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        for_windows = command(record)
        patch.setattr(sys, "platform", "linux")
        for_others = command(record)
    assert for_windows.endswith(f" --data {written}")
    assert ' --hidden "30,12" ' in for_windows  # a bare comma makes a list in PowerShell
    assert shlex.split(for_others)[-2:] == ["--data", path]
