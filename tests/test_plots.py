"""The explaining views: their numbers are the network's own, and their text fits."""

import io
import re
from itertools import pairwise

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import digitpad
from digitpad import explain, network
from digitpad.plots import curves, mistakes, shapes
from digitpad.plots.backpropagation import backpropagation
from digitpad.plots.confusion import confusion
from digitpad.plots.evidence import evidence
from digitpad.plots.export import as_figure
from digitpad.plots.forward import forward_pass
from digitpad.plots.gradient_check import gradient_check
from digitpad.plots.preparation import preparation_steps
from digitpad.plots.reading import reading
from digitpad.plots.sheet import Sheet
from digitpad.plots.theme import LIGHT, rgb
from digitpad.plots.unit import hidden_unit
from digitpad.plots.units import hidden_units
from digitpad.reading.strokes import split_strokes
from tests.sheets import drawn, words
from tools.hands import styled

((MARK,),) = split_strokes(styled("4 closed"))


@pytest.fixture(params=["pad", "course", "none", "wide", "deep", "relu", "tanh"])
def model(request, models):
    return models[request.param]


@pytest.fixture
def x(model):
    return model.prepare(MARK.digit[None])[0]


def test_contributions_add_up_to_each_units_sum(model, x):
    layers = explain.activations(model, x)[1:]
    for layer, flow in enumerate(explain.contributions(model, x)):
        z = flow[2].sum() + model.thetas[layer][2, 0]
        fired = explain.activation_of(model, x, (layer + 1, 2))(np.array([z]))
        assert fired == pytest.approx(layers[layer][2], abs=1e-12)
    assert np.array_equal(layers[-1], model.outputs(x[None])[0])


def test_evidence_adds_up_to_what_the_ink_changes(model, x):
    _, z = model.forward(np.array([x, 0 * x]))
    change = z[0] - z[1]
    for digit, shares in zip((4, 9), explain.evidence(model, x, 4, 9), strict=True):
        assert shares.sum() == pytest.approx(change[digit], abs=0.05)


def test_the_lead_is_shared_out_whole_in_the_last_layer_and_no_share_grows_on_its_way_back(
    model, x
):
    race = explain.race(model, x)
    assert race.flows[-1].sum() + race.bias == pytest.approx(race.lead)
    for before, after in pairwise(race.flows):
        is_fed = before.any(1)  # or its bias alone made it fire
        assert is_fed.any()
        np.testing.assert_allclose(before.sum(1)[is_fed], after.sum(0)[is_fed], atol=1e-9)


def test_a_unit_that_fires_fully_has_lines_from_the_ink(models):
    model = models["pad"]
    x = model.prepare(MARK.digit[None])[0]
    rows = drawn(WHOLE, forward_pass, model, x).table()[1:]
    chief = sorted((row for row in rows if row[1] == "output 4"), key=lambda row: -row[4])[:4]
    assert max(row[2] for row in chief) > 0.9
    assert {row[0] for row in chief} <= {row[1] for row in rows}


def test_the_fall_of_the_shipped_models_cost_is_no_wall(models):
    sheet = drawn((450, 300), curves.progress, "pad", models["pad"].record)
    *_, validation = (s.paths[0] for s in sheet.shapes if getattr(s, "inside", None))
    x, y = ((validation - validation[0]) / np.ptp(validation, axis=0)).T
    assert x[np.argmax(y > 0.8)] > 0.25


def test_backpropagation_gives_the_costs_slope_and_a_step_goes_down_it(model, x):
    found = explain.backpropagate(model, x, 9)
    after = explain.backpropagate(explain.stepped(model, x, 9, 1e-7), x, 9)
    fall = found.misfit + found.penalty - after.misfit - after.penalty
    assert fall / 1e-7 == pytest.approx(sum(np.sum(g**2) for g in found.gradients), rel=1e-3)
    assert np.array_equal(found.deltas[-1], model.outputs(x[None])[0] - np.eye(10)[9])


