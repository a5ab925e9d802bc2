"""Guesses how a wrong answer came about, by making each of the usual slips and comparing."""

from collections.abc import Iterator

import numpy as np

from nnstudio.explain.earlier import earlier_blank, point_back
from nnstudio.explain.marking import Marker
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.veil import Veil
from nnstudio.network.descent import Descent
from nnstudio.network.naming import Names
from nnstudio.network.parts import Edge, Neuron

_Slips = Iterator[tuple[float, str]]  # what the slip would give, and the hint for it

_MOST_PRODUCTS = 16  # among more, one would match by chance
_LIKENESS = 0.02  # a slip may have been made with rounded numbers
_METHODS = {
    Kind.SUM: "Multiply each value by its weight; add these and any bias.",
    Kind.ACTIVATION: "Put the weighted sum z through the layer's activation.",
    Kind.WEIGHT: "Take the other terms from z, then divide by the value sent.",
    Kind.DELTA: "δ is the arriving error times the activation's slope.",
    Kind.GRADIENT: "Multiply the receiver's δ by the value sent along this edge.",
}


def hint(veil: Veil, names: Names, quantity: Quantity, answer: float) -> str:
    """What probably went wrong, or else the method. It never holds the answer."""
    marker, earlier = veil.marker, earlier_blank(veil, quantity)
    assert marker is not None  # there is a blank
    if earlier and veil.attempt(earlier) is not None:
        return point_back(names, quantity, earlier)
    truth = marker.truth(quantity)
    with np.errstate(all="ignore"):
        slips = [*_slips(marker, quantity), (-truth, "Check the sign.")]
    for value, words in slips:
        is_like = marker.is_near(answer, value) or abs(answer - value) <= _LIKENESS * abs(value)
        if is_like and not marker.is_near(value, truth):
            return words
    if earlier:
        return point_back(names, quantity, earlier)
    if abs(answer - truth) <= min(0.1 * abs(truth), 10.0 ** (1 - marker.decimals)):
        return "Close. Keep more decimals as you work."
    return _METHODS[quantity.kind]


def _slips(marker: Marker, quantity: Quantity) -> _Slips:
    match quantity.kind, quantity.part, marker.descent:
        case Kind.SUM, Neuron() as neuron, _:
            yield from _sum_slips(marker, neuron)
            a = marker.truth(Quantity(Kind.ACTIVATION, neuron))
            yield a, "z is the sum before the activation is applied."
        case Kind.ACTIVATION, Neuron() as neuron, _:
            yield from _activation_slips(marker, neuron)
        case Kind.WEIGHT, Edge() as edge, _:
            yield from _weight_slips(marker, edge)
        case Kind.DELTA, Neuron() as neuron, Descent() as descent:
            yield from _delta_slips(descent, neuron)
        case Kind.GRADIENT, Edge() as edge, Descent() as descent:
            yield from _gradient_slips(marker, descent, edge)


def _sum_slips(marker: Marker, neuron: Neuron) -> _Slips:
    trace, index = marker.trace, neuron.index
    z = marker.truth(Quantity(Kind.SUM, neuron))
    bias = trace.network.layers[neuron.layer].bias_of(index) or 0.0
    yield z - bias, "Did you forget the bias?"
    yield z - 2 * bias, "The bias is added, with its own sign."
    for connection in trace.network.incoming(neuron.layer):
        sent, weights = trace.a[connection.source][0], connection.weights
        products = sent * weights[:, index]
        rest = z - products.sum()
        if len(weights) == len(weights.T):
            yield rest + sent @ weights[index], "Did you read the matrix the wrong way round?"
        yield (
            rest + trace.z[connection.source][0] @ weights[:, index],
            "The layer before sends its activations a, not its sums z.",
        )
        for product in products[:_MOST_PRODUCTS]:
            yield z - 2 * product, "Check the sign of each product."
        for product in products[:_MOST_PRODUCTS]:
            yield z - product, "Is one of the products missing?"


def _activation_slips(marker: Marker, neuron: Neuron) -> _Slips:
    layer = marker.trace.network.layers[neuron.layer]
    sums = marker.trace.z[neuron.layer][0]
    z = float(sums[neuron.index])
    yield z, f"That is z. Now apply {layer.function.title}."
    if layer.activation == "softmax":
        yield np.exp(z), "Divide by the sum of all the layer's exponentials."
        yield z / sums.sum(), "Softmax takes exp of each z first."
        return
    if layer.activation == "relu":
        yield -z, "ReLU does not flip a negative sum: a = max(0, z)."
    if layer.activation == "sigmoid":
        yield 1 / (1 + np.exp(z)), "Check the sign in exp(−z)."
    for slipped, words in _sum_slips(marker, neuron):
        yield layer.function(np.array([slipped]), layer.effective_alpha)[0], words


def _weight_slips(marker: Marker, edge: Edge) -> _Slips:
    weight = marker.truth(Quantity(Kind.WEIGHT, edge))
    sent = marker.truth(Quantity(Kind.ACTIVATION, edge.start))
    bias = marker.trace.network.layers[edge.target].bias_of(edge.receiver) or 0.0
    yield weight + bias / sent, "Did you forget to take the bias from z?"
    yield weight * sent, "That is the product. Divide it by the value sent."
    yield marker.truth(Quantity(Kind.SUM, edge.end)) / sent, "First take the other terms from z."


def _delta_slips(descent: Descent, neuron: Neuron) -> _Slips:
    trace, layer, index = descent.trace, neuron.layer, neuron.index
    slope = "Multiply by the activation's slope at this neuron."
    if layer < len(trace.a) - 1:
        outgoing = trace.network.outgoing(layer)
        yield sum(each.weights[index] @ descent.delta[each.target][0] for each in outgoing), slope
        return
    delta = descent.delta[layer][0, index]
    yield -delta, "Check the sign: the error is a − y, not y − a."
    yield descent.loss.gradient(trace.a[layer], descent.targets)[0, index], slope
    for factor in (2, 0.5):
        yield factor * delta, f"Check the factor in the loss, {descent.loss.definition}."


def _gradient_slips(marker: Marker, descent: Descent, edge: Edge) -> _Slips:
    delta = marker.truth(Quantity(Kind.DELTA, edge.end))
    weight, gradient = marker.truth(Quantity(Kind.WEIGHT, edge)), descent.gradient_of(edge)
    yield delta, "That is δ. Multiply it by the value sent along this edge."
    yield delta * weight, "Multiply δ by the value sent, not by the weight."
    for neuron, kind in ((edge.end, Kind.ACTIVATION), (edge.start, Kind.SUM)):
        yield delta * marker.truth(Quantity(kind, neuron)), "Use the sender's activation."
    yield descent.learning_rate * gradient, "The learning rate is no part of the gradient."
    yield weight - descent.learning_rate * gradient, "That is the new weight, not its gradient."
