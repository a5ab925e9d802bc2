"""Edits that leave the layers' sizes alone: values, names, activations and single edges.

Each returns a new network that shares every array it did not touch.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network import bulk
from nnstudio.network.activations import activation_named
from nnstudio.network.arrays import Mask, Seed, safe_mean
from nnstudio.network.initialisers import draw_weights
from nnstudio.network.limits import check_size
from nnstudio.network.model import BiasKind, Connection, Layer, Network
from nnstudio.network.parts import Bias, Edge, check_edge


def with_layer(network: Network, index: int, layer: Layer) -> Network:
    layers = list(network.layers)
    layers[index] = layer
    return Network(tuple(layers), network.connections)


def with_connection(network: Network, new: Connection) -> Network:
    """Add or replace a connection. One that has no edges left is dropped."""
    if not new.edge_count:
        return disconnect(network, *new.ends)
    by_ends = {old.ends: old for old in network.connections} | {new.ends: new}
    return Network(network.layers, tuple(by_ends.values()))


def set_activation(network: Network, layer: int, name: str, alpha: float | None = None) -> Network:
    old = network.layer(layer)
    if (old.activation, old.alpha) == (activation_named(name).name, alpha):
        return network
    return with_layer(network, layer, replace(old, activation=name, alpha=alpha))


def set_bias_kind(network: Network, layer: int, kind: BiasKind) -> Network:
    """A shared bias starts as the mean of the separate ones; separate ones start as the shared."""
    old = network.layer(layer)
    if kind == old.bias_kind:
        return network
    mean = 0.0 if old.bias is None else safe_mean(old.bias)
    biases = {"each": np.full(old.size, mean), "shared": np.array(mean), "none": None}
    if kind not in biases:
        raise StudioError(f"“{kind}” is not a kind of bias. Use one of {', '.join(biases)}.")
    return with_layer(network, layer, replace(old, bias=biases[kind]))


def rename_layer(network: Network, layer: int, name: str) -> Network:
    return with_layer(network, layer, replace(network.layer(layer), name=name))


def rename_neuron(network: Network, layer: int, index: int, name: str) -> Network:
    network.check_neuron(layer, index)
    labels = list(network.layers[layer].labels)
    labels[index] = name
    return with_layer(network, layer, replace(network.layers[layer], labels=tuple(labels)))


def set_value(network: Network, part: Edge | Bias, value: float) -> Network:
    """Set a weight or a bias, creating it if it was missing."""
    if isinstance(part, Bias):
        network.check_neuron(part.layer, part.index)
        layer = network.layers[part.layer]
        bias = np.zeros(layer.size) if layer.bias is None else layer.bias.copy()
        bias.flat[part.index if bias.ndim else 0] = value
        return with_layer(network, part.layer, replace(layer, bias=bias))
    check_edge(network, part)
    old = connection_or_empty(network, part.source, part.target)
    cell = part.sender, part.receiver
    weights, present = old.weights.copy(), old.present
    weights[cell] = value
    weights.flags.writeable = False  # spares a second copy of a large matrix
    if not present[cell]:
        present = present.copy()
        present[cell] = True
    return with_connection(network, Connection.of(*old.ends, weights, present, old.frozen))


def add_edges(network: Network, edges: Iterable[Edge]) -> Network:
    """Draw single edges, with weight 1. An edge that exists keeps its weight."""
    for ends, drawn in _edge_masks(network, edges).items():
        old = connection_or_empty(network, *ends)
        if (drawn & ~old.present).any():
            weights = np.where(old.present, old.weights, 1.0)
            new = Connection.of(*ends, weights, old.present | drawn, old.frozen)
            network = with_connection(network, new)
    return network


def remove_edges(network: Network, edges: Iterable[Edge]) -> Network:
    edges = tuple(edges)
    for edge in edges:
        check_edge(network, edge)
    return bulk.remove(network, edges)


def _edge_masks(network: Network, edges: Iterable[Edge]) -> dict[tuple[int, int], Mask]:
    """For each pair of layers that the edges join, which cells of its matrix they are."""
    masks: dict[tuple[int, int], Mask] = {}
    for edge in edges:
        check_edge(network, edge)
        ends = edge.source, edge.target
        if ends not in masks:
            masks[ends] = np.zeros((network.sizes[edge.source], network.sizes[edge.target]), bool)
        masks[ends][edge.sender, edge.receiver] = True
    return masks


def connect(network: Network, source: int, target: int, seed: Seed = None) -> Network:
    """Join two layers fully. Edges that exist keep their weights."""
    old = connection_or_empty(network, source, target)
    if old.present.all():
        return network
    drawn = draw_weights(network.sizes[source], network.layers[target], seed)
    weights = np.where(old.present, old.weights, drawn)
    return with_connection(network, Connection.of(source, target, weights, frozen=old.frozen))


def disconnect(network: Network, source: int, target: int) -> Network:
    for end in (source, target):
        network.layer(end)
    kept = (each for each in network.connections if each.ends != (source, target))
    return Network(network.layers, tuple(kept))


def check_direction(source: int, target: int) -> None:
    if source == target:
        raise StudioError("Neurons of one layer cannot be joined. Connect to a later layer.")
    if source > target:
        raise StudioError("An edge cannot run backward: values only flow on to later layers.")


def connection_or_empty(network: Network, source: int, target: int) -> Connection:
    shape = network.layer(source).size, network.layer(target).size
    if existing := network.connection(source, target):
        return existing
    check_direction(source, target)
    check_size(network.sizes, [*(each.ends for each in network.connections), (source, target)])
    return Connection.of(source, target, np.zeros(shape), present=False)