def test_a_unit_switched_off_is_one_that_never_fires(models):
    model, x = models["pad"], models["pad"].prepare(MARK.digit[None])
    hidden = network.forward(model.thetas, x)[0][1] * (np.arange(25) != 3)
    expected = network.forward(model.thetas[1:], hidden)[0][-1]
    np.testing.assert_allclose(model.without({(1, 3)}).outputs(x), expected)


def test_a_units_favourites_fire_it_most(models, few):
    inputs = few.inputs("course")
    fired = network.forward(models["deep"].thetas, inputs)[0][2][:, 5]
    assert np.array_equal(
        explain.favourites(models["deep"], (2, 5), inputs, 4), np.argsort(-fired)[:4]
    )


# The room that the views have in a window of 1024x620, and in one that fills a 1366x768 screen.
NARROW, WHOLE = (690, 385), (925, 500)
HINTS = re.compile(r"\b(click|hover|point at|press|drag|pick)", re.IGNORECASE)


def every_plot(model, x, few, width, height):
    """Each with its size in a view of that width and height."""
    whole, half, quarter = (width, height), (width / 2 - 8, height), (width / 2 - 8, height / 2)
    off = model.without({(1, 0)}) if len(model.thetas) > 1 else model
    matrix = digitpad.evaluate(few, model).confusion * 99
    return (
        (half, hidden_units, off, x),
        (half, hidden_units, model, x, model),
        (quarter, curves.progress, "$a$ long name " * 5, model.record),
        (quarter, curves.accuracy_curve, "a", model.record),
        ((width, height / 2), curves.curves, [("$a$ long name " * 5, model.record)] * 7),
        (whole, confusion, matrix, "$a$ long name " * 9),
        (whole, forward_pass, off, x),
        (whole, forward_pass, model, x, True),
        (whole, preparation_steps, model, MARK, np.zeros((model.side,) * 2)),
        (whole, evidence, model, x, 9),
        (whole, hidden_unit, model, x, (1, 2), few.examples[:24]),
        (whole, hidden_unit, model, None, (max(len(model.thetas) - 1, 1), 2), []),
        (whole, backpropagation, model, x, 9, 2),
    )


def test_every_view_fits_for_any_model_and_its_export_has_no_hints(model, x, few):
    for size, plot, *data in every_plot(model, x, few, *NARROW):
        sheet = drawn(size, plot, *data)
        assert len(sheet.table()) > 1
        assert not [text for text in words(sheet) if HINTS.search(text)]
        assert not [text for text in words(sheet) if re.search(r"(?<![\w])-\d", text)]  # but −


def test_the_other_plots_fit(few):
    counts = np.full(11, 7877)
    for size, plot, *data in (
        (NARROW, gradient_check),
        ((155, 420), mistakes.per_digit, counts, counts - np.arange(11)),
        ((820, 480), mistakes.gallery, "set", few.examples, few.labels, few.labels[::-1]),
        ((680, 150), mistakes.before_and_after, few.examples[:3], few.labels[:3], "123", "4?6"),
    ):
        assert not HINTS.search(" ".join(words(drawn(size, plot, *data))))


def test_the_numbers_shown_are_the_networks(model, x):
    outputs = model.outputs(x[None])[0]
    tips = [spot.tip for spot in drawn(WHOLE, forward_pass, model, x).spots]
    assert any(tip.startswith("output 4") and f"{outputs[4]:.4f}" in tip for tip in tips)
    assert [row[1] for row in drawn((520, 280), reading, model, x).table()[1:]] == outputs.tolist()
    unit = dict(drawn(WHOLE, hidden_unit, model, x, (1, 2), []).table())
    assert unit["activation"] == pytest.approx(model.forward(x[None])[0][1][0, 2])


