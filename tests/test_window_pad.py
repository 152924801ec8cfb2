"""Drawing, reading and teaching in the window."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import digitpad
from digitpad.files.models import SHIPPED
from digitpad.library.page import Page
from tools.hands import painted, styled

CONTROL = Qt.KeyboardModifier.ControlModifier
LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def write_2027(app):
    for i, style in enumerate(("2 plain", "0 oval", "2 looped", "7 crossed")):
        app.draw(styled(style, 25 + 103 * i, 80, 120))


def test_a_seven_is_read_while_the_mouse_moves(app, qtbot):
    assert app["reading"].text() == ""
    qtbot.mousePress(app["pad"], LEFT, pos=QPoint(20, 20))
    for x, y in ((35, 20), (50, 20), (42, 45), (33, 70)):
        qtbot.mouseMove(app["pad"], QPoint(x, y))
    qtbot.waitUntil(lambda: app["reading"].text() == "7")
    qtbot.mouseRelease(app["pad"], LEFT, pos=QPoint(33, 70))
    assert app.state.outputs.argmax() == 7
    app.click("clear")
    assert (app["reading"].text(), app.state.outputs) == ("", None)


def test_a_half_drawn_digit_does_not_flicker(app):
    (stroke,) = styled("8 plain")
    shown, guessed = set(), set()
    app.mouse(QEvent.Type.MouseButtonPress, stroke[0])
    for point in stroke[1:]:
        app.mouse(QEvent.Type.MouseMove, point)
        shown.add(app["reading"].text())
        guessed.add(app.state.reading.text)
    app.mouse(QEvent.Type.MouseButtonRelease, stroke[-1])
    assert len(shown - {""}) <= 1 < len(guessed - {""})
    assert app["reading"].text() == "8"


def test_a_finger_draws(app):
    finger, pad = QTest.createTouchDevice(), app["pad"]
    QTest.touchEvent(pad, finger).press(0, QPoint(100, 50), pad).commit()
    for point in (QPoint(200, 50), QPoint(140, 200)):
        QTest.touchEvent(pad, finger).move(0, point, pad).commit()
    QTest.touchEvent(pad, finger).release(0, point, pad).commit()
    app.wait(lambda: app["reading"].text() == "7", 5)


def test_a_number_is_selected_copied_erased_and_undone(app):
    write_2027(app)
    assert (app["reading"].text(), app.state.document.selected) == ("2027", 3)
    QTest.mouseClick(app["pad"], LEFT, pos=QPoint(165, 140))
    assert app.state.outputs.argmax() == 0
    app.press(Qt.Key.Key_Left)
    assert app.state.outputs.argmax() == 2
    app.press("c", CONTROL)
    assert QApplication.clipboard().text() == "2027"
    app.draw([np.array([[165, 140], [165, 230]])], RIGHT)
    assert app["reading"].text() == "227"
    app.press("z", CONTROL)
    assert app["reading"].text() == "2027"
    app.settle()
    app.click("redo")
    assert app["reading"].text() == "227"


def test_resizing_keeps_all_the_ink(app):
    write_2027(app)

    def ink_share():
        image = app["pad"].grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        return np.mean(np.frombuffer(image.constBits(), "B")[2::4] < 70)

    before = ink_share()
    app.window.resize(1920, 1040)
    app.wait(lambda: app.state.zoom > 1.3)
    assert app["reading"].text() == "2027"
    assert 0.7 < ink_share() / before < 1.3


def test_a_house_is_not_a_digit(app):
    app.draw(styled("? house"))
    assert app["reading"].text() == "?"
    assert app["best_guess"].text() == f"best guess: {app.state.outputs.argmax()}"


def test_a_picture_is_pasted_or_dropped(app, tmp_path):
    # A width that is no multiple of 4 makes Qt pad its rows.
    Image.fromarray(painted(styled("6 plain"), 8)[:, :97, 0]).save(tmp_path / "six.png")
    QApplication.clipboard().setImage(QImage(str(tmp_path / "six.png")))
    app.press("v", CONTROL)
    app.settle()
    assert app["reading"].text() == "6"
    app.draw(styled("3 plain"))
    assert app["reading"].text() == "3"

    app.drop(tmp_path / "six.png")
    assert app["reading"].text() == "6"
    app.press("5")
    app.settle()
    assert app["reading"].text() == "5"


def test_a_lesson_is_learnt_corrected_and_undone(app, home):
    app.draw(styled("? triangle"))
    app.press("4")
    app.settle()
    assert (app["reading"].text(), app["message"].text()) == ("4", "Learnt: that is a 4.")
    assert app["units"].data[2] is app.state.library.entries["pad"].model  # shows the change
    QTest.mouseClick(app["outputs"], LEFT, pos=QPoint(30, 3))
    app.settle()
    assert app["reading"].text() == "0"
    assert [drawing.label for drawing in app.state.library.drawings.values()] == [0]
    app.click("undo_lesson")
    app.settle()
    assert app["reading"].text() == "4"

    app.view("drawings")
    app["my_drawings_grid"].selectAll()
    app.click("delete_drawings")
    app.settle()
    assert (app["reading"].text(), app.state.key) == ("?", "pad")
    assert not [*home.glob("models/*.npz"), *home.glob("drawings/*")]
    app.click("undo_lesson")
    app.settle()
    assert app["reading"].text() == "4"


def test_delete_among_the_drawings_deletes_the_selected_one_and_leaves_the_pad(app):
    app.draw(styled("7 plain"))
    app.press("7")
    app.view("drawings")
    grid = app["my_drawings_grid"]
    QTest.mouseClick(grid.viewport(), LEFT, pos=QPoint(20, 20))
    QTest.keyClick(grid, Qt.Key.Key_Delete)
    app.settle()
    assert (len(app.state.library.deleted_drawings), app["reading"].text()) == (1, "7")
    QTest.keyClick(grid, Qt.Key.Key_Delete)
    assert app["reading"].text() == ""


def test_lessons_in_quick_succession_are_all_learnt(app):
    for style, key in (("? triangle", "4"), ("? heart", "8")):
        app.click("clear")
        app.draw(styled(style))
        app.press(key)
    app.settle()
    assert app.state.model.name == "Shipped + 2 lessons"
    assert len(app.state.library.entries) == len(SHIPPED) + 1


def test_typing_a_setting_teaches_nothing(app):
    app.draw(styled("7 plain"))
    app.click("settings")
    app["seed"].setFocus()
    app.fill(seed=12)
    app.settle()
    assert app["seed"].text() == "12" and not app.state.library.drawings


def test_the_guided_round_and_its_drawings(app, answer, tmp_path):
    app.press("g", CONTROL)
    for digit, style in enumerate(("0 oval", "1 bar", "? star")):
        app.settle()
        assert app["prompt"].text().startswith(f"Draw a {digit}")
        app.draw(styled(style))
        app.press(Qt.Key.Key_Return)
    app.click("finish")
    app.settle()
    assert app["round"].data[2:] == (["0", "1", "?"], ["0", "1", "2"])

    app["my_drawings_grid"].setCurrentIndex(app["my_drawings_grid"].model().index(0, 0))
    app.choose("relabel", "not a digit")
    app.settle()
    answer(tmp_path / "mine")
    app.click("export_drawings")
    app.settle()
    assert digitpad.load_data(tmp_path / "mine.jsonl").labels.tolist() == [0, 1, 10]


def test_a_point_is_shown_and_copied(app):
    app.draw(styled("3 plain", 60, 80, 120))
    QTest.mouseClick(app["pad"], LEFT, pos=QPoint(185, 197))
    app.draw(styled("6 plain", 200, 80, 120))
    assert (app["reading"].text(), len(app.state.document.page.marks)) == ("3.6", 2)
    app.press("c", CONTROL)
    assert QApplication.clipboard().text() == "3.6"


def test_a_stroke_of_two_digits_shows_its_cut(app):
    (first,), (second,) = (styled("0 oval", left, 80, 120) for left in (80, 185))
    app.draw([np.vstack([first, second])])
    assert (app["reading"].text(), app.state.document.selected) == ("00", 1)
    x, y = app.state.document.page.marks[0].cuts[0]
    tick = app["pad"]._view.map(QPointF(x, y + 8)).toPoint()
    colour, accent = app["pad"].grab().toImage().pixelColor(tick), QColor(app.state.theme.accent)
    assert abs(colour.hue() - accent.hue()) < 10 and colour.saturation() > 50


def test_every_move_is_read_on_a_crowded_pad(app):
    ones = [np.array([[x, y], [x, y + 30.0]]) for y in (10, 60, 110) for x in range(20, 420, 20)]
    app.state.document.show(Page(tuple(ones)))
    (stroke,) = styled("7 plain", 100, 190, 40)
    app.mouse(QEvent.Type.MouseButtonPress, stroke[0])
    for moves, point in enumerate(([130, 190], [125, 205], [115, 230]), 1):
        app.mouse(QEvent.Type.MouseMove, point)
        assert len(app.state.document.page.strokes[-1]) == 1 + moves
    assert app.state.reading.text == 3 * (20 * "1" + "\n") + "7"
    app.mouse(QEvent.Type.MouseButtonRelease, point)
