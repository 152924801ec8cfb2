"""Training in the window, and what the window keeps."""

import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import digitpad
from digitpad.files.models import SHIPPED
from tools.driver import pause
from tools.hands import styled

CONTROL = Qt.KeyboardModifier.ControlModifier


def step(app):
    return app.state.moment.point.step if app.state.moment else -1


def test_train_and_stop(app):
    app.draw(styled("7 plain"))
    app.fill(iterations=30_000)
    app.click("train")
    app.wait(lambda: step(app) > 600 and "left" in app["time_left"].text())
    assert not app["train"].isEnabled() and app["progress"].value() > 0
    assert app["model"].currentText() == "Run 1" and "learning" in app["model_about"].text()
    assert app["test_accuracy"].text() == "–"
    app.click("clear")
    app.draw(styled("3 plain"))
    app.click("stop")
    app.settle()
    model = app.state.model
    assert model.record.stopped and app["reading"].text() == "3"
    assert app["curves"].data == ("Run 1", model.record)
    for name in ("validation", "test"):
        exact = digitpad.evaluate(f"mnist-{name}", model).accuracy
        assert float(app[f"{name}_accuracy"].text()[:-1]) == pytest.approx(100 * exact, abs=0.03)
    app.choose("model", "Shipped")
    app.settle()
    assert app.state.key == "pad" and app["model"].count() == len(SHIPPED) + 1


def test_step_resume_and_replay(app):
    app.draw(styled("7 plain"))
    app.choose("recipe", "course recipe")
    assert app["optimizer"].currentData() == "cg"
    app.fill(iterations=30)
    assert not app["step"].isVisible()
    app.press(".", CONTROL)  # which starts a run, paused
    app.wait(lambda: step(app) == 0)
    for wanted in range(1, 4):
        app.click("step")
        app.wait(lambda wanted=wanted: step(app) == wanted)
    pause(0.3)
    assert (step(app), app["time_left"].text()) == (3, "Paused at step 3")
    app.click("pause")
    app.settle()
    final = app.state.model
    assert np.array_equal(final.thetas[0], digitpad.train("course", iterations=30).thetas[0])
    QTest.keyClick(app["replay"], Qt.Key.Key_Home)
    app.settle()
    assert float(app["validation_accuracy"].text()[:-1]) < 20
    assert np.abs(app["units"].data[0].thetas[0]).max() < 0.12
    QTest.keyClick(app["replay"], Qt.Key.Key_End)
    assert app.state.model is final


