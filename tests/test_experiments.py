"""The experiments: each shows its lesson, says only what happened, and fits its picture."""

import shlex
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import digitpad
from digitpad import bundled, network, tidiness
from digitpad.digits import targets
from digitpad.model import Model
from digitpad.plots.experiments import experiment
from digitpad.plots.shapes import Lines, Picture
from digitpad.plots.theme import DARK, LIGHT
from digitpad.training.experiments import EXPERIMENTS, run_experiment
from digitpad.training.experiments.sentences import different_units
from digitpad.training.experiments.trials import gradient_sizes
from tests import sheets

# To so many steps.
SHORTENED = {"Sweep λ": 60, "Sweep hidden units": 25, "More digits": 30, "Tidy or not": 2000}


def changed(name, **common):
    plan = EXPERIMENTS[name]
    return replace(plan, common={**plan.common, **common})


@cache
def results(name):
    plan = changed(name, iterations=SHORTENED[name]) if name in SHORTENED else EXPERIMENTS[name]
    return run_experiment(plan)


def with_last(trial, **figures):
    curve = (trial.record.curve[0], trial.last._replace(**figures))
    return trial._replace(record=replace(trial.record, curve=curve))


# The lessons


def test_a_hidden_layer_beats_logistic_regression():
    linear, hidden = results("Hidden layer or none")
    assert len(linear.model.thetas) == 1 and hidden.validation > linear.validation + 0.015


def test_the_best_lambda_lies_between_overfitting_and_underfitting():
    none, *between, most = results("Sweep λ")
    best = max(trial.validation for trial in between)
    assert best > max(none.validation, most.validation) + 0.01
    assert none.train > none.validation + 0.04 and most.train < 0.93


def test_tidy_and_untidy_networks_read_alike_and_look_unlike():
    plain, tidy = trials = results("Tidy or not")
    rough, smooth = (tidiness.roughness(trial.model.thetas[0]) for trial in trials)
    assert abs(plain.validation - tidy.validation) < 0.01 and smooth < 0.8 < 1.1 < rough
    sentence = EXPERIMENTS["Tidy or not"].sentence(trials)
    assert f"roughness is {rough:.2f} and {smooth:.2f}" in sentence
    assert f"{plain.validation:.1%} at tidiness 0 and {tidy.validation:.1%} at" in sentence


def test_more_hidden_units_bring_less_and_less():
    scores = {trial.label: trial.validation for trial in results("Sweep hidden units")}
    assert scores["9"] - scores["2"] > 0.1 > scores["100"] - scores["9"] > 0


def test_more_digits_close_the_gap():
    trials = results("More digits")
    assert [trial.record.m for trial in trials] == [50, 150, 500, 1000, 2500, 5000]
    gaps = [trial.train - trial.validation for trial in trials]
    assert gaps[0] > 0.2 and gaps[-1] < 0.05 and trials[-1].validation > 0.92


def test_gradient_descent_crawls_converges_and_diverges():
    crawling, _, right, wild = results("Learning rate")
    assert all(a.cost > b.cost for a, b in pairwise(crawling.record.curve))
    assert crawling.last.cost > 3 and right.last.cost < 1 and right.validation > 0.9
    assert wild.model is None and wild.last.cost > 3 * wild.record.curve[0].cost


def test_on_equal_passes_a_middling_batch_wins():
    one, ten, *_, whole = trials = results("Batch size")
    assert {t.last.step * t.record.settings.batch / t.record.m for t in trials} == {5}
    assert ten.last.cost < one.last.cost < whole.last.cost / 2

    def rises(trial):
        return sum(b.cost > a.cost for a, b in pairwise(trial.record.curve))

    assert rises(one) > 10 and rises(whole) == 0


def test_only_the_usual_start_learns_at_once():
    zero, tiny, usual, huge = trials = results("Starting weights")
    assert different_units(zero.model) == 1 and different_units(usual.model) == 25
    assert zero.validation < 0.4 and huge.validation < usual.validation - 0.1
    stalled, under_way = (next(p for p in t.record.curve if p.step > 80) for t in (tiny, usual))
    assert stalled.cost > 3 > 2 > under_way.cost and tiny.last.cost < 2
    sentence = EXPERIMENTS["Starting weights"].sentence(trials)
    assert "the zero start leaves the hidden units all alike" in sentence


