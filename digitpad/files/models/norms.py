"""Normalisation among loose arrays, whose names say what it is but not where it goes."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple

from digitpad.files.models.names import in_order
from digitpad.files.models.steps import (
    Dense,
    Scale,
    Standardise,
    Step,
    batch_norm,
    cannot_follow,
)
from digitpad.network import Array

# The names of γ, β, the mean and the variance, and the usual ε: in PyTorch, and in Keras.
STYLES = (
    (("weight", "bias", "running_mean", "running_var"), 1e-5),
    (("gamma", "beta", "moving_mean", "moving_variance"), 1e-3),
    (("scale", "offset", "mean", "variance"), 1e-14),  # Keras's Normalization, of the inputs
)
MOST_PLACINGS = 4


class Norm(NamedTuple):
    name: str
    width: int
    steps: list[Step]


def take_norms(arrays: dict[str, Array]) -> tuple[list[Norm], dict[str, Array]]:
    """The batch and layer normalisations, and all the other arrays."""
    rest, norms = dict(arrays), []
    for name, (parts, epsilon) in product(in_order(arrays), STYLES):
        found = re.fullmatch(rf"(.*[./])({parts[0]}|{parts[2]})", name)
        if not found or name not in rest or rest[name].ndim != 1:
            continue
        gamma, beta, mean, variance = (rest.get(found[1] + part) for part in parts)
        width, times, plus = len(rest[name]), _or(gamma, 1.0), _or(beta, 0.0)
        steps: list[Step]
        if mean is not None and variance is not None:
            steps = [batch_norm(times, plus, mean, variance, epsilon)]
        elif beta is not None and len(beta) == width:
            steps = [Standardise(epsilon), Scale(times, plus)]
        else:
            continue
        norms.append(Norm(name, width, steps))
        for part in parts:
            rest.pop(found[1] + part, None)
    return norms, rest


def _or(array: Array | None, default: float) -> Array | float:
    return default if array is None else array.astype(float)


def placings(
    layers: Sequence[Dense], norms: Sequence[Norm]
) -> Iterator[tuple[list[Step | None], tuple[str, ...]]]:
    """The layers, gaps for activations, and each norm where its width fits; with a remark."""
    widths = [layers[0].weights.shape[1], *(len(layer.bias) for layer in layers)]
    choices = []
    for width in {norm.width for norm in norms}:
        alike = [norm for norm in norms if norm.width == width]
        places = [i for i, w in enumerate(widths) if w == width]
        if not places and widths[0] % width == 0:  # for the whole image, or for each column
            places = [0]
        if len(places) < len(alike):
            raise cannot_follow(f"a normalisation, {alike[-1].name}, that fits none of its layers")
        choices.append(
            [dict(zip(at, alike, strict=True)) for at in combinations(places, len(alike))]
        )
    for choice in islice(product(*choices), MOST_PLACINGS):
        at = {place: norm.steps for part in choice for place, norm in part.items()}
        is_hidden = any(0 < place < len(layers) for place in at)
        for side in ("before", "after") if is_hidden else ("",):
            steps: list[Step | None] = [*at.get(0, [])]
            for place, layer in enumerate(layers, 1):
                gap, norm = [None] if place < len(layers) else [], at.get(place, [])
                steps += [layer, *gap, *norm] if side == "after" else [layer, *norm, *gap]
            yield steps, (f"normalisation {side} each activation",) if side else ()