def test_copy_as_command_repeats_a_run_with_drawings_and_a_further_run(
    app, command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    app.draw(styled("? triangle"))
    app.press("4")
    app.view("runs")
    app.train(iterations=10, hidden=9)
    for _ in range(2):
        assert app.state.model.record.m == digitpad.train(iterations=1).record.m + 1
        app.click("copy_command")
        assert command(*shlex.split(QApplication.clipboard().text())[1:], "--force")[0] == 0
        assert np.array_equal(digitpad.load_model("model.npz").thetas[0], app.state.model.thetas[0])
        app.click("train_further")
        app.settle()
    assert [name for name, _ in app["run_curves"].data[0]] == ["Run 1", "Run 2", "Run 3"]
    app.choose("recipe", "course recipe")
    app.train(iterations=2)
    assert app.state.model.record.m == 5000


def test_gradient_descent_crawls_converges_and_diverges(launch, command):
    app = launch()
    app.choose("recipe", "course recipe")
    assert not app["rate"].isVisible() and not app["batch"].isVisible()
    app.choose("optimizer", "Gradient descent")
    assert app["batch"].placeholderText() == "all"
    for rate in (0.01, 2, 100):
        app.train(rate=rate, iterations=150, examples=500)
    assert app["curves"].data[0] == "Run 3, diverged"
    assert app["model"].currentText() == "Run 2" and app["model"].count() == len(SHIPPED) + 2
    app.window.close()

    app = launch()
    app.view("runs")
    crawled, converged, diverged = (r.curve for _, r in app["run_curves"].data[0])
    assert diverged[-1].cost > diverged[0].cost > crawled[-1].cost > 3 * converged[-1].cost
    app["runs"].selectRow(0)
    assert not app["use_run"].isEnabled() and not app["train_further"].isEnabled()
    app.click("copy_command")
    status, _, said = command(*shlex.split(QApplication.clipboard().text())[1:])
    assert status == 1 and f"{diverged[-1].cost:.3g}" in said


def test_a_hundred_digits_are_overfitted_and_cured(app):
    app.choose("recipe", "course recipe")
    costs = {}
    for lam in (0, 0.3):
        app.train(examples=100, lam=lam)
        _, record = app["curves"].data
        costs[lam] = [point.held_out_cost for point in record.curve]
    assert costs[0][-1] > 1.3 * min(costs[0])
    assert costs[0.3][-1] < 1.1 * min(costs[0.3]) and costs[0.3][-1] < 0.6 * costs[0][-1]


def test_another_kind_of_network_is_trained_taught_and_trained_further(app):
    app.choose("recipe", "mnist recipe")
    app.choose("activation", "ReLU")
    app.choose("output", "softmax")
    app.train(examples=1000, iterations=60, batch=64, init_scale=0.5)
    assert "784 pixels → 25 ReLU units → 10 softmax outputs" in app["model_about"].text()
    app.draw(styled("? heart"))
    app.press("8")
    app.settle()
    assert app["reading"].text() == "8"
    app.choose("activation", "tanh")
    app.press("t", CONTROL | Qt.KeyboardModifier.ShiftModifier)
    app.settle()
    assert (app.state.model.name, app.state.model.units) == ("Run 2", ("relu", "softmax"))


def test_a_bad_setting_or_a_diverging_run_leaves_the_models_as_they_were(app):
    app.choose("model", "Shipped, course recipe")
    app.train(hidden="many")
    assert "written like 25" in app["message"].text()
    app.train(hidden=25, rate="1e6", iterations=50)
    assert "diverged" in app["message"].text()
    assert (app.state.key, len(app.state.library.entries), app["train"].isEnabled()) == (
        "course",
        len(SHIPPED),
        True,
    )


def test_save_and_open(app, answer, tmp_path):
    app.choose("model", "Shipped, course recipe")
    path = answer(tmp_path / "<b>mine.mat")
    app.press("s", CONTROL)
    app.settle()
    app.choose("model", "Shipped")
    app.press("o", CONTROL)
    app.settle()
    assert (app["model"].currentText(), app.state.model.preparation) == (path.name, "course")
    path.write_bytes(path.read_bytes()[:999])
    app.press("o", CONTROL)
    app.settle()
    assert "cut short" in app["message"].text() and app["model"].count() == len(SHIPPED) + 1


def test_closing_in_mid_training_keeps_the_run_the_pad_and_the_layout(launch):
    app = launch()
    app.draw(styled("7 plain"))
    app.window.look.set_theme("dark")
    app.view("forward")
    app.fill(iterations=100_000)
    app.click("train")
    app.wait(lambda: step(app) > 0)
    app.window.close()
    again = launch()
    assert again.state.model.name == "Run 1" and again.state.model.record.stopped
    assert len(again.state.document.page.strokes) == 1
    assert (again.window.look.theme, again.window.views.current) == ("dark", "forward")


def test_two_copies_keep_each_others_drawings(launch):
    copies = launch(), launch()
    for app, style, label in zip(copies, ("? heart", "? triangle"), (8, 4), strict=True):
        app.draw(styled(style))
        app.window.teacher.lesson(label)
        app.settle()
    for app in copies:
        app.window.close()
    again = launch()
    assert [drawing.label for drawing in again.state.library.drawings.values()] == [8, 4]
    assert again["reading"].text() == "4"


def test_version_1_of_the_data_folder_opens_whole(launch, home):
    shutil.copytree(Path(__file__).parent / "version-1" / "home", home)
    app = launch()
    assert app["model"].currentText() == "Run 1 + 1 lesson"
    assert app.state.base_model().name == "Run 1"
    assert [app.state.library.drawings[key].label for key in app.state.entry.lessons.drawings] == [
        7
    ]
    assert (app["reading"].text(), app.window.look.theme, app.window.views.current) == (
        "7",
        "dark",
        "runs",
    )
    assert not app.window.messages.message.is_error


def test_a_damaged_data_folder_is_reported(launch, home):
    (home / "models").mkdir(parents=True)
    for name in ("session.json", "layout.json", "models/1.npz"):
        (home / name).write_text('{"version": 1}')
    app = launch()
    assert "set aside" in app["message"].text() and app.state.key == "pad"
    assert len(list((home / "damaged").iterdir())) == 3


def test_closing_asks_first_if_a_run_could_not_be_kept(app, home, monkeypatch):
    home.mkdir(exist_ok=True)
    (home / "models").write_text("a file where the folder should be")
    app.train(iterations=5)
    assert "models" in app["message"].text() and app.state.model.name == "Run 1"
    monkeypatch.setattr("digitpad.gui.window.confirm", lambda *_: False)
    assert not app.window.close()


def test_a_decimal_comma_in_a_count_is_not_taken_for_a_thousands_mark(app):
    app.fill(iterations="2,500")
    assert app.window.training.form.settings().iterations == 2500
    app.fill(iterations="2,5")
    app.click("train")
    assert "Steps must be a whole number" in app["message"].text()


def test_training_further_keeps_a_models_tidiness(app):
    app.state.use("wide")
    own = app.state.model.record.settings.tidy
    app.fill(iterations=1, examples=50)
    app.window.trainer.further_wanted.emit()
    app.settle()
    assert app.state.key != "wide" and app.state.model.record.settings.tidy == own != 1


def test_a_model_from_a_recipe_that_this_version_lacks_is_shown(app, tmp_path):
    model = digitpad.load_model("course")
    record = replace(model.record, settings=replace(model.record.settings, recipe="later"))
    digitpad.save_model(replace(model, record=record, lessons=1), tmp_path / "later.npz")
    app.drop(tmp_path / "later.npz")
    assert app["curves"].sheet.table() and app["training_accuracy"].text().endswith("%")
    assert app["message"].text() == "Now reading with later.npz."