def test_the_gradient_vanishes_through_sigmoids():
    sigmoid, relu = results("Sigmoid or ReLU")
    assert all(3 * a < b for a, b in pairwise(sigmoid.gradient_sizes))
    assert relu.gradient_sizes[0] > 100 * sigmoid.gradient_sizes[0]
    assert sigmoid.validation < 0.2 and relu.validation > 0.9


def test_gradient_sizes_are_those_of_the_costs_slope():
    digits = bundled.load("course").take(slice(None, None, 100))
    thetas = network.random_start((400, 2, 10), np.random.default_rng(0))
    x, y = digits.inputs("course").astype(float), targets(digits.labels, "sigmoid")

    def cost(nudge):
        (*_, h), z = network.forward([thetas[0], thetas[1] + nudge], x)
        return network.misfit(z, h, y)

    slopes = [(cost(n) - cost(-n)) / 2e-5 for n in 1e-5 * np.eye(30).reshape(30, 10, 3)]
    size = gradient_sizes(Model(thetas, "course"), digits)[1]
    assert size == pytest.approx(np.sqrt(np.mean(np.square(slopes))), rel=1e-4)


# The sentences


@pytest.mark.parametrize("name", EXPERIMENTS)
@given(data=st.data())
def test_a_sentence_tells_of_any_result(name, data):
    plan, trials = EXPERIMENTS[name], []
    for trial in results(name):
        score = data.draw(st.sampled_from([0, 0.123, 0.5, 1]))
        trial = with_last(trial, held_out_accuracy=score, train_cost=7 + score)
        trials.append(trial._replace(model=None) if data.draw(st.booleans()) else trial)
    sentence = plan.sentence(trials)
    assert sentence.endswith(".") and ". " not in sentence
    for trial in trials:
        assert (f"“{plan.name(trial.label)}” diverged" in sentence) == (trial.model is None)
    figures = [
        figure
        for t in trials
        if t.model
        for figure in (f"{t.validation:.1%}", f"{1 - t.validation:.1%}", f"{t.last.train_cost:.2f}")
    ]
    assert not figures or any(figure in sentence for figure in figures)


def test_a_comparison_follows_the_result():
    def sentence(name, index, **figures):
        trials = list(results(name))
        trials[index] = with_last(trials[index], **figures)
        return EXPERIMENTS[name].sentence(trials)

    assert "best at λ = 30 (99.9%)" in sentence("Sweep λ", -1, held_out_accuracy=0.999)
    assert "4 (99.9%); 4 are enough" in sentence("Sweep hidden units", 1, held_out_accuracy=0.999)
    assert "lowest cost is 0.01 with batches of 1,000" in sentence("Batch size", 3, train_cost=0.01)
    sigmoid, relu = results("Sigmoid or ReLU")
    turned = [sigmoid._replace(gradient_sizes=(6, 2)), relu._replace(gradient_sizes=(1, 2000))]
    told = "3 times larger with sigmoid and 2,000 times smaller with ReLU"
    assert told in EXPERIMENTS["Sigmoid or ReLU"].sentence(turned)


# The picture


def drawn(name, trials, size=(640, 380), theme=LIGHT):
    """Fail if any text is small, cut off, or on other text or on units. Gives the texts too."""

    def pictures(sheet):
        return [shape.rect for shape in sheet.shapes if isinstance(shape, Picture)]

    sheet = sheets.drawn(size, experiment, name, trials, theme=theme, kept_clear=pictures)
    return sheet, sheets.words(sheet)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_picture_fits(name):
    trials = results(name)
    drawn(name, trials[:1], (870, 400))
    drawn(name, trials, (1300, 700), DARK)
    sheet, texts = drawn(name, trials)
    assert [spot.key for spot in sheet.spots] == [trial.label for trial in trials if trial.model]
    assert "click" not in " ".join(texts).lower()
    header, *rows = sheet.table()
    last_rows = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    for trial in trials:
        assert last_rows[trial.label]["validation accuracy"] == trial.validation
        assert last_rows[trial.label]["diverged"] == (trial.model is None)


