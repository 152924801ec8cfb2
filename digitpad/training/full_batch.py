"""Conjugate gradients and L-BFGS-B: fewer, larger steps, each judged on all the digits.

Both are scipy's. What makes them fast here is the coordinates they are given. The cost
is steep along the few patterns in which digits differ much, and flat along the rest, so
the optimiser's axes are those patterns, each scaled to make the slopes alike. The cost
itself stays the course's J.
"""

from functools import partial

import numpy as np
import scipy.optimize

from digitpad import network, progress
from digitpad.network import Array, Thetas
from digitpad.training.adam import Visit

METHODS = {
    "cg": ("CG", {"gtol": 0}),
    "lbfgs": ("L-BFGS-B", {"gtol": 0, "ftol": 0, "maxfun": 2**31 - 1}),
}

# From a random start, L-BFGS-B first learns from only the strongest patterns, which is
# several times cheaper a step: (patterns, steps).
WARM_UP = ((32, 25), (64, 25), (128, 25))


def minimise(
    optimizer: str,
    start: Thetas,
    x: Array,
    y: Array,
    *,
    lam: float,
    steps: int,
    warm_up: bool,
    visit: Visit,
) -> None:
    """Take up to `steps` steps; fewer if the cost can fall no further."""
    thetas: Thetas = [theta.astype(np.float32) for theta in start]
    mean, patterns, variances = _principal_components(x)
    # With a strong penalty, even the faintest patterns have a slope of their own.
    floor = np.clip(250 * lam / len(x), 0.02, 1)
    scale = np.diag(np.append(1, 1.26 / np.sqrt(variances + floor))).astype(np.float32)
    to_pixels = _centring(mean)
    to_pixels[1:] = patterns.T @ to_pixels[1:]
    later = [_centring(np.full(len(theta), 0.5)) for theta in thetas[:-1]]
    descend = partial(_descend, optimizer, y=y, lam=lam, visit=visit)

    if warm_up and optimizer == "lbfgs" and steps >= 5:
        strongest = patterns[:, : WARM_UP[-1][0]]
        amounts = np.empty((len(x), strongest.shape[1]), np.float32)
        for rows in progress.chunks(len(x), 8192):
            amounts[rows] = x[rows] @ strongest - mean @ strongest
        longest = steps // 5
        for k, wanted in WARM_UP:
            bias, weights = thetas[0][:, 0], thetas[0][:, 1:]
            first = np.column_stack([bias + weights @ mean, weights @ patterns[:, :k]])
            thetas, taken = descend(
                [first, *thetas[1:]],
                [scale[: 1 + k, : 1 + k], *later],
                np.ascontiguousarray(amounts[:, :k]),
                min(wanted, longest),
                to_pixels=to_pixels[: 1 + k],
            )
            steps -= taken
    descend(thetas, [np.diag(scale)[:, None] * to_pixels, *later], x, steps)


def as_in_the_course(start: Thetas, x: Array, y: Array, lam: float, steps: int) -> Thetas:
    """Conjugate gradients with no change of coordinates, in the precision of `x`."""
    axes = [np.eye(theta.shape[1]) for theta in start]
    return _descend("cg", start, axes, x, steps, y=y, lam=lam, visit=lambda weights: None)[0]


def _principal_components(x: Array) -> tuple[Array, Array, Array]:
    """The mean input, the patterns (columns, strongest first) and their variances."""
    sample = x[:: 1 + len(x) // 1500]
    mean = sample.mean(0)
    sample = sample - mean
    variances, patterns = np.linalg.eigh(sample.T @ sample / len(sample))
    return mean, np.ascontiguousarray(patterns[:, ::-1]), variances[::-1].clip(0)


def _centring(mean: Array) -> Array:
    """Axes along which a weight moves its bias too, so that the mean input's sum stays put."""
    axes = np.eye(1 + len(mean), dtype=np.float32)
    axes[1:, 0] = -mean
    return axes


def _descend(
    optimizer: str,
    start: Thetas,
    axes: list[Array],
    x: Array,
    steps: int,
    *,
    y: Array,
    lam: float,
    visit: Visit,
    to_pixels: Array | None = None,
) -> tuple[Thetas, int]:
    """Minimise J over each layer's `start + move @ axes`. Gives the weights and the steps taken.

    Where `x` holds amounts of patterns, `to_pixels` turns weights on those into weights on pixels.
    """
    layers = [x.shape[1], *map(len, start)]
    size = sum(theta.size for theta in start)

    def weights(vector: Array) -> Thetas:
        moves = network.roll(vector.astype(x.dtype), layers)
        return [theta + move @ a for theta, move, a in zip(start, moves, axes, strict=True)]

    def on_pixels(vector: Array) -> Thetas:
        first, *rest = weights(vector)
        return [first if to_pixels is None else first @ to_pixels, *rest]

    def cost_and_slope(vector: Array) -> tuple[float, Array]:
        thetas = weights(vector)
        cost, slope = 0.0, np.zeros(size)
        # In chunks, so that memory stays small and Stop is heard, however many digits.
        for rows in progress.chunks(len(x), max(256, 100_000_000 // max(size, 10_000))):
            share = len(y[rows]) / len(y)
            j, gradients = network.cost_and_gradient(thetas, x[rows], y[rows], lam, len(x))
            cost += share * j
            slope += share * network.unroll([g @ a.T for g, a in zip(gradients, axes, strict=True)])
        return cost, slope

    def after_step(intermediate_result: scipy.optimize.OptimizeResult) -> None:
        visit(partial(on_pixels, intermediate_result.x.copy()))  # scipy reuses the array

    method, options = METHODS[optimizer]
    result = scipy.optimize.minimize(
        cost_and_slope,
        np.zeros(size),
        jac=True,
        method=method,
        callback=after_step,
        options={"maxiter": steps, **options},
    )
    return on_pixels(result.x), result.nit
