"""Conjugate gradients and L-BFGS-B: fewer, larger steps, each judged on all the digits.

Both are scipy's. What makes them fast here is the coordinates they are given. The cost
is steep along the few patterns in which digits differ much, and flat along the rest, so
the optimiser's axes are those patterns, each scaled to make the slopes alike. The cost
itself stays the course's J.
"""

from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial

import numpy as np
import scipy.optimize

from digitpad import network, progress
from digitpad.network import Array, Thetas
from digitpad.training.adam import Visit

METHODS = {
    "cg": ("CG", {"gtol": 0}),
    "lbfgs": ("L-BFGS-B", {"gtol": 0, "ftol": 0, "maxcor": 15, "maxfun": 2**31 - 1}),
}

# From a random start, L-BFGS-B first learns from only the strongest patterns, at first in only
# some of the digits. That is several times cheaper a step: (patterns, one digit in, steps).
WARM_UP = ((32, 3, 25), (64, 1, 25), (128, 1, 25))
PATTERNS = 160  # how many are worked out
LARGE = 3000  # digits; fewer are not worth sampling, or sharing between two threads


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
    floor = np.clip(400 * lam / len(x), 0.02, 1)
    stretch = (1 / np.sqrt(np.append(variances, variances[-1] / 2) + floor)).astype(np.float32)
    # The hidden units' outputs are centred too, on their usual value.
    later = [_centring(np.full(len(theta), 0.4)) for theta in thetas[:-1]]
    descend = partial(_descend, optimizer, visit=visit)

    if warm_up and optimizer == "lbfgs" and steps >= 5:
        strongest = patterns[:, : WARM_UP[-1][0]]
        amounts = np.empty((len(x), strongest.shape[1]), np.float32)
        for rows in progress.chunks(len(x), 8192):
            amounts[rows] = x[rows] @ strongest - mean @ strongest
        to_pixels = np.vstack([np.eye(1, 401, dtype=np.float32), strongest.T @ _centring(mean)[1:]])
        longest = steps // 5
        for k, one_in, wanted in WARM_UP:
            some = slice(None, None, one_in if len(x) > LARGE else 1)
            bias, weights = thetas[0][:, 0], thetas[0][:, 1:]
            first = np.column_stack([bias + weights @ mean, weights @ patterns[:, :k]])
            thetas, taken = descend(
                [first, *thetas[1:]],
                [np.diag(np.append(np.float32(1), stretch[:k])), *later],
                np.ascontiguousarray(amounts[some, :k]),
                min(wanted, longest),
                y=np.ascontiguousarray(y[some]),
                lam=lam * len(y[some]) / len(y),
                to_pixels=to_pixels[: 1 + k],
            )
            steps -= taken

    # All directions but the patterns are about equally flat, and share the last stretch.
    axes = _centring(mean)
    along_patterns = patterns * (stretch[:-1] - stretch[-1]) @ (patterns.T @ axes[1:])
    axes[1:] = stretch[-1] * axes[1:] + along_patterns
    descend(thetas, [axes, *later], x, steps, y=y, lam=lam)


def as_in_the_course(start: Thetas, x: Array, y: Array, lam: float, steps: int) -> Thetas:
    """Conjugate gradients with no change of coordinates, in the precision of `x`."""
    axes = [np.eye(theta.shape[1]) for theta in start]
    return _descend("cg", start, axes, x, steps, y=y, lam=lam, visit=lambda weights: None)[0]


def _principal_components(x: Array) -> tuple[Array, Array, Array]:
    """The mean input, the patterns (columns, strongest first) and their variances."""
    sample = x[:: 1 + len(x) // 1500]
    mean = sample.mean(0)
    sample = sample - mean
    # The covariance turns random directions towards the strong patterns. Looking for those
    # only in the span of the results is quicker than finding all 400.
    covariance = sample.T @ sample / len(sample)
    directions = np.random.default_rng(0).standard_normal((400, PATTERNS), np.float32)
    span, _ = np.linalg.qr(covariance @ directions)
    variances, patterns = np.linalg.eigh(span.T @ covariance @ span)
    return mean, span @ patterns[:, ::-1], variances[::-1].clip(0)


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

    def weights(vector: Array) -> Thetas:
        moves = network.roll(vector.astype(x.dtype), layers)
        return [theta + move @ a for theta, move, a in zip(start, moves, axes, strict=True)]

    def on_pixels(vector: Array) -> Thetas:
        first, *rest = weights(vector)
        return [first if to_pixels is None else first @ to_pixels, *rest]

    def cost_and_slope(vector: Array) -> tuple[float, Array]:
        cost, gradient = _in_chunks(weights(vector), x, y, lam, helper)
        pairs = zip(network.roll(gradient, layers), axes, strict=True)
        return cost, network.unroll([g @ a.T for g, a in pairs]).astype(float)

    def after_step(intermediate_result: scipy.optimize.OptimizeResult) -> None:
        visit(partial(on_pixels, intermediate_result.x.copy()))  # scipy reuses the array

    method, options = METHODS[optimizer]
    with ThreadPoolExecutor(1) as helper:
        result = scipy.optimize.minimize(
            cost_and_slope,
            np.zeros(sum(theta.size for theta in start)),
            jac=True,
            method=method,
            callback=after_step,
            options={"maxiter": steps, **options},
        )
    return on_pixels(result.x), result.nit


def _in_chunks(
    thetas: Thetas, x: Array, y: Array, lam: float, helper: Executor
) -> tuple[float, Array]:
    """J and its unrolled gradient, a chunk at a time, so that Stop is heard on any data.

    A second thread takes half of each chunk. The halves, and so the sums, are the same on
    any number of cores.
    """

    def of(start: int, stop: int) -> tuple[float, Array]:
        j, gradients = network.cost_and_gradient(thetas, x[start:stop], y[start:stop], lam, len(x))
        share = (stop - start) / len(x)
        return share * j, share * network.unroll(gradients)

    size = sum(theta.size for theta in thetas)
    cost, gradient = 0.0, np.zeros(size, x.dtype)
    for rows in progress.chunks(len(x), max(256, 200_000_000 // max(size, 10_000))):
        middle = (rows.start + rows.stop) // 2
        if len(x) > LARGE and middle > rows.start:
            other = helper.submit(of, middle, rows.stop)
            parts = [of(rows.start, middle), other.result()]
        else:
            parts = [of(rows.start, rows.stop)]
        for j, part in parts:
            cost += j
            gradient += part
    return cost, gradient
