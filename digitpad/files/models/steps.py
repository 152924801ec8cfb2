"""Someone else's network as a list of steps, which may be more than a `Model` can hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from digitpad import network
from digitpad.errors import BadInput
from digitpad.network import Array


class Dense(NamedTuple):
    weights: Array  # a row for each unit
    bias: Array

    def __call__(self, x: Array) -> Array:
        return x @ self.weights.astype(x.dtype, copy=False).T + self.bias.astype(x.dtype)


class Scale(NamedTuple):
    """A rescaling, or batch normalisation once training is over."""

    times: Array | float = 1.0
    plus: Array | float = 0.0

    def __call__(self, x: Array) -> Array:
        if np.all(self.times == 1) and not np.any(self.plus):  # as for most networks' inputs
            return x
        # Before it is flattened, an image may have a number for each of its columns.
        times, plus = (np.resize(part, x.shape[1]).astype(x.dtype) for part in self)
        scaled = x * times
        scaled += plus
        return scaled


class Bend(NamedTuple):
    """An activation function."""

    name: str
    g: Callable[[Array], Array]
    like: str = "relu"  # the nearest of digitpad's kinds of unit

    def __call__(self, x: Array) -> Array:
        return self.g(x).astype(x.dtype, copy=False)


class Standardise(NamedTuple):
    """Layer normalisation: each digit's own numbers get a mean of 0 and a spread of 1."""

    epsilon: float = 1e-5

    def spread(self, x: Array) -> Array:
        return np.sqrt(x.var(1, keepdims=True) + self.epsilon)

    def __call__(self, x: Array) -> Array:
        return (x - x.mean(1, keepdims=True)) / self.spread(x)


Step = Dense | Scale | Bend | Standardise


class Design(NamedTuple):
    """One way to put a file's arrays together."""

    steps: Sequence[Step | None]  # None is an activation that the file does not name
    remarks: tuple[str, ...] = ()  # what is unusual in this way of taking them
    arrays: frozenset[str] = frozenset()  # the names of those that it uses

    @property
    def layers(self) -> list[Dense]:
        return [step for step in self.steps if isinstance(step, Dense)]


@dataclass(frozen=True)
class Contents:
    """What a reader finds in a file: loose arrays by name, or a network that it spells out."""

    arrays: dict[str, Array] = field(default_factory=dict)
    design: Design | None = None


class Convolutional(BadInput):
    def __init__(self) -> None:
        super().__init__("it is a convolutional network, and digitpad opens only dense ones")


def cannot_follow(what: str) -> BadInput:
    return BadInput(
        f"it has {what}, which digitpad cannot reproduce; it opens plain stacks of dense layers"
    )


def dense(weights: Array, bias: Array | None = None) -> Dense:
    bias = np.zeros(1) if bias is None else bias.ravel()
    wide_enough = np.result_type(weights, np.float32)
    return Dense(weights.astype(wide_enough), np.broadcast_to(bias, len(weights)).astype(float))


def batch_norm(
    gamma: Array | float, beta: Array | float, mean: Array, variance: Array, epsilon: float
) -> Scale:
    times = gamma / np.sqrt(variance.astype(float) + epsilon)
    return Scale(times, beta - times * mean)


def leaky(slope: Array | float) -> Bend:
    return Bend("leaky ReLU", lambda z: np.where(z > 0, z, np.ravel(slope) * z))


def elu(alpha: float = 1.0) -> Bend:
    return Bend("ELU", lambda z: np.where(z > 0, z, alpha * np.expm1(np.minimum(z, 0))))


def clipped(top: float) -> Bend:
    return Bend("capped ReLU", lambda z: z.clip(0, top))


RELU = Bend("ReLU", network.relu)
SIGMOID = Bend("sigmoid", network.sigmoid, like="sigmoid")
TANH = Bend("tanh", np.tanh, like="tanh")
SOFTMAX = Bend("softmax", network.softmax, like="sigmoid")
OURS = {"relu": RELU, "sigmoid": SIGMOID, "tanh": TANH}

# By their names in Keras and ONNX, in lower case and without underscores.
BENDS = OURS | {
    "softmax": SOFTMAX,
    "logsoftmax": SOFTMAX,  # the same outputs, written as logarithms
    "leakyrelu": leaky(0.2),
    "relu6": clipped(6),
    "elu": elu(),
    "selu": Bend("SELU", lambda z: 1.0507 * elu(1.6733)(z)),
    "gelu": Bend("GELU", lambda z: z * network.sigmoid(1.5958 * (z + 0.044715 * z * z * z))),
    "silu": (_SILU := Bend("SiLU", lambda z: z * network.sigmoid(z))),
    "swish": _SILU,
    "softplus": Bend("softplus", lambda z: np.logaddexp(z, 0)),
    "mish": Bend("mish", lambda z: z * np.tanh(np.logaddexp(z, 0))),
    "softsign": Bend("softsign", lambda z: z / (1 + np.abs(z)), like="tanh"),
}


def run(steps: Sequence[Step], x: Array) -> Array:
    for step in steps:
        x = step(x)
    return x
