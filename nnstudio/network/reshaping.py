"""Edits that add, remove or move neurons and layers. All other weights are kept."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Seed
from nnstudio.network.edits import connect, disconnect
from nnstudio.network.initialisers import draw_weights
from nnstudio.network.limits import check_index, check_layer_size, check_size, is_whole
from nnstudio.network.model import Connection, Layer, Network, new_keys

NEW = -1  # in an order of neurons, one that was not there before


def arrange_neurons(
    network: Network, layer: int, order: Sequence[int], seed: Seed = None
) -> Network:
    """Rebuild a layer from its old neurons' indices. `NEW` adds a neuron, fully wired."""
    sizes = [len(order) if at == layer else size for at, size in enumerate(network.sizes)]
    check_size(sizes, (each.ends for each in network.connections))
    rng = np.random.default_rng(seed)
    old = network.layers[layer]
    picks = np.array(order)
    added = picks == NEW
    fresh_keys = iter(new_keys(int(added.sum())))
    bias = old.bias
    if bias is not None and bias.ndim:
        bias = np.where(added, 0.0, bias[picks])
    layers = list(network.layers)
    layers[layer] = replace(
        old,
        size=len(order),
        bias=bias,
        labels=tuple("" if at == NEW else old.labels[at] for at in order),
        neuron_keys=tuple(next(fresh_keys) if at == NEW else old.neuron_keys[at] for at in order),
    )

    def rewired(connection: Connection) -> Connection:
        if layer not in connection.ends:
            return connection
        axis = 0 if layer == connection.source else 1  # senders are rows, receivers columns
        is_new = np.expand_dims(added, 1 - axis)
        weights = connection.weights.take(picks, axis)
        if added.any():
            drawn = draw_weights(sizes[connection.source], layers[connection.target], rng)
            weights = np.where(is_new, drawn, weights)
        present = connection.present.take(picks, axis) | is_new
        frozen = connection.frozen.take(picks, axis) & ~is_new
        return Connection.of(*connection.ends, weights, present, frozen)

    connections = map(rewired, network.connections)
    return Network(tuple(layers), tuple(each for each in connections if each.edge_count))


def resize_layer(network: Network, layer: int, size: int, seed: Seed = None) -> Network:
    """Add or remove neurons at the end of a layer."""
    check_layer_size(size)
    now = network.layer(layer).size
    if size == now:
        return network
    return arrange_neurons(network, layer, [at if at < now else NEW for at in range(size)], seed)


def add_neuron(network: Network, layer: int, index: int, seed: Seed = None) -> Network:
    order = list(range(network.layer(layer).size))
    check_index(index, len(order) + 1, "place for a neuron at")
    order.insert(index, NEW)
    return arrange_neurons(network, layer, order, seed)


def remove_neurons(
    network: Network, layer: int, indices: Collection[int], seed: Seed = None
) -> Network:
    """A layer that loses its last neuron goes too."""
    for index in indices:
        network.check_neuron(layer, index)
    kept = [at for at in range(network.layer(layer).size) if at not in indices]
    return arrange_neurons(network, layer, kept) if kept else remove_layer(network, layer, seed)


def insert_layer(
    network: Network, index: int, size: int, activation: str = "relu", seed: Seed = None
) -> Network:
    """Put a new layer at `index`, in place of the direct connection between its neighbours."""
    check_layer_size(size)
    return splice_layer(network, index, Layer(size, activation, np.zeros(size)), seed)


def splice_layer(network: Network, index: int, layer: Layer, seed: Seed = None) -> Network:
    _check_place(index, len(network.layers) + 1)
    rng = np.random.default_rng(seed)
    order: list[int | Layer] = list(range(len(network.layers)))
    order.insert(index, layer)
    if 0 < index < len(network.layers):
        network = disconnect(network, index - 1, index)
    network = arrange_layers(network, order)
    for source in (index - 1, index):
        network = join_to_next(network, source, rng)
    return network


def remove_layer(network: Network, index: int, seed: Seed = None) -> Network:
    """Take a layer out and join its neighbours again."""
    _check_place(index, len(network.layers))
    return remove_layers(network, {index}, seed)


def remove_layers(network: Network, indices: Collection[int], seed: Seed = None) -> Network:
    """Take layers out, and join the neighbours across each gap."""
    rng = np.random.default_rng(seed)
    kept = [at for at in range(len(network.layers)) if at not in indices]
    network = arrange_layers(network, kept)
    for source, (before, after) in enumerate(pairwise(kept)):
        if after > before + 1:
            network = join_to_next(network, source, rng)
    return network


def arrange_layers(network: Network, order: Sequence[int | Layer]) -> Network:
    """Rebuild from old layers' indices and new layers, with the connections that run forward."""
    layers = [network.layers[entry] if isinstance(entry, int) else entry for entry in order]
    now = {entry: at for at, entry in enumerate(order) if isinstance(entry, int)}
    if now.get(0, 0) > 0:  # the old input now receives values, so it gains a bias
        layers[now[0]] = replace(layers[now[0]], bias=np.zeros(network.sizes[0]))
    if layers:
        layers[0] = replace(
            layers[0], activation="linear", alpha=None, bias=None, freeze_bias=False
        )
    connections = (
        replace(each, source=now[each.source], target=now[each.target])
        for each in network.connections
        if each.source in now and each.target in now and now[each.source] < now[each.target]
    )
    return Network(tuple(layers), tuple(connections))


def join_to_next(network: Network, source: int, seed: Seed) -> Network:
    if 0 <= source < len(network.layers) - 1 and not network.connection(source, source + 1):
        return connect(network, source, source + 1, seed)
    return network


def _check_place(index: int, count: int) -> None:
    if not (is_whole(index) and 0 <= index < count):
        raise StudioError(f"There can be no layer {index} here. The input layer is number 0.")
