"""The calm first screen, the size of things, and the keys."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QTabBar,
    QWidget,
)

import digitpad
from digitpad.gui.views import VIEWS
from digitpad.gui.widgets.plot_view import PlotView
from tests.sheets import words
from tools.driver import pause
from tools.hands import painted, styled

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
CONTROL_SHIFT = CONTROL | Qt.KeyboardModifier.ShiftModifier
CONTROLS = QAbstractButton | QAbstractSlider | QComboBox | QLineEdit


def in_sight(app, kind):
    found = app.window.centralWidget().findChildren(QWidget)
    return [widget for widget in found if isinstance(widget, kind) and widget.isVisible()]


def controls(app):
    return {w.objectName() for w in in_sight(app, CONTROLS) if not isinstance(w.parent(), QTabBar)}


def resize(app, width, height):
    app.window.resize(width, height)
    app.window.look.apply()
    app.settle()


def test_the_first_screen_is_calm_and_shows_how_the_shipped_model_learnt(app):
    assert {"train", "clear"} <= controls(app) and len(controls(app)) <= 10
    assert len(app["curves"].sheet.table()) > 30
    said = [label.text() for label in in_sight(app, QLabel)]
    said += [text for view in in_sight(app, PlotView) for text in words(view.sheet)]
    for term in ("λ", "seed", "optimiser", "recipe"):
        assert term not in " ".join(said).lower()
    app.draw(styled("7 plain"))
    app.settle()
    assert len(controls(app)) <= 10


def test_a_runs_controls_appear_when_they_apply(app):
    def shown():
        return controls(app) & {"stop", "pause", "step", "replay"}

    assert shown() == set()
    app.click("train")
    app.wait(lambda: app.state.moment and app.state.moment.point.step)
    assert shown() == {"stop", "pause"}
    app.click("pause")
    assert shown() == {"stop", "pause", "step"}
    app.click("stop")
    app.settle()
    assert shown() == {"replay"}


def test_no_text_is_under_11_pixels_even_at_the_smallest_setting(app):
    app.draw(styled("7 plain"))
    app.click("settings")
    resize(app, 1024, 768)
    for _ in range(4):
        app.press("-", CONTROL)
    assert app.state.zoom < 1
    for view in VIEWS:
        app.view(view)
        sizes = [widget.fontInfo().pixelSize() for widget in in_sight(app, QWidget)]
        for plot in in_sight(app, PlotView):
            sizes += [round(text.size * app.state.zoom) for text in plot.sheet.texts]
        assert min(sizes) >= 11, view


def test_it_fits_1024x620_with_the_drawer_open(app):
    app.draw(styled("? triangle"))
    app.press("4")
    app.click("settings")
    resize(app, 1024, 620)
    for view in VIEWS:
        app.view(view)
        least = app.window.minimumSizeHint()
        assert least.width() <= 1024 and least.height() <= 620, view
        for widget in in_sight(app, CONTROLS):
            assert widget.visibleRegion().boundingRect() == widget.rect(), widget.objectName()
        for plot in in_sight(app, PlotView):
            page = QRect(0, 0, plot.width() + 1, plot.height())
            outside = [t.text for t in plot.sheet.texts if not page.contains(int(t.x), int(t.y))]
            assert outside == [], view
    assert app.window.size().toTuple() == (1024, 620)


def test_the_drawer_and_the_text_size_are_remembered(launch):
    app = launch()
    app.click("settings")
    for key in "++-+":
        app.press(key, CONTROL)
    larger = app["clear"].fontInfo().pixelSize()
    app.window.close()
    app = launch()
    app.window.look.apply()
    assert app["seed"].isVisible() and app["clear"].fontInfo().pixelSize() == larger == 15
    app.click("settings")
    app.window.close()
    assert not launch()["seed"].isVisible()


def test_any_panel_fills_the_window_and_comes_back(app):
    window, seen = app.window, set()
    for view in ("overview", "forward", "runs"):
        app.view(view)
        places = {panel: panel.geometry() for panel in window.panels_in_sight}
        for panel in places.keys() - seen:
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), QPoint())
            QApplication.sendEvent(panel, event)
            menu = QApplication.activePopupWidget()
            menu.setActiveAction(menu.actions()[-1])
            QTest.keyClick(menu, Key.Key_Return)
            app.settle()
            assert window.panels_in_sight == [panel] and panel.width() > 0.95 * window.width()
            app.click("back")
            app.settle()
            assert {each: each.geometry() for each in window.panels_in_sight} == places
        seen |= places.keys()


def test_a_run_is_renamed_for_good(launch):
    app = launch()
    app.view("runs")
    app.train(iterations=5)
    app["runs"].setCurrentCell(0, 2)
    QTest.keyClick(app["runs"], Key.Key_F2)
    app.wait(lambda: app["runs"].findChild(QLineEdit), 5)
    editor = app["runs"].findChild(QLineEdit)
    QTest.keyClicks(editor, "<b>my 1st")
    QTest.keyClick(editor, Key.Key_Return)
    app.settle()
    assert app["model"].currentText() == app["runs"].item(0, 0).text() == "<b>my 1st"
    assert "Cost of <b>my 1st" in words(app["run_curves"].sheet)
    app["runs"].selectRow(1)
    assert not app["rename_run"].isEnabled()  # a shipped model
    app.window.close()
    assert launch()["model"].currentText() == "<b>my 1st"


def test_an_empty_list_of_drawings_has_no_scroll_bar(app):
    app.view("drawings")
    assert not app["my_drawings_grid"].verticalScrollBar().isVisible()


# Every key that has been documented


def test_the_keys_of_the_pad(app):
    def reading_after(*key):
        app.press(*key)
        app.settle()
        return app["reading"].text()

    for i, style in enumerate(("2 plain", "3 plain")):
        app.draw(styled(style, 60 + 140 * i, 80, 120))
    assert [reading_after(key, CONTROL) for key in "zyc"] == ["2", "23", "23"]
    assert QApplication.clipboard().text() == "23"
    for key, digit in ((Key.Key_Left, 2), (Key.Key_Right, 3)):
        app.press(key)
        assert app.state.outputs.argmax() == digit
    for key in "n?":
        assert reading_after(key) == "2?"
        assert reading_after("u", CONTROL_SHIFT) == "23"
    for key in "0123456789":
        app.press(key)
        assert [drawing.label for drawing in app.state.library.drawings.values()] == [int(key)]
    assert reading_after(Key.Key_Delete) == ""
    app.press("g", CONTROL)
    assert app["prompt"].isVisible()


def test_the_keys_of_training(app):
    def step():
        return app.state.moment.point.step if app.state.moment else 0

    app.press("t", CONTROL)
    app.wait(step)
    app.press("p", CONTROL)
    pause(0.3)
    paused_at = step()
    app.press(".", CONTROL)
    app.wait(lambda: step() > paused_at)
    app.press("p", CONTROL)
    app.wait(lambda: step() > paused_at + 50)
    app.press(Key.Key_Escape)
    app.settle()
    reached = app.state.model.record.curve[-1]
    app.press("t", CONTROL_SHIFT)
    app.wait(step)
    assert app.state.model.record.curve[0].held_out_accuracy == reached.held_out_accuracy


def test_the_keys_of_files(app, answer, few, tmp_path):
    def use(key, name):
        answer(tmp_path / name)
        app.press(key, CONTROL)
        app.settle()

    Image.fromarray(painted(styled("6 plain"), 8)[..., 0]).save(tmp_path / "six.png")
    np.savez(tmp_path / "set.npz", X=few.examples, y=few.labels)
    QApplication.clipboard().setImage(QImage(str(tmp_path / "six.png")))
    for key in "iv":
        app.click("clear")
        use(key, "six.png")
        assert app["reading"].text() == "6"
    use("s", "mine.npz")
    assert digitpad.load_model(tmp_path / "mine.npz").layers == app.state.model.layers
    use("o", "mine.npz")
    assert app["model"].currentText() == "mine.npz"
    use("d", "set.npz")
    assert len(app["gallery"].digits) == len(few)


def test_the_keys_of_the_views(app, answer, tmp_path):
    tabs = ["Overview", "Why this answer?", "Where does it fail?", "How does it learn?"]
    for key, tab in reversed(list(zip("12345", [*tabs, "My drawings"], strict=True))):
        app.press(key, CONTROL)
        assert VIEWS[app.window.views.current].tab == tab
    for is_full in (True, False):
        app.press(Key.Key_F11)
        assert app.window.isFullScreen() == is_full
    for count in (1, len(app.window.panels_in_sight)):
        app.press("e", CONTROL)
        assert len(app.window.panels_in_sight) == count

    for _ in range(30):
        QTest.keyClick(app.window.windowHandle(), Key.Key_Tab)
        if app["units"].hasFocus():
            break
    QTest.keyClick(QApplication.focusWidget(), Key.Key_Right)
    assert app["units"].accessibleDescription().startswith("Unit 1")


@pytest.mark.parametrize("reason", list(QContextMenuEvent.Reason)[:2])
def test_a_right_click_or_the_menu_key_saves_a_plot(app, answer, tmp_path, reason):
    view, path = app["units"], answer(tmp_path / "units.csv")
    place = view.rect().center()
    QApplication.sendEvent(view, QContextMenuEvent(reason, place, view.mapToGlobal(place)))
    for key in (Key.Key_Down, Key.Key_Return):
        QTest.keyClick(QApplication.activePopupWidget(), key)
    app.settle()
    assert len(path.read_text("utf-8-sig").splitlines()) == 26


def test_a_view_out_of_sight_gives_back_the_room_of_larger_text(app):
    app.view("gallery")
    app.view("overview")
    needed = app["views"].minimumSizeHint().width()
    for size, view in (((1920, 1080), "gallery"), ((1920, 1080), "overview"), ((1366, 720), "")):
        app.window.resize(*size)
        app.window.look.apply()
        app.view(view)
    assert app["views"].minimumSizeHint().width() == needed
