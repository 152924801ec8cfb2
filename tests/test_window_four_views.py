"""The map, what it imagines, fool it and two models, in the window."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest

import digitpad
from digitpad import bundled
from digitpad.explain import mapping
from digitpad.plots.shapes import Dots
from tests.sheets import words
from tools.hands import styled

KEY = Qt.Key
DIGITS = bundled.load("mnist-validation")


def is_on_pad(app, row):
    return np.array_equal(app.state.document.mark.digit, DIGITS.examples[row])


def points(app):
    return np.array([row[-2:] for row in app["map"].sheet.table()[1:]])


def test_each_view_shows_the_model_in_use(app, models, tmp_path):
    app.draw(styled("3 plain"))
    for name in ("none", "deep", "relu"):
        digitpad.save_model(models[name], tmp_path / "m.npz")
        app.window.opener.open(tmp_path / "m.npz")
        app.settle()
        if name == "deep":
            app.state.switch_off(frozenset({(1, 2)}))
        for view in ("map", "imagines", "fool", "compare"):
            app.view(view)
            shown = app[view].data[0]
            assert getattr(shown, "model", shown) is app.state.model
            header, *rows = app[view].sheet_to_save().table()
            assert rows and {len(row) for row in rows} == {len(header)}
    assert not app.window.messages.message.is_error


def test_the_dot_follows_the_pen_and_a_point_goes_on_to_the_pad(app):
    def dots():
        return [s.points.tolist() for s in app["map"].sheet.shapes if isinstance(s, Dots)]

    app.view("map")
    assert not dots()
    app.mouse(QEvent.Type.MouseButtonPress, (80, 50))
    app.mouse(QEvent.Type.MouseMove, (180, 50))
    app.settle()
    halfway = dots()
    app.mouse(QEvent.Type.MouseMove, (110, 190))
    app.settle()
    assert halfway and dots() != halfway
    app.mouse(QEvent.Type.MouseButtonRelease, (110, 190))

    topmost = app["map"].spots[-1]
    app.click_spot("map", topmost.key)
    app.settle()
    assert is_on_pad(app, topmost.key)
    np.testing.assert_allclose(dots()[-1], [[topmost.rect.middle, topmost.rect.level]], atol=0.1)
    for key in (KEY.Key_Right, KEY.Key_Return):
        QTest.keyClick(app["map"], key)
    assert is_on_pad(app, app["map"].spots[0].key)
    for _ in range(2):
        app.click("clear")
        QTest.mouseClick(app["map_number"], Qt.MouseButton.LeftButton)
        QTest.keyClicks(app["map_number"], "1000")
        QTest.keyClick(app["map_number"], KEY.Key_Return)
        assert is_on_pad(app, 999)
        app.click("clear")


def test_the_same_moment_of_a_replay_gives_the_same_map(app):
    app.view("map")
    app.choose("recipe", "course recipe")
    app.train(iterations=15)
    seen = []
    for key in (KEY.Key_Home, KEY.Key_Right, KEY.Key_End, KEY.Key_Home, KEY.Key_Right):
        QTest.keyClick(app["replay"], key)
        app.settle()
        seen.append(points(app))
        assert np.array_equal(seen[-1], mapping.maps(app.state.model).by_units.points)
    assert np.array_equal(seen[:2], seen[3:]) and not np.allclose(seen[0], seen[2])


def test_a_paused_run_shows_its_latest_map(app):
    app.view("map")
    app.choose("recipe", "course recipe")
    for _ in range(3):
        app.window.training.take_step()
    app.wait(lambda: app.state.moment and app.state.moment.point.step == 2)
    app.wait(lambda: app["map"].data[0].model is app.state.model, 5)


def test_hidden_units_are_imagined_and_their_digits_reach_the_pad(app):
    app.view("imagines")
    assert "Output 9" in words(app["imagines"].sheet)
    QTest.keyClick(app["imagines_units"], KEY.Key_Down)
    app.settle()
    assert "Unit 25" in words(app["imagines"].sheet)
    fired = app.state.model.forward(DIGITS.inputs("pad").astype(float))[0][1]
    app.click_spot("imagines", favourite := int(fired[:, 0].argmax()))
    assert is_on_pad(app, favourite)


def test_the_slider_fools_it_by_keyboard(app):
    def changed():
        row = next(row for row in app["fool"].sheet.table() if row[0] == "changed")
        model = app.state.model
        return model.guess(model.outputs(np.array([row[11:]]))[0]).text

    app.view("fool")
    assert app["fool"].sheet.is_empty
    app.draw(styled("3 plain"))
    app.settle()
    assert changed() == "3" and "With 0%: 3" in words(app["fool"].sheet)
    QTest.keyClick(app["fool_amount"], KEY.Key_End)
    assert changed() == str(np.argsort(app.state.outputs)[-2])
    QTest.keyClick(app["fool_target"], KEY.Key_6)
    app.settle()
    assert changed() == "6" and "With 100%: 6" in words(app["fool"].sheet)
    assert app.state.reading.text == "3"
    app.click("clear")
    assert app["fool"].sheet.is_empty


def test_two_models_with_different_preparations_are_compared(app):
    app.view("compare")
    app.choose("compare_with", "Shipped, course recipe")
    app.settle()
    one, other = ([r.text for r in digitpad.read(DIGITS, name)] for name in ("pad", "course"))
    rows = [i for i in range(len(DIGITS)) if one[i] != other[i]]
    listed = [[f"digit {i + 1}", str(DIGITS.labels[i]), one[i], other[i]] for i in rows]
    assert app["compare"].sheet.table()[1:] == listed

    QTest.keyClick(app["compare_more"], KEY.Key_End)
    app.click_spot("compare", rows[-1])
    assert is_on_pad(app, rows[-1])
    readings = [text.text for text in app["compare"].sheet.texts if text.size > 30]
    assert readings == [one[rows[-1]], other[rows[-1]]]
    app.choose("compare_with", "Shipped")
    app.settle()
    assert any("differ on none" in text for text in words(app["compare"].sheet))