def test_a_diverged_trial_shows_its_curve():
    trials = results("Learning rate")
    sheet, texts = drawn("Learning rate", trials)
    costs = [point.train_cost for point in trials[-1].record.curve]
    curves = [shape.paths[0] for shape in sheet.shapes if isinstance(shape, Lines) and shape.inside]
    assert np.corrcoef(np.log(costs), -curves[-1][:, 1])[0, 1] == pytest.approx(1)
    assert {"diverged", "no network"} <= set(texts)


@pytest.mark.parametrize("name", ["Sweep λ", "Batch size", "Sigmoid or ReLU"])
def test_the_picture_takes_any_network_or_none(name):
    first, *rest = results(name)
    wide = Model(network.random_start((784, 7, 10), np.random.default_rng(0)), "mnist")
    failed = [trial._replace(model=None) for trial in rest[:1]]
    sheet, _ = drawn(name, [first._replace(model=wide), *failed, *rest[1:]])
    assert "784-7-10" in sheet.spots[0].tip


# The window


def run_in(app, name):
    app.view("experiments")
    app.choose("experiment_choice", name)
    app.click("run_experiment")
    app.settle()
    return app["experiment"].data[1]


def names(app):
    return [entry.model.name for entry in app.state.library.entries.values()]


def test_a_network_is_put_on_the_pad_and_kept_once(launch, monkeypatch, command, tmp_path):
    monkeypatch.setitem(EXPERIMENTS, "Learning rate", changed("Learning rate", iterations=20))
    app = launch()
    app.view("experiments")
    assert not app["experiment_hint"].text()
    trials, before = run_in(app, "Learning rate"), names(app)
    assert "Click" in app["experiment_hint"].text()

    app.click_spot("experiment", "2")
    app.settle()
    assert app.state.model.name == "Learning rate: 2"
    assert "“Learning rate: 2” is on the pad" in app["message"].text()
    assert np.array_equal(app.state.model.thetas[0], trials[2].model.thetas[0])
    QTest.keyClick(app["experiment"], Qt.Key.Key_Right)
    QTest.keyClick(app["experiment"], Qt.Key.Key_Return)
    app.settle()
    assert app.state.model.name == "Learning rate: 0.02"
    app.click_spot("experiment", "2")
    app.settle()
    assert app.state.model.name == "Learning rate: 2"
    assert sorted(names(app)) == sorted([*before, "Learning rate: 0.02", "Learning rate: 2"])

    app.state.library.delete_model(app.state.key)
    app.click_spot("experiment", "2")
    app.settle()
    assert app.state.model.name == "Learning rate: 2"

    app.view("runs")
    app.click("copy_command")
    monkeypatch.chdir(tmp_path)
    assert command(*shlex.split(QApplication.clipboard().text())[1:])[0] == 0
    again = digitpad.load_model("model.npz")
    assert all(map(np.array_equal, again.thetas, trials[2].model.thetas))

    app.state.jobs.finish_writes()
    later = launch()
    kept = names(later)
    run_in(later, "Learning rate")
    later.click_spot("experiment", "0.02")
    later.settle()
    assert later.state.model.name == "Learning rate: 0.02" and names(later) == kept


def test_a_stopped_experiment_shows_no_half_trial(app, monkeypatch):
    monkeypatch.setitem(EXPERIMENTS, "Learning rate", changed("Learning rate", iterations=20_000))
    app.view("experiments")
    app.choose("experiment_choice", "Learning rate")
    app.click("run_experiment")
    app.wait(lambda: app["experiment_progress"].value() > 0)
    app.click("stop_experiment")
    app.settle()
    assert app["experiment"].data[1] == [] and app["run_experiment"].isEnabled()
