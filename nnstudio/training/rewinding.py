"""Putting back the weights from before training, in a network that may have changed since."""

from dataclasses import replace

import numpy as np

from nnstudio.network.arrays import Indices, safe_mean
from nnstudio.network.model import Connection, Layer, Network


def rewind(network: Network, start: Network) -> Network:
    """Each weight and bias that `start` also has takes its value there. All else stays."""
    was_at = {layer.key: at for at, layer in enumerate(start.layers)}

    def rewound_layer(layer: Layer) -> Layer:
        if layer.bias is None or layer.key not in was_at:
            return layer
        old = start.layers[was_at[layer.key]]
        old_bias = np.zeros(()) if old.bias is None else old.bias
        if layer.bias_kind == "shared":
            return replace(layer, bias=np.array(safe_mean(old_bias)))
        places = _places(layer, old)
        values = np.broadcast_to(old_bias, old.size)[places]
        return replace(layer, bias=np.where(places >= 0, values, layer.bias))

    def rewound_connection(connection: Connection) -> Connection:
        sender, receiver = (network.layers[at] for at in connection.ends)
        old = start.connection(was_at.get(sender.key, -1), was_at.get(receiver.key, -1))
        if old is None:
            return connection
        rows = _places(sender, start.layers[old.source])[:, np.newaxis]
        columns = _places(receiver, start.layers[old.target])
        existed = (rows >= 0) & (columns >= 0) & old.present[rows, columns]
        weights = np.where(existed, old.weights[rows, columns], connection.weights)
        return connection.with_weights(weights)

    layers = tuple(map(rewound_layer, network.layers))
    return Network(layers, tuple(map(rewound_connection, network.connections)))


def _places(layer: Layer, old: Layer) -> Indices:
    """Where each neuron stood in the old layer; −1 for a new one."""
    place = {key: at for at, key in enumerate(old.neuron_keys)}
    return np.array([place.get(key, -1) for key in layer.neuron_keys])
