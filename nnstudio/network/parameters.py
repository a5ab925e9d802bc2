"""A network's numbers apart from its structure, as the passes and the optimizers want them."""

from dataclasses import dataclass, replace

import numpy as np

from nnstudio.network.arrays import Array, Mask
from nnstudio.network.model import Network


@dataclass(frozen=True)
class Parameters:
    """A matrix for each connection and a bias for each layer, in the network's order."""

    weights: list[Array]
    biases: list[Array | None]

    @classmethod
    def of(cls, network: Network) -> "Parameters":
        weights = [connection.weights for connection in network.connections]
        return cls(weights, [layer.bias for layer in network.layers])

    @classmethod
    def viewing(cls, vector: Array, network: Network) -> "Parameters":
        """Views into one flat vector, so that one array operation updates the whole network."""
        used = 0

        def next_view(like: Array) -> Array:
            nonlocal used
            start, used = used, used + like.size
            return vector[start:used].reshape(like.shape)

        weights = [next_view(connection.weights) for connection in network.connections]
        biases = [None if each.bias is None else next_view(each.bias) for each in network.layers]
        return cls(weights, biases)


def flatten(network: Network) -> Array:
    """Every weight, then every bias, in one new vector."""
    weights = [connection.weights.ravel() for connection in network.connections]
    biases = [layer.bias.ravel() for layer in network.layers if layer.bias is not None]
    return np.concatenate([np.empty(0), *weights, *biases])


def trainable(network: Network) -> Mask:
    """Which entries of the flat vector may change: those neither missing nor frozen."""
    weights = [each.trainable.ravel() for each in network.connections]
    biases = [
        np.full(layer.bias.size, not layer.freeze_bias)
        for layer in network.layers
        if layer.bias is not None
    ]
    return np.concatenate([np.empty(0, bool), *weights, *biases])


def with_trained(network: Network, vector: Array) -> Network:
    """Take the trainable values from a flat vector. All others stay, bit for bit."""
    trained = Parameters.viewing(vector, network)
    connections = (
        old.with_weights(np.where(old.frozen, old.weights, new) if old.frozen.any() else new)
        for old, new in zip(network.connections, trained.weights, strict=True)
    )
    layers = (
        old if new is None or old.freeze_bias else replace(old, bias=new)
        for old, new in zip(network.layers, trained.biases, strict=True)
    )
    return Network(tuple(layers), tuple(connections))
