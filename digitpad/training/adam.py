"""Adam: many small steps, each judged on one batch (Kingma and Ba, 2015)."""

from collections.abc import Callable, Iterator

import numpy as np

from digitpad import network
from digitpad.network import Array, Thetas
from digitpad.training.feed import Batch

# Called after each step, with a function that gives the weights at that step.
Visit = Callable[[Callable[[], Thetas]], None]


def adam(
    start: Thetas,
    batches: Iterator[Batch],
    mean: Array,
    *,
    lam: float,
    m: int,
    rate: float,
    steps: int,
    visit: Visit = lambda weights: None,
) -> Thetas:
    """The weights after `steps` steps. `mean` is the usual input, `m` the training set's size."""
    layers = [len(mean), *map(len, start)]
    weights = network.unroll(start).astype(np.float32)
    step, momentum, power = np.zeros((3, len(weights)), np.float32)
    thetas, first_step = network.roll(weights, layers), network.roll(step, layers)[0]
    padded_mean = np.append(np.float32(0), mean)

    for t, (x, y) in zip(range(1, steps + 1), batches, strict=False):
        _, gradients = network.cost_and_gradient(thetas, x, y, lam, m)
        # Steps are taken as if the inputs were centred on zero, which learns much faster:
        # otherwise each change of a weight shifts its unit for all digits alike.
        gradients[0] -= gradients[0][:, :1] * padded_mean
        gradient = network.unroll(gradients)

        momentum *= 0.9  # running sums of the gradient and of its square
        momentum += gradient
        gradient *= gradient
        power *= 0.99
        power += gradient
        np.sqrt(power + 1e-14, out=step)
        np.divide(momentum, step, out=step)
        # The rate rises over the first twentieth of the run and then falls towards zero.
        schedule = min(t / (0.05 * steps), (steps + 1 - t) / (0.95 * steps), 1)
        step *= rate * schedule * (1 - 0.99**t) ** 0.5 / (1 - 0.9**t)

        first_step[:, 0] -= first_step @ padded_mean
        weights -= step
        visit(lambda: thetas)
    return thetas
