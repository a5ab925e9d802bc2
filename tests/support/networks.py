"""Random small networks, and comparisons between networks."""

import itertools

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.model import Connection, Layer, Network

quick = settings(max_examples=40, derandomize=True, database=None, deadline=None)
MODEST = st.floats(-2, 2) | st.integers(-2, 2).map(float)
ANY_FINITE = st.floats(allow_nan=False, allow_infinity=False) | MODEST


def _arrays(elements, *shape):
    count = int(np.prod(shape))
    flat = st.lists(elements, min_size=count, max_size=count)
    return flat.map(lambda values: np.reshape(values, shape))


@st.composite
def _layers(draw, numbers, is_input):
    size = draw(st.integers(1, 4))
    name = draw(st.text(max_size=4))
    labels = draw(st.just(()) | st.tuples(*[st.text(max_size=3)] * size))
    if is_input:
        return Layer(size, name=name, labels=labels)
    activation = draw(st.sampled_from(list(ACTIVATIONS)))
    has_alpha = ACTIVATIONS[activation].default_alpha is not None
    alpha = draw(st.none() | st.floats(0, 2)) if has_alpha else None
    bias = draw(_arrays(numbers, size) | _arrays(numbers) | st.none())
    return Layer(size, activation, bias, alpha, draw(st.booleans()), name, labels)


@st.composite
def networks(draw, numbers=MODEST, min_layers=2, max_layers=4):
    """Any activation and kind of bias, with skips, gaps, and missing and frozen edges."""
    count = draw(st.integers(min_layers, max_layers))
    layers = [draw(_layers(numbers, at == 0)) for at in range(count)]
    connections = []
    for source, target in itertools.combinations(range(count), 2):
        shape = layers[source].size, layers[target].size
        present = draw(st.just(True) | _arrays(st.booleans(), *shape) | st.just(False))
        if np.any(present):
            frozen = draw(st.booleans() | _arrays(st.booleans(), *shape))
            weights = draw(_arrays(numbers, *shape))
            connections.append(Connection.of(source, target, weights, present, frozen))
    return Network(tuple(layers), tuple(draw(st.permutations(connections))))


def contents(network):
    """All that a file keeps of a network, as plain values that compare bit for bit."""
    layers = [
        (each.size, each.activation, each.alpha, each.freeze_bias, each.name, each.labels)
        for each in network.layers
    ]
    biases = [
        None if each.bias is None else (each.bias_kind, each.bias.tobytes())
        for each in network.layers
    ]
    connections = [
        (each.ends, each.weights.tobytes(), each.present.tolist(), each.frozen.tolist())
        for each in network.connections
    ]
    return layers, biases, connections


def weights_by_key(network):
    """Each edge's weight by its two neurons' keys, which survive changes of shape."""
    keys = [layer.neuron_keys for layer in network.layers]
    return {
        (keys[each.source][i], keys[each.target][j]): each.weights[i, j]
        for each in network.connections
        for i, j in np.argwhere(each.present)
    }
