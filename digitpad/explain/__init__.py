"""The numbers behind the views that explain an answer. `x` is one prepared digit, as a vector."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from digitpad import network
from digitpad.digits import targets
from digitpad.model import Model
from digitpad.network import Array

Unit = tuple[int, int]  # the layer (inputs are layer 0), and the place in it

FADE = 100  # the steps in which ink fades in for `evidence`


def unit_name(model: Model, unit: Unit) -> str:
    layer, i = unit
    if layer == 0:
        return f"pixel ({i // model.side + 1}, {i % model.side + 1})"
    if layer == len(model.layers) - 1:
        return f"output {i}"
    return f"unit {i + 1}" + (f" of layer {layer}" if len(model.layers) > 3 else "")


def activations(model: Model, x: Array) -> list[Array]:
    return [a[0] for a in model.forward(x[None])[0]]


def contributions(model: Model, x: Array) -> list[Array]:
    """For each Θ, every weight times its input. A row, with its bias, adds up to that unit's z."""
    return [theta[:, 1:] * a for theta, a in zip(model.thetas, activations(model, x), strict=False)]


def sums(model: Model, x: Array) -> list[Array]:
    """The z of each layer after the inputs."""
    pairs = zip(model.thetas, activations(model, x), strict=False)
    return [network.weighted_sum(theta, a[None])[0] for theta, a in pairs]


def activation_of(model: Model, x: Array, unit: Unit) -> Callable[[Array], Array]:
    """How a unit's output follows its z. For softmax, that depends on the other outputs' sums."""
    layer, index = unit
    if layer < len(model.thetas):
        return network.ACTIVATIONS[model.activation].g
    others, is_own = sums(model, x)[-1], np.arange(10) == index
    g = network.OUTPUTS[model.output].g
    return lambda z: g(np.where(is_own, z[:, None], others))[:, index]


@dataclass(frozen=True)
class Race:
    """Why the largest output is ahead of the second."""

    winner: int
    runner_up: int
    lead: float  # of the one's z over the other's
    bias: float  # the part of the lead that their biases give
    flows: list[Array]  # for each Θ, each weight's share of the rest of the lead
    activations: list[Array]
    sums: list[Array]


def race(model: Model, x: Array) -> Race:
    """What a hidden unit adds to the lead is shared among the inputs that made it fire.

    The gradient would not do for that: it is nearly zero in just the units that fire most.
    """
    layers, z = activations(model, x), sums(model, x)
    winner, runner_up = np.argsort(-z[-1], kind="stable")[:2].tolist()
    *earlier, last = contributions(model, x)
    # Holding the runner-up down counts for the winner as much as raising it.
    flows = [np.eye(10)[:, [winner]] * (last[winner] - last[runner_up])]
    for products, fired in zip(earlier[::-1], layers[-2:0:-1], strict=True):
        pushes = np.maximum(products * np.sign(fired)[:, None], 0)  # tanh can fire downwards
        shares = pushes / np.maximum(pushes.sum(1, keepdims=True), 1e-300)
        flows.insert(0, flows[0].sum(0)[:, None] * shares)
    lead, bias = (float(each[winner] - each[runner_up]) for each in (z[-1], model.thetas[-1][:, 0]))
    return Race(winner, runner_up, lead, bias, flows, layers, z)


def evidence(model: Model, x: Array, *digits: int) -> list[Array]:
    """For each of `digits`, each pixel's part in raising its z above a blank page's.

    The gradient is averaged while the ink fades in ("integrated gradients"), so the parts add
    up to the whole change even though saturated units have no gradient at the end.
    """
    fading_in = (np.arange(FADE)[:, None] + 0.5) / FADE
    # The first layer's sums grow in step with the ink, so that one number can stand for it.
    bias, weights = model.thetas[0][:, 0], model.thetas[0][:, 1:]
    thetas = [np.column_stack([bias, weights @ x]), *model.thetas[1:]]
    layers, _ = network.forward(thetas, fading_in, model.units)
    found = []
    for digit in digits:  # the slope of its z, in place of the cost's, is what is sent back
        pull = np.eye(10)[[digit] * FADE]
        first = network.backpropagate(thetas, layers, pull, model.units)[0]
        found.append(first.mean(0) @ weights * x)
    return found


def favourites(model: Model, unit: Unit, inputs: Array, count: int) -> Array:
    """The rows of `inputs` that fire a unit most."""
    layer, index = unit
    up_to_it = [*model.thetas[: layer - 1], model.thetas[layer - 1][[index]]]
    _, z = network.forward(up_to_it, inputs, model.units)
    return np.argsort(-z[:, 0])[:count]


@dataclass(frozen=True)
class Backpropagation:
    """One digit's pull on the weights."""

    y: Array
    outputs: Array
    deltas: list[Array]
    gradients: list[Array]
    misfit: float
    penalty: float
    lam: float
    m: int

    @property
    def cost(self) -> float:
        return self.misfit + self.penalty


def backpropagate(model: Model, x: Array, label: int) -> Backpropagation:
    # A model that does not say how it was trained is taken to be exercise 4's.
    lam, m = (model.record.settings.lam or 0.0, model.record.m) if model.record else (1.0, 5000)
    y = targets(np.array([label]), model.output, np.float64)
    layers, z = model.forward(x[None])
    return Backpropagation(
        y[0],
        layers[-1][0],
        [
            delta[0]
            for delta in network.backpropagate(model.thetas, layers, layers[-1] - y, model.units)
        ],
        network.gradient(model.thetas, layers, y, lam, m, model.units),
        network.misfit(z, layers[-1], y, model.units),
        network.penalty(model.thetas, lam, m),
        lam,
        m,
    )


def stepped(model: Model, x: Array, label: int, rate: float) -> Model:
    """A copy of the model after one step of gradient descent on this digit alone."""
    pairs = zip(model.thetas, backpropagate(model, x, label).gradients, strict=True)
    return replace(model, thetas=[theta - rate * gradient for theta, gradient in pairs])
