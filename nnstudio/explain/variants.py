"""New numbers for an exercise: small integers that keep the network alive."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from nnstudio.explain.marking import Marker
from nnstudio.network.arrays import Array
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.parts import Edge, Neuron
from nnstudio.network.trace import Trace

_WEIGHTS = (-2, -1, -1, 1, 1, 2, 2, 3)
_BIASES = (-2, -1, 1, 2)
_INPUTS = (-2, -1, 1, 1, 2, 2, 3, 3)
_SATURATING = ("sigmoid", "tanh", "softmax")
_GENTLE_WEIGHTS = np.array([-1.0, 1.0, -2.0, 2.0])
_LARGEST_SATURATING_SUM = 4
_DRAWS = 40
_MOST_WEIGHTS_PER_LAYER = 3
_MOST_WEIGHTS = 12


class _Draw(NamedTuple):
    layer: Layer
    connections: list[Connection]
    z: Array


def small_inputs(size: int, rng: np.random.Generator) -> Array:
    return rng.choice(_INPUTS, size).astype(np.float64)


def small_target(network: Network, outputs: Array, rng: np.random.Generator) -> Array:
    """A target that the output layer could give, and that it misses."""
    activation, size = network.layers[-1].activation, len(outputs)
    if activation == "softmax":
        return np.asarray(np.arange(size) == rng.integers(size), dtype=np.float64)
    if activation in ("sigmoid", "tanh", "step", "sine"):
        return rng.integers(0, 2, size).astype(np.float64)
    target: Array = np.round(outputs) + rng.choice((-2, -1, 1, 2), size)
    return np.where(target < 0, 1.0, target) if activation == "relu" else target


def small_network(network: Network, inputs: Array, rng: np.random.Generator) -> Network:
    """The same layers and edges. Each layer is the best of several draws for these inputs."""
    layers, values = list(network.layers), [inputs]
    drawn: dict[tuple[int, int], Connection] = {}
    for at, layer in enumerate(network.layers[1:], 1):
        incoming = network.incoming(at)
        draws = (_draw(layer, incoming, values, rng) for _ in range(_DRAWS))
        layers[at], connections, z = min(draws, key=_awkwardness)
        if layer.activation in _SATURATING:
            connections, z = _calmed(connections, values, z)
        drawn.update((each.ends, each) for each in connections)
        values.append(layer.function(z, layer.effective_alpha))
    return Network(tuple(layers), tuple(drawn[each.ends] for each in network.connections))


def saturates(trace: Trace) -> bool:
    """Whether a sum is so large that its activation is all but 0 or 1."""
    return any(
        layer.activation in _SATURATING and np.abs(z).max() > _LARGEST_SATURATING_SUM
        for layer, z in zip(trace.network.layers, trace.z, strict=True)
    )


def weights_to_find(marker: Marker, rng: np.random.Generator) -> list[Edge]:
    """A few weights that the visible values determine: at most one into any neuron."""
    chosen: list[Edge] = []
    for layer, size in list(enumerate(marker.trace.network.sizes))[1:]:
        count = min(max(size // 2, 1), _MOST_WEIGHTS_PER_LAYER)  # the rest keep a sum to ask for
        neurons = (Neuron(layer, index) for index in rng.permutation(size).tolist())
        choices = filter(None, (_findable(marker, neuron) for neuron in neurons))
        chosen += [edges[rng.integers(len(edges))] for edges in islice(choices, count)]
    return sorted(chosen[:_MOST_WEIGHTS])


def _findable(marker: Marker, neuron: Neuron) -> list[Edge]:
    arriving = (
        Edge.between(Neuron(each.source, sender), neuron)
        for each in marker.trace.network.incoming(neuron.layer)
        for sender in np.flatnonzero(
            each.present[:, neuron.index] & marker.is_audible(marker.trace.a[each.source][0])
        ).tolist()
    )
    return list(filter(marker.can_find, arriving))


def _draw(
    layer: Layer, incoming: tuple[Connection, ...], values: list[Array], rng: np.random.Generator
) -> _Draw:
    connections = [each.with_weights(rng.choice(_WEIGHTS, each.weights.shape)) for each in incoming]
    z = np.zeros(layer.size)
    if layer.bias is not None:
        bias = np.asarray(rng.choice(_BIASES, layer.bias.shape), dtype=np.float64)
        layer, z = replace(layer, bias=bias), z + bias
    for each in connections:
        z += values[each.source] @ each.weights
    return _Draw(layer, connections, z)


def _calmed(
    connections: list[Connection], values: list[Array], z: Array
) -> tuple[list[Connection], Array]:
    """Change weights, from the loudest sender down, until each sum is small. Also the new sums."""
    calmed = []
    for each in connections:
        weights, sent = each.weights.copy(), values[each.source]
        for sender in np.argsort(-np.abs(sent), kind="stable"):
            is_large = each.present[sender] & (np.abs(z) > _LARGEST_SATURATING_SUM)
            rest = z - sent[sender] * weights[sender]
            best = np.abs(rest[:, None] + sent[sender] * _GENTLE_WEIGHTS).argmin(axis=1)
            weights[sender, is_large] = _GENTLE_WEIGHTS[best[is_large]]
            z = rest + sent[sender] * weights[sender]
        calmed.append(each.with_weights(weights))
    return calmed, z


def _awkwardness(draw: _Draw) -> float:
    """0 for a layer that is pleasant to work by hand. Falling silent costs more than all else."""
    layer, z = draw.layer, draw.z
    silent = ~Marker.is_audible(layer.function(z, layer.effective_alpha))
    largest = 2 if layer.activation in _SATURATING else 9
    excess = float(np.maximum(np.abs(z) - largest, 0).mean())
    # A rectifier that cuts nothing off teaches nothing, and its slope at 0 is only a convention.
    is_idle = layer.function.rectifier and layer.size > 2 and bool((z > 0).all())
    return (
        100 * silent.all()
        + 20 * max(float(silent.mean()) - 0.4, 0)
        + 10 * excess / (excess + 5)
        + 2 * float((z == 0).mean())
        + is_idle
        + (1 - len(np.unique(z)) / len(z))
    )
