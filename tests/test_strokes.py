import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import digitpad
from digitpad import bundled
from digitpad.digits import Drawing
from digitpad.ink import preparation, thinning
from digitpad.ink.lines import from_strokes, to_strokes
from tools.hands import drawings, number, styled

STYLES = [f"{digit} {name}" for digit in "0123456789" for name in bundled.written_styles()[digit]]


def text(strokes):
    return digitpad.read(list(strokes))[0].text


def test_every_written_style_stays_one_digit_and_is_read():
    readings = {style: digitpad.read(styled(style))[0].digits for style in STYLES}
    assert [style for style, digits in readings.items() if len(digits) != 1] == []
    assert len([s for s, (guess,) in readings.items() if guess.digit != int(s[0])]) <= 2


def test_no_letter_looks_like_a_digit_to_the_network():
    def images(styles):
        x = preparation.prepare(np.array([from_strokes(styled(style)) for style in styles]), "pad")
        return x / np.linalg.norm(x, axis=1, keepdims=True)

    letters = [f"letters {name}" for name in bundled.written_styles()["letters"]]
    likeness = images(letters) @ images(STYLES).T  # styles of two different digits reach 0.94
    assert [(letters[i], STYLES[j]) for i, j in np.argwhere(likeness > 0.9)] == []


@given(st.sampled_from(STYLES), st.floats(0.01, 100), st.floats(-1e4, 1e4), st.randoms())
def test_size_place_and_stroke_order_do_not_matter(style, scale, shift, random):
    moved = [stroke[:: random.choice([1, -1])] * scale + shift for stroke in styled(style)]
    random.shuffle(moved)
    (plain,), (other,) = (digitpad.read(strokes)[0].digits for strokes in (styled(style), moved))
    assert plain.score < 0.9 or other.digit == plain.digit


@given(st.lists(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1), min_size=1))
def test_any_strokes_give_finite_inputs(strokes):
    lines = from_strokes([np.array(stroke, float) for stroke in strokes])[None]
    for name in preparation.PREPARATIONS:
        assert np.isfinite(preparation.prepare(lines, name)).all()
    assert set(text(strokes)) <= set("0123456789?.,-\n")


@pytest.mark.parametrize(
    "styles",
    [
        "2 plain, 0 oval, 2 looped, 7 crossed",
        "1 bar, 1 bar",
        "5 bar-apart, 1 bar, 4 open, 8 rings-apart",
        "7 plain, 1 bar, 1 foot-apart, 5 bar-floating",
    ],
)
def test_whole_numbers(styles):
    digits = [Drawing(styled(style.strip())) for style in styles.split(",")]
    for seed in range(5):
        assert text(number(digits, np.random.default_rng(seed))) == "".join(
            s.strip()[0] for s in styles.split(",")
        )


def test_rows_are_read_from_the_top():
    places = {"4 open": (0, 150), "2 plain": (90, 160), "3 plain": (95, 0), "6 plain": (0, 10)}
    assert text(s for style, (x, y) in places.items() for s in styled(style, x, y, 100)) == "63\n42"


def test_a_four_whose_strokes_do_not_touch_is_one_digit():
    assert text([[(10, 0), (5, 55), (45, 55)], [(58, 0), (56, 100)]]) == "4"


def test_a_fast_drag_and_a_stray_dot():
    assert text([[(0, 0), (60, 0), (20, 100)], [(300, 200)], [(-90, 10), (-88, 11)]]) == "7"


def test_no_ink_reads_nothing():
    assert text([]) == text([[(5, 5)]]) == ""


@pytest.mark.parametrize("shape", ["house", "star", "face", "spiral", "zigzag", "dash"])
def test_a_doodle_is_refused_but_has_a_best_guess(shape):
    (reading,) = digitpad.read(styled(f"? {shape}"))
    assert reading.text == "?"
    assert 0 <= reading.digits[0].digit <= 9


def test_thinning_finds_the_middle_of_a_fat_ring():
    y, x = np.mgrid[:64, :64] - 31.5
    lines = thinning.from_masks((np.abs(np.hypot(x, y) - 20) < 7)[None])[0] - 31.5
    assert np.abs(np.hypot(*lines) - 20).max() < 2
    assert np.abs(lines.mean(1)).max() < 1.5


def test_a_scan_is_prepared_alike_alone_and_in_a_batch(few):
    alone = np.vstack([preparation.prepare(scan[None], "pad") for scan in few.examples])
    np.testing.assert_allclose(alone, few.inputs("pad"), atol=0.02)


def test_a_pictures_digit_can_be_kept_as_strokes(few):
    model = digitpad.load_model()
    retraced = np.array([from_strokes(to_strokes(line)) for line in few.lines(np.arange(60))])
    agree = model.outputs(model.prepare(retraced)).argmax(1) == model.outputs_on(few).argmax(1)
    assert agree.mean() > 0.95


def test_the_shipped_model_on_pen_digits_and_doodles(shared):
    assert digitpad.evaluate(shared / "strokes/pendigits-test.jsonl.gz").accuracy > 0.975
    doodles = digitpad.read([each.strokes for each in drawings(shared, "doodles-test")[::4]])
    assert np.mean(["?" in reading.text for reading in doodles]) > 0.8
