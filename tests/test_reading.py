"""Where a row is cut, and which marks are signs."""

from dataclasses import replace

import numpy as np
import pytest

import digitpad
from digitpad import network
from digitpad.digits import Drawing
from digitpad.ink.lines import from_strokes
from digitpad.reading import runs
from digitpad.reading.strokes import split_strokes
from tools import hands

PLAIN = "0 oval,1 flag,2 plain,3 plain,4 closed,5 plain,6 plain,7 plain,8 plain,9 straight".split(
    ","
)


def text(strokes):
    return digitpad.read(list(strokes))[0].text


def digit(style, left, top=0, height=100):
    """With its ink beginning at `left`."""
    strokes = hands.styled(style, 0, top, height)
    return [stroke + np.array([left - np.vstack(strokes)[:, 0].min(), 0]) for stroke in strokes]


def line(*points):
    return np.array(points, float)


def row(digits, gaps=(0.2, 0.3), seed=0):
    drawings = [Drawing(digit(PLAIN[int(each)], 0)) for each in digits]
    return [
        s + np.array([0, 50]) for s in hands.number(drawings, np.random.default_rng(seed), gaps)
    ]


def ring(x, y, across, down):
    """Against the clock from its top, as a 0 is written."""
    turn = np.linspace(0, 2 * np.pi, 40)
    return np.stack([x - across * np.sin(turn), y - down * np.cos(turn)], 1)


@pytest.mark.parametrize("digits", ["2038", "4759", "6602", "93"])
def test_digits_that_overlap(digits):
    assert text(row(digits, (-0.12, -0.06))) == digits


@pytest.mark.parametrize("digits", ["7140", "2568"])
def test_digits_that_lean_over_each_other(digits):
    assert text(stroke @ [[1, 0], [-0.45, 1]] for stroke in row(digits, (0.05, 0.1))) == digits


def test_two_zeros_in_one_stroke():
    stroke = np.vstack([ring(70, 50, 28, 50), ring(145, 50, 28, 50)])
    assert text([line((10, 0), (10, 100)), stroke]) == "100"
    ((first, second),) = split_strokes([stroke])
    assert first.box.right < 125 and second.box.left > 90
    assert all(70 <= x <= 145 for mark in (first, second) for x, _ in mark.cuts)
    assert first.cuts and second.cuts


def test_twenty_in_one_stroke():
    assert text([np.vstack([*digit("2 plain", 0), ring(115, 50, 28, 50)])]) == "20"


FIVE = line((12, 2), (8, 42), (35, 36), (58, 52), (60, 78), (38, 99), (4, 92))


@pytest.mark.parametrize("reach", [62, 150])
@pytest.mark.parametrize("is_late", [False, True])
def test_a_fives_bar_may_be_late_and_reach_over_its_neighbour(reach, is_late):
    bar, others = line((14, 2), (reach, -10)), [ring(110, 58, 26, 42), *digit("3 plain", 165)]
    assert text([FIVE, *others, bar] if is_late else [FIVE, bar, *others]) == "503"


def test_a_high_bar_makes_no_row_of_its_own():
    assert text([*digit("2 plain", -90), FIVE, line((20, -22), (85, -32))]) == "25"


def test_an_eight_of_two_rings():
    def eight(x):
        return [ring(x, 23, 22, 23), ring(x, 75, 26, 26)]

    assert text(eight(0)) == "8"
    assert text(eight(0) + eight(80)) == "88"
    assert text(eight(0) + digit("3 plain", 50) + eight(170)) == "838"


def test_an_open_four_beside_a_one():
    four = [line((10, 0), (4, 55), (62, 55)), line((50, 0), (48, 100))]
    assert text([*four, line((88, 0), (86, 100))]) == "41"
    assert text([line((-20, 0), (-22, 100)), *four]) == "14"


@pytest.mark.parametrize(
    "strokes",
    [
        [line((0, 0), (0, 100)), line((60, 0), (60, 100)), line((0, 50), (60, 50))],
        [line((0, 100), (0, 0), (40, 70), (80, 0), (80, 100))],
        [line((0, 0), (0, 100)), line((55, 0), (0, 55), (58, 100))],
        *(hands.styled(style) for style in ("letters m", "letters w", "? window", "? face")),
    ],
)
def test_a_letter_or_doodle_is_not_cut_up(strokes):
    assert text(strokes) == "?"


def with_a_gap(*sign):
    return [*digit("3 plain", -85), *sign, *digit("1 flag", 45), *digit("4 closed", 105)]


@pytest.mark.parametrize(
    ("sign", "read"),
    [
        (line((10, 97)), "3.14"),
        (ring(10, 95, 4, 4), "3.14"),
        (line((14, 88), (12, 106), (2, 122)), "3,14"),
        (line((16, 102), (12, 135), (0, 160)), "3,14"),
        (line((-8, 52), (28, 50)), "3-14"),
        (line((10, -15), (11, -14)), "314"),
        (line((10, 145)), "314"),
    ],
)
def test_signs_are_known_by_size_and_place(sign, read):
    (reading,) = digitpad.read(with_a_gap(sign))
    assert reading.text == read
    assert [guess.digit for guess in reading.digits] == [3, 1, 4]


