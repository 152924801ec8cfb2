"""Putting loose arrays together as layers. Their shapes and names leave a few ways to try."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain as chain_of
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from digitpad import limits
from digitpad.errors import BadInput
from digitpad.files.models import unrolled
from digitpad.files.models.matrices import check_numbers, wrong_outputs
from digitpad.files.models.names import BIAS, in_order, is_theta, owner, stem
from digitpad.files.models.norms import Norm, placings, take_norms
from digitpad.files.models.search import SIDES
from digitpad.files.models.steps import Convolutional, Dense, Design, cannot_follow, dense, leaky
from digitpad.network import Array

Arrays = dict[str, Array]

FEW = 8  # fewer vectors than this are one for each layer, not one for each unit
MOST_DESIGNS = 32
MOST_ORDERS = 6  # of one group of matrices
MOST_LOOKS = 20_000  # at a next layer; many matrices of one shape could be stacked endlessly
# What training keeps beside the weights, often in the same shapes.
NOT_WEIGHTS = re.compile(
    r"optim|exp_avg|momentum|velocit|grad|loss|accura|cost|error|histor|confusion", re.IGNORECASE
)


class Link(NamedTuple):
    """A matrix in its place in a chain of layers."""

    name: str
    is_turned: bool  # it has a column for each unit, not a row
    has_bias: bool  # among its weights
    units: int


def designs_of(arrays: Arrays, named: Collection[str] = ()) -> list[Design]:
    """The ways in which these arrays could be a network, the likeliest first.

    If the user `named` some of them, the network is one that has a part in those.
    """

    def few(designs: Iterable[Design]) -> list[Design]:
        wanted = (d for d in islice(designs, 10 * MOST_DESIGNS) if not named or d.arrays & {*named})
        return list(islice(wanted, MOST_DESIGNS))

    usable = _usable(arrays, named)
    designs = few(_stacked(usable))
    if designs and len(designs[0].layers[-1].bias) == 10:
        return designs
    rolled = (design for way in unrolled.one_by_one(usable) for design in _stacked(way))
    if designs := few(chain_of(unrolled.all_in_one(usable), rolled)) or designs:
        return designs
    raise _why_not({name: usable[name] for name in named if name in usable} or usable or arrays)


def _usable(arrays: Arrays, named: Collection[str]) -> Arrays:
    """The vectors and matrices that could be weights."""
    if any(re.search(r"weight_hh|recurrent|lstm", name, re.IGNORECASE) for name in arrays):
        raise cannot_follow("a recurrent layer")
    numeric = {name: a for name, a in arrays.items() if a.dtype.kind in "fiu" and a.size}
    # A whole workspace may be saved around the course's matrices.
    if thetas := set(filter(is_theta, named or numeric)):
        if thetas != {"all_theta"}:
            thetas = set(filter(is_theta, numeric)) - {"all_theta"}
        numeric = {n: a for n, a in numeric.items() if n in thetas or BIAS.fullmatch(n)}
    wanted = {n: a for n, a in numeric.items() if not NOT_WEIGHTS.search(n)}
    has_a_layer = any(a.size >= min(SIDES) for a in wanted.values())
    if not has_a_layer or (named and wanted.keys().isdisjoint(named)):  # optimal_W1, say
        wanted = numeric
    usable: Arrays = {}
    for name, array in wanted.items():
        if _is_kernel(name, array):
            raise Convolutional
        is_one_unit = is_theta(name) and array.shape in ((1, 401), (1, 785))
        array = array if is_one_unit else np.atleast_1d(array.squeeze())
        if array.ndim == 3 and array.shape[1] == array.shape[2]:  # a picture for each unit
            array = array.reshape(len(array), -1)
        if array.ndim == 2 and len(array) < FEW and BIAS.fullmatch(name):  # of layers of one size
            usable |= {f"{name}.{i}": row for i, row in enumerate(array)}
        elif array.ndim < 3:
            usable[name] = array
    return usable


def _is_kernel(name: str, array: Array) -> bool:
    if array.ndim < 3 or array.dtype.kind != "f":
        return False
    is_small_square = any(array.shape.count(side) > 1 for side in range(2, 12))
    return "conv" in name.lower() or (array.ndim == 4 and is_small_square)


def _stacked(arrays: Arrays) -> Iterator[Design]:
    norms, rest = take_norms(arrays)
    matrices = {name: a for name, a in rest.items() if a.ndim == 2}
    vectors = {
        n: a for n, a in rest.items() if a.ndim == 1 and (a.dtype.kind == "f" or BIAS.fullmatch(n))
    }
    found = [chain for group in _groups(matrices) for chain in _chains(group, whole=True)]
    chains = [chain for chain in found if chain[-1].units == 10]
    if not chains and not any(map(is_theta, matrices)):
        # Such as a classifier that is saved with the decoder that it was trained beside.
        chains = _chains(matrices, whole=False)
    for chain in dict.fromkeys(chains or [c for c in found if len(c) == len(matrices)]):
        for link in chain:
            check_numbers(link.name, matrices[link.name])
        yield from _designs(chain, matrices, vectors, norms)


def _groups(matrices: Arrays) -> list[Arrays]:
    """All the matrices; then those that are named alike, since a file may hold several networks."""
    groups = {tuple(matrices): matrices}
    if not all(map(is_theta, matrices)):
        for key in (owner, lambda name: re.sub(r"\d+", "", name), _but_first_number):
            alike: dict[str, Arrays] = {}
            for name, matrix in matrices.items():
                alike.setdefault(key(name), {})[name] = matrix
            groups |= {tuple(group): group for group in alike.values()}
    return list(groups.values())[:100]


def _but_first_number(name: str) -> str:
    return re.sub(r"\d+", "", name, count=1)


def _chains(matrices: Arrays, whole: bool) -> list[tuple[Link, ...]]:
    """Orders in which each matrix takes what the last one gives. `whole` leaves none out."""
    looks = iter(range(MOST_LOOKS))

    def onwards(
        chain: tuple[Link, ...], width: int, left: list[str], turn_squares: bool
    ) -> Iterator[tuple[Link, ...]]:
        for name, _ in zip(left, looks, strict=False):
            rest = [other for other in left if other != name]
            for link in _links(name, matrices[name].shape, width, turn_squares):
                yield from onwards((*chain, link), link.units, rest, turn_squares)
        if chain and (not left if whole else width == 10):
            yield chain

    chains: list[tuple[Link, ...]] = []
    if whole and len(matrices) > 20:
        return chains
    for names, width, turn in product((in_order(matrices), list(matrices)), SIDES, (False, True)):
        chains += islice(onwards((), width, names, turn), MOST_ORDERS)
    # An author stores all the layers the same way round, and their biases in the same place.
    return sorted(chains, key=lambda c: len({(link.is_turned, link.has_bias) for link in c}))


def _links(name: str, shape: Sequence[int], width: int, turn_squares: bool) -> Iterator[Link]:
    for is_turned in [turn_squares] if shape[0] == shape[1] else [False, True]:
        units, inputs = shape[::-1] if is_turned else shape
        if inputs in (width, width + 1) and (units <= limits.UNITS.most or is_theta(name)):
            yield Link(name, is_turned, inputs > width, units)


def _designs(
    chain: Sequence[Link], matrices: Arrays, vectors: Arrays, norms: Sequence[Norm]
) -> Iterator[Design]:
    names = [link.name for link in chain]
    if len({owner(name) for name in matrices}) > 1 == len({owner(name) for name in names}):
        norms = [norm for norm in norms if owner(norm.name) == owner(names[0])] or norms
    remarks = []
    if left_out := {stem(name) for name in matrices if name not in names}:
        remarks.append(f"only the matrices {', '.join(names)}")
        left_out -= set(map(stem, names))
        vectors = {name: a for name, a in vectors.items() if stem(name) not in left_out}
    # A PReLU is the one activation that leaves a trace among the weights.
    slopes = [
        vectors[n] for n in in_order(vectors) if n.endswith(".weight") and vectors[n].size == 1
    ]
    bias_places = (0, -1) if any(link.has_bias for link in chain) else (0,)
    for biases, column in product(_biases(chain, vectors), bias_places):
        layers = [
            _layer(link, matrices[link.name], vectors.get(biases.get(link.name, "")), column)
            for link in chain
        ]
        said = [*remarks, *unrolled.BIASES["last" if column == -1 else "first"]]
        if bare := [link.name for link in chain if not link.has_bias and link.name not in biases]:
            said.append("no biases" if bare == names else f"no bias for {', '.join(bare)}")
        for steps, remark in placings(layers, norms):
            if len(slopes) == len(layers) - 1:
                bends = map(leaky, slopes)
                steps = [next(bends) if step is None else step for step in steps]
            yield Design(steps, (*said, *remark), frozenset([*names, *biases.values()]))


def _layer(link: Link, matrix: Array, bias: Array | None, column: int) -> Dense:
    matrix = matrix.T if link.is_turned else matrix
    if link.has_bias:
        return dense(np.delete(matrix, column, axis=1), matrix[:, column])
    return dense(matrix, bias)


def _biases(chain: Sequence[Link], vectors: Arrays) -> list[dict[str, str]]:
    """Ways to give each matrix a vector: the one named like it, or else the next that fits."""
    needy = [link for link in chain if not link.has_bias]
    by_stem = {(stem(name), len(vector)): name for name, vector in vectors.items()}
    named = {
        link.name: by_stem[key]
        for link in needy
        if (key := (stem(link.name), link.units)) in by_stem
    }
    spare = [name for name in vectors if name not in named.values()]
    if named:  # then a layer may well have none, and other vectors are something else
        spare = [name for name in spare if BIAS.fullmatch(name)]
    ways: list[dict[str, str]] = []
    for order in (in_order(spare), spare, in_order(spare)[::-1]):
        way = dict(named)
        for link in needy:
            fitting = (n for n in order if len(vectors[n]) == link.units and n not in way.values())
            if link.name not in way and (name := next(fitting, None)):
                way[link.name] = name
        if way not in ways:
            ways.append(way)
    return ways


def _why_not(arrays: Arrays) -> BadInput:
    """The first thing that keeps these arrays, in the order of their names, from being layers."""
    matrices = {name: arrays[name].shape for name in in_order(arrays) if arrays[name].ndim == 2}
    widths, last = list(SIDES), ""
    for name, shape in matrices.items():
        links = [link for width in widths for link in _links(name, shape, width, False)]
        if not links and last:
            return BadInput(f"{name} is {shape[0]}x{shape[1]}, but {last} has {widths[0]} units")
        if not links:
            break
        widths, last = [links[0].units], name
    if last:
        return wrong_outputs(widths[0])
    held = [f"{name} ({'x'.join(map(str, a.shape)) or 1})" for name, a in arrays.items()]
    return BadInput(
        "a network's first layer takes 784 (28x28) or 400 (20x20) inputs, and it holds "
        + (", ".join([*held[:6], "..."][: min(len(held), 7)]) or "no arrays")
    )
