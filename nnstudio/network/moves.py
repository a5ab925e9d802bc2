"""Edits that move a neuron or a layer to another place in the network."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnstudio.network.arrays import Cells, Seed
from nnstudio.network.edits import with_connection, with_layer
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.parts import Neuron, Renumbering
from nnstudio.network.reshaping import (
    NEW,
    arrange_layers,
    arrange_neurons,
    join_to_next,
    remove_neurons,
    splice_layer,
)


def move_layer(network: Network, layer: int, slot: int, seed: Seed = None) -> Network:
    """Move a layer into the gap before layer `slot`.

    Neighbours that part lose their connection and new neighbours gain one. Skips stay if they
    still run forward.
    """
    if slot in (layer, layer + 1):
        return network
    rng = np.random.default_rng(seed)
    order = [at for at in range(len(network.layers)) if at != layer]
    place = slot if slot < layer else slot - 1
    order.insert(place, layer)
    parted = {(layer - 1, layer), (layer, layer + 1), (slot - 1, slot)}
    kept = tuple(each for each in network.connections if each.ends not in parted)
    moved = arrange_layers(Network(network.layers, kept), order)
    before_old_gap = layer if slot < layer else layer - 1
    for source in (place - 1, place, before_old_gap):
        moved = join_to_next(moved, source, rng)
    return moved


def move_neurons(
    network: Network, neurons: Sequence[Neuron], layer: int, index: int, seed: Seed = None
) -> Network:
    """Move neurons of other layers into `layer`, before its neuron `index`.

    They arrive fully wired, with their names and biases. An edge keeps its weight if its other
    end is joined to the new layer on the same side.
    """
    rng = np.random.default_rng(seed)
    order = list(range(network.sizes[layer]))
    order[index:index] = [NEW] * len(neurons)
    grown = arrange_neurons(network, layer, order, rng)
    for place, neuron in enumerate(neurons, start=index):
        grown = _take_over(grown, neuron, Neuron(layer, place))
    return _retire(grown, neurons, layer, index, rng)


def split_off_neurons(
    network: Network, neurons: Sequence[Neuron], slot: int, seed: Seed = None
) -> Network:
    """Make a new layer of these neurons, in the gap before layer `slot`."""
    rng = np.random.default_rng(seed)
    home = network.layers[neurons[0].layer]
    new = Layer(len(neurons), home.activation, np.zeros(len(neurons)), home.alpha)
    grown = splice_layer(network, slot, new, rng)
    neurons = [old if old.layer < slot else Neuron(old.layer + 1, old.index) for old in neurons]
    for place, neuron in enumerate(neurons):
        grown = _take_over(grown, neuron, Neuron(slot, place))
    return _retire(grown, neurons, slot, 0, rng)


def _take_over(network: Network, old: Neuron, new: Neuron) -> Network:
    """Give a fresh neuron the name, the bias and what it can keep of another's edges."""
    was, now = network.layers[old.layer], network.layers[new.layer]
    labels, bias = list(now.labels), now.bias
    labels[new.index] = was.labels[old.index]
    if bias is not None and bias.ndim:
        bias = bias.copy()
        bias[new.index] = was.bias_of(old.index) or 0
    network = with_layer(network, new.layer, replace(now, labels=tuple(labels), bias=bias))
    had: Cells
    has: Cells
    for before in (*network.incoming(old.layer), *network.outgoing(old.layer)):
        if before.target == old.layer:  # a neuron's incoming edges are a column, its outgoing a row
            ends, had, has = (before.source, new.layer), np.s_[:, old.index], np.s_[:, new.index]
        else:
            ends, had, has = (new.layer, before.target), np.s_[old.index, :], np.s_[new.index, :]
        if after := network.connection(*ends):
            weights, frozen = after.weights.copy(), after.frozen.copy()
            weights[has] = np.where(before.present[had], before.weights[had], weights[has])
            frozen[has] = before.frozen[had]
            network = with_connection(network, Connection.of(*ends, weights, after.present, frozen))
    return network


def _retire(
    network: Network, neurons: Sequence[Neuron], layer: int, index: int, seed: Seed
) -> Network:
    """Remove the neurons, and hand their keys to the ones that took over from `index` on."""
    keys = list(network.layers[layer].neuron_keys)
    keys[index : index + len(neurons)] = [
        network.layers[each.layer].neuron_keys[each.index] for each in neurons
    ]
    shrunk = network
    for home in sorted({each.layer for each in neurons}, reverse=True):
        leaving = {each.index for each in neurons if each.layer == home}
        shrunk = remove_neurons(shrunk, home, leaving, seed)
    now = Renumbering(network, shrunk).layer(layer)
    assert now is not None
    return with_layer(shrunk, now, replace(shrunk.layers[now], neuron_keys=tuple(keys)))