def test_signs_at_the_ends_of_a_row():
    assert text([line((-65, 52), (-20, 50)), *digit("2 plain", 0)]) == "-2"
    assert text([line((-22, 97)), *digit("5 plain", 0)]) == ".5"
    assert text([*digit("6 plain", 0), line((88, 90), (86, 108), (76, 124))]) == "6,"


def test_a_crossed_sevens_bar_is_no_minus():
    seven = [line((0, 0), (62, 0), (22, 100)), line((12, 52), (78, 50))]
    assert text(seven) == "7"
    assert text([*seven, *digit("2 plain", 95)]) == "72"
    assert text([*seven, line((98, 52), (135, 51)), *digit("2 plain", 155)]) == "7-2"


def test_a_sign_that_cannot_be_told_is_a_question_mark():
    """Between a minus and a point there is a place where the judge cannot know."""
    readings = [text(with_a_gap(line((4, y), (17, y)))) for y in range(50, 100)]
    assert (readings[0], readings[-1]) == ("3-14", "3.14")
    assert set(readings) == {"3-14", "3?14", "3.14"}


def test_each_sign_stays_in_its_own_row():
    upper = with_a_gap(line((14, 88), (12, 106), (2, 122)))
    lower = [stroke + np.array([0, 170]) for stroke in with_a_gap(line((-8, 52), (28, 50)))]
    assert text(lower + upper) == "3,14\n3-14"


def test_one_digit_keeps_all_its_strokes_as_they_are():
    for style in ("4 open", "5 bar-floating", "7 crossed", "8 rings-apart", "2 long-base"):
        ((mark,),) = split_strokes(hands.styled(style))
        assert np.array_equal(mark.digit, from_strokes(hands.styled(style)))
        assert not mark.cuts


def test_an_untrained_network_is_given_the_same_digits():
    thetas = network.random_start((400, 25, 10), np.random.default_rng(0))
    untrained = replace(digitpad.load_model(), thetas=thetas)
    (reading,) = digitpad.read(with_a_gap(line((10, 97))), untrained)
    assert (len(reading.digits), reading.text[1]) == (3, ".")


@pytest.mark.parametrize("seed", range(8))
def test_size_place_and_earlier_readings_do_not_move_the_cuts(seed):
    rng = np.random.default_rng(seed)
    strokes = row(rng.integers(10, size=5), (-0.1, 0.3), seed)
    scale, shift = 10 ** rng.uniform(-4, 4), rng.normal(0, 1e4, 2)
    (plain,) = split_strokes(strokes)
    moved = [(stroke + shift) * scale for stroke in strokes]
    for count in range(1, len(moved) + 1):  # as the pad sees it
        rows = split_strokes(moved[:count])
    boxes = np.array([mark.box for mark in rows[0]]) / scale - np.tile(shift, 2)
    np.testing.assert_allclose(boxes, [mark.box for mark in plain], atol=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_runs_are_those_that_trying_everything_finds(seed):
    rng, count = np.random.default_rng(seed), 7
    masks = [1 << i for i in range(count)] + rng.integers(1, 1 << count, 25).tolist()
    scores = -rng.random(len(masks))

    def highest(taken):
        free = ~taken & taken + 1
        ways = (
            s + highest(taken | m)
            for m, s in zip(masks, scores, strict=True)
            if m & free and not m & taken
        )
        return 0 if free >> count else max(ways)

    firsts = [(mask & -mask).bit_length() - 1 for mask in masks]
    options = [(i, mask >> i, score) for i, mask, score in zip(firsts, masks, scores, strict=True)]
    chosen = runs.best(options, count)
    assert sum(masks[i] for i in chosen) == (1 << count) - 1
    assert scores[chosen].sum() == pytest.approx(highest(0))


def test_a_dense_scribble_is_one_mark():
    rng = np.random.default_rng(0)
    assert text(rng.uniform(0, 100, (60, 5, 2))) == "?"


def test_numbers_as_people_wrote_them(shared):
    written = hands.written_numbers(shared, "numbers-train")[::3]
    assert np.mean([text(strokes) == truth for strokes, truth in written]) > 0.7


def test_an_underline_is_left_out():
    assert text([*row("263"), line((0, 115), (260, 118))]) == "263"


@pytest.mark.parametrize("style", ["3 plain", "6 plain", "2 plain"])
def test_a_digit_of_many_short_strokes(style):
    (stroke,) = hands.styled(style)
    assert text(stroke[i : i + 4] for i in range(0, len(stroke) - 1, 3)) == style[0]


def test_close_rows_stay_apart():
    rows = ["26", "03", "98"]
    strokes = [s + np.array([0, 120 * i]) for i, digits in enumerate(rows) for s in row(digits)]
    assert text(strokes).split() == rows


@pytest.mark.parametrize(
    ("scores", "guess", "text"),
    [
        ((0.4,), 0, "?"),
        ((0.9, 0.4), 0, "00"),
        ((0.9, 0.4), 6, "6?"),
        ((0.9, 0.4, 0.4), 0, "0??"),
        ((0.9, 0.2, 0.9), 0, "000"),
        ((0.9, 0.05, 0.9), 0, "0?0"),
    ],
)
def test_a_doubtful_digit_is_accepted_only_among_digits_and_if_the_judge_agrees(
    scores, guess, text
):
    ((mark,),) = split_strokes(hands.styled("0 oval"))
    model = replace(digitpad.load_model(), threshold=0.5)
    assert model.reading([[mark] * len(scores)], np.outer(scores, np.eye(10)[guess])).text == text