def test_the_thickest_line_goes_to_the_winner(model, few):
    for x in few.inputs(model.preparation)[:20]:
        sheet = Sheet(*WHOLE, LIGHT)
        forward_pass(sheet, model, x)
        bars = [s for s in sheet.spots if s.key and s.key[0] == len(model.thetas)]
        lines = [shape for shape in sheet.shapes if isinstance(shape, shapes.Lines)]
        arriving = [line for line in lines if line.paths[0][-1, 0] > bars[0].rect.x - 10]
        thickest = max(arriving, key=lambda line: line.pen)
        winner = bars[model.outputs(x[None]).argmax()].rect
        assert winner.y < thickest.paths[0][-1, 1] < winner.bottom
        assert thickest.pen == max(line.pen for line in lines)


def test_a_few_mistakes_hardly_tint_a_confusion_cell():
    matrix = 500 * np.eye(10, dtype=int)
    for true, count in enumerate((1, 2, 50)):
        matrix[true, [true, 9]] = 500 - count, count
    sheet = drawn(WHOLE, confusion, matrix, "digits")
    (cells,) = (shape.pixels for shape in sheet.shapes if isinstance(shape, shapes.Picture))
    one, two, many, none = np.abs(cells[:4, 9] - rgb(LIGHT.window).astype(int)).max(1)
    assert none == 0 and one <= two < 0.06 * many and many > 120


@pytest.mark.parametrize("origin", ["upper", "lower"])
def test_images_are_drawn_upright(origin, monkeypatch):
    monkeypatch.setitem(matplotlib.rcParams, "image.origin", origin)
    sheet, image = Sheet(100, 100, LIGHT), np.zeros((20, 20))
    image[:10, :10] = 1
    sheet.image(sheet.area, LIGHT.ink(image))
    canvas = FigureCanvasAgg(as_figure(sheet))
    canvas.draw()
    assert (np.asarray(canvas.buffer_rgba())[30::60, 30::60, 0] < 100).tolist() == [
        [True, False],
        [False, False],
    ]


def test_an_exported_line_ends_where_its_chart_does():
    sheet = Sheet(100, 100, LIGHT)
    sheet.lines([[(50, 0), (50, 100)]], "#000000", 9, inside=sheet.whole.inset(bottom=50))
    canvas = FigureCanvasAgg(as_figure(sheet))
    canvas.draw()
    assert np.asarray(canvas.buffer_rgba())[30::60, 62, 0].tolist() == [0, 255]


def test_figures_for_a_notebook(models, few):
    figures, model, digit = digitpad.figures, models["course"], few.examples[0]
    for figure in (
        figures.hidden_units(model),
        figures.curves(model, models["deep"]),
        figures.confusion(digitpad.evaluate(few, model)),
        figures.gallery(model, few),
        figures.reading(model, digit),
        figures.forward_pass(model, digit),
        figures.evidence(model, digit),
        figures.backpropagation(model, digit, 3),
    ):
        assert figure._repr_png_().startswith(b"\x89PNG")


USERS_SETTINGS = {
    "image.origin": "lower",
    "text.usetex": True,
    "text.antialiased": False,
    "font.family": "serif",
    "font.sans-serif": ["DejaVu Sans Mono"],
    "font.weight": "bold",
    "axes.grid": True,
    "axes.xmargin": 0.4,
    "xtick.labeltop": True,
    "lines.marker": "o",
    "figure.autolayout": True,
    "figure.frameon": False,
    "path.sketch": (1, 100, 2),
    "savefig.bbox": "tight",
    "savefig.dpi": 20,
    "savefig.transparent": True,
}


@pytest.mark.parametrize("name", ["hidden_units", "curves"])
def test_the_users_matplotlib_settings_neither_matter_nor_change(models, name):
    def pictures():
        figure = getattr(digitpad.figures, name)(models["course"])
        file, canvas = io.BytesIO(), FigureCanvasAgg(figure)
        canvas.draw()
        on_screen = bytes(canvas.buffer_rgba())
        figure.savefig(file)
        return on_screen, file.getvalue(), figure.get_tightbbox().bounds

    expected = pictures()
    with matplotlib.rc_context(USERS_SETTINGS):
        before = {key: matplotlib.rcParams[key] for key in USERS_SETTINGS}
        assert pictures() == expected
        assert {key: matplotlib.rcParams[key] for key in USERS_SETTINGS} == before
