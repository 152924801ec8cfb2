import numpy as np
import pytest

import digitpad
from digitpad import bundled, network, progress
from digitpad.digits import NOT_A_DIGIT, DigitSet, Drawing
from digitpad.errors import BadInput, Cancelled, Diverged
from digitpad.training.recipes import RECIPES
from digitpad.training.settings import choose
from digitpad.training.training_set import gather
from tools.hands import styled

QUICK = {"gd": 150, "cg": 30, "lbfgs": 40, "adam": 400}


def same_weights(a, b):
    return all(map(np.array_equal, a.thetas, b.thetas))


@pytest.mark.parametrize("optimizer", QUICK)
@pytest.mark.parametrize("hidden", [0, 25, (20, 15)])
def test_every_optimiser_lowers_the_real_cost(optimizer, hidden, monkeypatch):
    monkeypatch.setattr("digitpad.training.run.SNAPSHOTS", 8)
    seen = []
    steps = QUICK[optimizer]
    model = digitpad.train(
        "course", optimizer=optimizer, hidden=hidden, iterations=steps, watch=seen.append
    )
    assert [seen[0].point.step, seen[-1].point.step] == [0, steps]
    assert model.record.curve[-1].cost < 0.3 * seen[0].point.cost
    # What is plotted, in a warm-up too, is J for the weights that are shown.
    for snapshot in seen[:: len(seen) // 3]:
        exact = digitpad.evaluate("course", snapshot.model, lam=2)
        assert snapshot.point.cost == pytest.approx(exact.cost, rel=1e-4)
    assert model.record.curve[-1].cost == pytest.approx(
        digitpad.evaluate("course", model, 2).cost, abs=1e-12
    )


@pytest.mark.parametrize(
    ("recipe", "optimizer"), [("pad", "adam"), *(("course", o) for o in QUICK)]
)
def test_a_seed_repeats_a_run(recipe, optimizer):
    a, b, other = (
        digitpad.train(recipe, optimizer=optimizer, iterations=12, seed=s) for s in (3, 3, 4)
    )
    assert same_weights(a, b)
    assert not same_weights(a, other)


def test_lbfgs_starts_at_random_and_ends_free_in_all_inputs():
    seen = []
    model = digitpad.train("course", optimizer="lbfgs", iterations=150, seed=5, watch=seen.append)
    start = network.random_start((400, 25, 10), np.random.default_rng(5))
    assert np.array_equal(seen[0].model.thetas[0], start[0])
    digits = bundled.load("course")
    cost, gradients = network.cost_and_gradient(
        model.thetas, digits.inputs("course"), np.eye(10)[digits.labels], 2
    )
    assert cost < 0.47
    assert np.abs(gradients[0]).max() < 2e-3


def test_the_course_recipe_beats_the_courses_training_accuracy():
    last = digitpad.train("course").record.curve[-1]
    assert last.train_accuracy > 0.9752 > last.held_out_accuracy > 0.93


def test_the_pad_recipe_learns_digits_and_refuses_scribbles():
    model = digitpad.train(iterations=3000)
    assert model.record.curve[-1].held_out_accuracy > 0.96
    assert digitpad.evaluate(bundled.scribbled(600, seed=9), model).refused > 0.7


def test_a_cancelled_run_keeps_what_it_has_learnt():
    def listen(fraction):
        if fraction and fraction >= 0.05:
            raise Cancelled

    with progress.listening(listen):
        model = digitpad.train("course")
    assert model.record.stopped
    assert model.record.curve[-1].step == 20
    assert same_weights(model, digitpad.train("course", stop_after=20))


def test_training_further_starts_from_the_model(models):
    seen = []
    further = digitpad.train(
        start=models["deep"], optimizer="lbfgs", iterations=10, watch=seen.append
    )
    assert same_weights(seen[0].model, models["deep"])
    assert further.record.curve[-1].cost < seen[0].point.cost
    with pytest.raises(BadInput, match="400-30-12-10"):
        digitpad.train("pad", start=models["deep"])


@pytest.mark.parametrize("optimizer", ["gd", "adam"])
@pytest.mark.parametrize("rate", [1e3, 1e38])
def test_a_diverged_run_is_an_error_that_keeps_its_curve(optimizer, rate):
    with pytest.raises(Diverged, match="smaller learning rate") as caught:
        digitpad.train("course", optimizer=optimizer, rate=rate, iterations=100, examples=500)
    curve = caught.value.record.curve
    assert curve[0].step == 0
    assert np.isfinite(np.array(curve, float)).all()
    assert rate == 1e38 or curve[-1].cost > 10 * curve[0].cost
    assert digitpad.figures.curves(caught.value, "course").axes


def test_a_start_too_large_to_count_is_refused():
    with pytest.raises(BadInput, match="starting weights"):
        digitpad.train("course", hidden=[20] * 6, activation="relu", init_scale=1e6, examples=50)


def test_cg_is_as_quick_as_in_a_students_notebook():
    for steps, right in ((50, 0.956), (100, 0.975)):
        last = digitpad.train("course", iterations=steps).record.curve[-1]
        assert last.train_accuracy == pytest.approx(right, abs=0.012)


def test_relu_and_softmax_pass_94_percent():
    units = {"activation": "relu", "output": "softmax", "hidden": 100}
    model = digitpad.train("course", optimizer="adam", batch=64, **units)
    assert digitpad.evaluate("mnist-test", model).accuracy > 0.94


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("output", network.OUTPUTS)
def test_the_validation_cost_is_evaluates_without_the_penalty(recipe, output):
    seen, held = [], gather(choose(recipe)).held_out
    model = digitpad.train(
        recipe, output=output, lam=50, iterations=2, examples=200, watch=seen.append
    )
    assert len(seen) == 3
    for each in (*(snapshot.model for snapshot in seen), model):
        cost = digitpad.evaluate(held, each).cost
        assert each.record.curve[-1].held_out_cost == pytest.approx(cost, rel=1e-4)


def test_lambda_cures_the_overfitting_of_100_digits():
    free, held_back = (
        digitpad.train("course", examples=100, lam=lam, iterations=100).record.curve
        for lam in (0, 0.1)
    )
    assert free[-1].train_cost < 0.01
    assert free[-1].held_out_cost > 1.3 * min(point.held_out_cost for point in free)
    assert held_back[-1].held_out_cost < 0.8 * free[-1].held_out_cost


def test_examples_are_seeded_stratified_and_nested():
    def chosen(count, seed=0):
        (digits,) = gather(choose("course", examples=count, seed=seed)).sets
        assert (len(digits), np.ptp(digits.counts[:10]) <= 1) == (count, True)
        return set(digits.fingerprints)

    assert chosen(7) < chosen(100) < chosen(1005)
    assert chosen(100) == chosen(100) != chosen(100, seed=1)


@pytest.mark.parametrize("optimizer", QUICK)
@pytest.mark.parametrize("hidden", [25, (7, 5)])
def test_a_start_of_zeros_leaves_the_hidden_units_alike(optimizer, hidden):
    model = digitpad.train(
        "course", hidden=hidden, optimizer=optimizer, init_scale=0, examples=300, iterations=200
    )
    assert model.thetas[0].any()
    for theta in model.thetas[:-1]:
        assert np.ptp(theta, axis=0).max() < 1e-4


def test_the_recipes_keep_validation_and_test_digits_out_of_training():
    kept = {
        d.tobytes()
        for name in ("validation", "test")
        for d in bundled.load(f"mnist-{name}").examples
    }
    for name in RECIPES:
        training_set = gather(choose(name))
        assert not any(d.tobytes() in kept for digits in training_set.sets for d in digits.examples)


@pytest.mark.parametrize("name", ["pad", "course"])
@pytest.mark.parametrize(
    ("style", "label"), [("1 long-flag", 7), ("0 slashed", NOT_A_DIGIT), ("? heart", 8)]
)
def test_a_lesson_is_learnt_and_the_rest_is_kept(models, name, style, label):
    before = models[name]
    after = digitpad.teach(DigitSet.from_drawings("", [Drawing(styled(style), label)]), before)
    assert digitpad.read(styled(style), after)[0].text == "0123456789?"[label]
    accuracy = [digitpad.evaluate("mnist-validation", model).accuracy for model in (before, after)]
    assert accuracy[0] - accuracy[1] < 0.004


@pytest.mark.parametrize(
    ("recipe", "activation", "output"),
    [("pad", "relu", "softmax"), ("course", "tanh", "softmax"), ("mnist", "relu", "sigmoid")],
)
def test_any_kind_of_network_can_be_taught(recipe, activation, output):
    units = {"activation": activation, "output": output}
    before = digitpad.train(recipe, optimizer="adam", iterations=600, **units)
    drawings = [Drawing(styled("? heart"), 8), Drawing(styled("0 slashed"), NOT_A_DIGIT)]
    after = digitpad.teach(DigitSet.from_drawings("", drawings), before)
    assert [digitpad.read(each.strokes, after)[0].text for each in drawings] == ["8", "?"]
    accuracy = [digitpad.evaluate("mnist-validation", model).accuracy for model in (before, after)]
    assert accuracy[0] - accuracy[1] < 0.01
