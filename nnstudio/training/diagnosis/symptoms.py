"""What can be wrong inside one layer. The checks find these, and the remedies undo them."""

import numpy as np

from nnstudio.network.arrays import Array, Indices, Mask
from nnstudio.network.model import Layer, Network
from nnstudio.training.diagnosis.probe import can_learn

_FLAT_BEYOND = {"sigmoid": 5.0, "tanh": 2.5}  # |z| at which the slope is under 3% of its peak
_SATURATED_SHARE = 0.85


def dead_neurons(network: Network, layer: int, z: Array) -> Indices:
    """ReLUs that give 0 for every row."""
    if network.layers[layer].activation != "relu":
        return np.empty(0, np.intp)
    return np.flatnonzero((z.max(axis=0) <= 0) & can_learn(network, layer))


def is_saturated(layer: Layer, z: Array) -> bool:
    limit = _FLAT_BEYOND.get(layer.activation)
    return limit is not None and bool(np.mean(np.abs(z) > limit) >= _SATURATED_SHARE)


def twins(network: Network, layer: int) -> Indices:
    """Neurons that share their bias and all weights, in and out, with another of the layer."""
    bias = network.layers[layer].bias
    # Equal columns have equal weighted sums, and unequal ones almost never do.
    marks: Array = np.zeros(network.sizes[layer]) + (0 if bias is None else bias)
    for each in network.incoming(layer):
        marks += _fingerprints(each.weights)
    if not _repeated(marks).any():
        return np.empty(0, np.intp)
    for each in network.outgoing(layer):
        marks += np.e * _fingerprints(each.weights.T)  # e, so that in and out cannot cancel
    return np.flatnonzero(_repeated(marks) & can_learn(network, layer))


def _fingerprints(weights: Array) -> Array:
    marks: Array = np.sin(np.arange(1, len(weights) + 1)) @ weights
    return marks


def _repeated(marks: Array) -> Mask:
    order = np.argsort(marks)
    ranked = marks[order]
    same = np.diff(ranked) <= 1e-12 * np.abs(ranked[1:])
    repeated = np.zeros(len(marks), bool)
    repeated[order[1:][same]] = repeated[order[:-1][same]] = True
    return repeated
