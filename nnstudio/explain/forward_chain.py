"""The equations of a forward pass, with the numbers in and then the result.

`terms` caps the length of a written sum.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from nnstudio.explain.definitions import STRAIGHT, branch_at, constant, filled, has_branches
from nnstudio.explain.formula import (
    Atom,
    Fraction,
    Product,
    Role,
    Side,
    Sum,
    Template,
    Term,
    abridged,
    chain,
)
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.wiring import edges_into
from nnstudio.explain.working import Working
from nnstudio.network.arrays import Array
from nnstudio.network.naming import Notation
from nnstudio.network.parts import Bias, Neuron
from nnstudio.numerals import shown_value

_LARGEST_PLAIN_EXPONENT = 15


def weighted_sum(working: Working, neuron: Neuron, terms: int) -> tuple[Side, ...]:
    """Σ w·a + bias over the edges that exist, from every layer that reaches the neuron."""
    network, result = working.network, working.z(neuron, Role.RESULT)
    arriving = network.incoming(neuron.layer)
    count = sum(int(np.count_nonzero(each.present[:, neuron.index])) for each in arriving)
    if not count:
        return (Side.showing(result),)
    products = (
        product(working, working.weight(edge), working.a(edge.start))
        for edge in edges_into(network, neuron)
    )
    written = abridged(products, count, terms, lambda at: subtotal(working, neuron, at, count))
    if (bias := network.layers[neuron.layer].bias_of(neuron.index)) is not None:
        written += (working.number(bias, Bias(neuron.layer, neuron.index)),)
    return chain(Sum(written), result)


def product(working: Working, weight: Atom, value: Atom) -> Product:
    is_row = working.names.notation is Notation.ROW_VECTOR
    return Product((value, weight) if is_row else (weight, value))


def subtotal(
    working: Working, neuron: Neuron, start: int, stop: int, role: Role = Role.PLAIN
) -> Atom:
    """The products from `start` up to `stop`, added up."""
    network, a, index = working.network, working.trace.a, neuron.index
    with np.errstate(all="ignore"):
        products = [
            (each.weights[:, index] * a[each.source][0])[each.present[:, index]]
            for each in network.incoming(neuron.layer)
        ]
        total = np.concatenate(products)[start:stop].sum()

    def revealed() -> Iterator[Quantity]:
        yield Quantity(Kind.SUM, neuron)
        for edge in itertools.islice(edges_into(network, neuron), start, stop):
            yield Quantity(Kind.WEIGHT, edge)
            yield Quantity(Kind.ACTIVATION, edge.start)

    return working.number(total, role=role, reveals=revealed())


def activation(working: Working, neuron: Neuron, terms: int) -> tuple[Side, ...]:
    """The activation's definition, or the branch of it that applies, with z put in."""
    layer = working.network.layers[neuron.layer]
    if layer.activation == "softmax":
        return _softmax(working, neuron, terms)
    z, result = working.z(neuron), working.a(neuron, Role.RESULT)
    text = layer.function.definition
    if z.value is not None:
        text = branch_at(text, z.value)
    # A branch would give away the sign of a hidden z.
    if has_branches(text) or text in ("z", "0", "1"):
        return (Side.showing(result),)
    term = filled(text, {"z": z, "α": constant(layer.effective_alpha)})
    if z.value is None or result.value is None:
        return chain(term, result)
    with np.errstate(all="ignore"):
        seen = np.array([shown_value(z.value, working.decimals)])
        redone = float(layer.function(seen, layer.effective_alpha)[0])
    # A curve only nears a round number: sigmoid(40) is 1 in floating point, but not in truth.
    can_be_exact = layer.activation in STRAIGHT or z.value == 0
    is_equal = can_be_exact and result.exact and (z.exact or redone == result.value)
    return Side.showing(term), Side(result, is_equal)


def softmax_shift(working: Working, layer: int) -> float:
    """What is taken from every z, which changes no result, to keep exp(z) readable."""
    largest = float(working.trace.z[layer].max())
    is_needed = abs(largest) > _LARGEST_PLAIN_EXPONENT
    return largest if is_needed and not working.hides(working.every(Kind.SUM, layer)) else 0.0


def exponential(working: Working, neuron: Neuron) -> Atom:
    power = _exponentials(working, neuron.layer)[neuron.index]
    return working.number(power, neuron, reveals=[Quantity(Kind.SUM, neuron)])


def exponential_sum(working: Working, layer: int, start: int = 0) -> Atom:
    total = _exponentials(working, layer)[start:].sum()
    return working.number(total, reveals=working.every(Kind.SUM, layer))


def _exponentials(working: Working, layer: int) -> Array:
    with np.errstate(all="ignore"):
        powers: Array = np.exp(working.trace.z[layer][0] - softmax_shift(working, layer))
    return powers


def _softmax(working: Working, neuron: Neuron, terms: int) -> tuple[Side, ...]:
    layer = neuron.layer
    z, shift = working.trace.z[layer][0], softmax_shift(working, layer)

    def power(index: int) -> Term:
        each = Neuron(layer, index)
        exponent = working.number(float(z[index]) - shift, each) if shift else working.z(each)
        return Template("exp({})", (exponent,))

    powers = map(power, range(len(z)))
    below = abridged(powers, len(z), terms, lambda at: exponential_sum(working, layer, at))
    return chain(
        Fraction(power(neuron.index), Sum(below)),
        Fraction(exponential(working, neuron), exponential_sum(working, layer)),
        working.a(neuron, Role.RESULT),
    )
