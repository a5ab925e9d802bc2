"""What to do about each finding, as one edit. Missing edges and frozen values stay as they are."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from nnstudio.document.document import Document
from nnstudio.document.learning.checkup import probe_of
from nnstudio.document.learning.jobs import with_settings
from nnstudio.document.learning.running import reset
from nnstudio.network.arrays import Array, Indices
from nnstudio.network.edits import connect, set_activation, with_connection, with_layer
from nnstudio.network.initialisers import draw_weights
from nnstudio.network.model import Connection, Network
from nnstudio.network.parts import WholeLayer
from nnstudio.network.trace import trace
from nnstudio.numerals import format_significant
from nnstudio.training.diagnosis.checks import FIRM_L2
from nnstudio.training.diagnosis.evidence import Finding, Kind
from nnstudio.training.diagnosis.probe import root_mean_square
from nnstudio.training.diagnosis.symptoms import dead_neurons, is_saturated, twins

_SAFE_RATE = 0.01
_SEED = 1  # not 0, which may have drawn the very weights that failed


@dataclass(frozen=True)
class Remedy:
    label: str  # of its button and of its undo step
    detail: str
    edit: Callable[[Document], Document]


def remedy_for(finding: Finding, document: Document) -> Remedy:
    match finding.kind:
        case Kind.DIVERGENCE:
            rate = min(float(f"{document.training.learning_rate / 10:.3g}"), _SAFE_RATE)
            return Remedy(
                "Lower it and reset",
                f"Lower the learning rate to {format_significant(rate)}, and go back to the "
                "weights from before training.",
                lambda document: with_settings(reset(document), learning_rate=rate),
            )
        case Kind.UNSUITED_LOSS:
            return _suited_output(document)
        case Kind.STEP:
            layers = [part.layer for part in finding.parts if isinstance(part, WholeLayer)]
            detail = "Sigmoid is a smooth step, which has a slope."
            return Remedy("Use Sigmoid", detail, lambda document: _smoothed(document, layers))
        case Kind.IDENTICAL_NEURONS:
            detail = "Draw new weights into and out of the identical neurons."
            return Remedy("Randomise them", detail, _told_apart)
        case Kind.SATURATION:
            detail = "Shrink the weights and biases of saturated layers, until z is about 1."
            return Remedy("Scale weights down", detail, _desaturated)
        case Kind.VANISHING_GRADIENTS:
            detail = f"Connect {document.names.layer_phrase(1)} straight to the output layer."
            return Remedy("Add a skip connection", detail, _bridged)
        case Kind.DEAD_RELUS:
            detail = "Give each dead neuron new weights, and a bias that lets half the rows pass."
            if _rate_kills(document):
                detail += f" Lower the learning rate to {_SAFE_RATE}."
            return Remedy("Revive them", detail, _revived)
        case Kind.OVERFITTING:
            return Remedy(
                "Add an L2 penalty",
                f"Set L2 to {FIRM_L2}. Further training then favours small weights.",
                lambda document: with_settings(document, l2=FIRM_L2),
            )


def _suited_output(document: Document) -> Remedy:
    output = document.network.layers[-1]
    activation, loss = "Linear", "mean squared error"
    if document.data and document.data.table.class_column:
        activation, loss = "Softmax" if output.size > 1 else "Sigmoid", "cross-entropy"

    def suited(document: Document) -> Document:
        network = set_activation(document.network, len(document.network.layers) - 1, activation)
        return with_settings(document.with_network(network), loss=None)

    label = f"Use {loss if activation == output.function.title else activation}"
    return Remedy(label, f"A {activation} output with {loss} suits this data.", suited)


def _smoothed(document: Document, layers: list[int]) -> Document:
    network = document.network
    for at in layers:
        network = set_activation(network, at, "sigmoid")
    return document.with_network(network)


def _bridged(document: Document) -> Document:
    network = document.network
    return document.with_network(connect(network, 1, len(network.layers) - 1, _SEED))


def _told_apart(document: Document) -> Document:
    network, rng = document.network, np.random.default_rng(_SEED)
    for at in range(1, len(network.layers) - 1):
        network = _redrawn(network, at, twins(document.network, at), rng)
    return document.with_network(network)


def _desaturated(document: Document) -> Document:
    network, forward = document.network, probe_of(document).descent.trace
    for at in range(1, len(network.layers) - 1):
        if is_saturated(layer := network.layers[at], forward.z[at]):
            size = root_mean_square(forward.z[at])
            for each in network.incoming(at):
                network = _with_weights(network, each, each.weights / size)
            if layer.bias is not None and not layer.freeze_bias:
                network = with_layer(network, at, replace(layer, bias=layer.bias / size))
            forward = trace(network, forward.a[0])
    return document.with_network(network)


def _revived(document: Document) -> Document:
    if _rate_kills(document):
        document = with_settings(document, learning_rate=_SAFE_RATE)
    network, forward = document.network, probe_of(document).descent.trace
    rng = np.random.default_rng(_SEED)
    a = list(forward.a)  # kept up to date layer by layer: a whole pass for each would be slow
    for at in range(1, len(network.layers) - 1):
        dead = dead_neurons(network, at, _weighted_sums(network, at, a))
        network = _redrawn(network, at, dead, rng)
        layer, z = network.layers[at], _weighted_sums(network, at, a)
        if len(dead) and layer.bias is not None and not layer.freeze_bias:
            bias = layer.bias.copy()
            if bias.ndim:
                bias[dead] -= np.median(z[:, dead], axis=0)
            else:
                bias -= np.median(z)
            network = with_layer(network, at, replace(layer, bias=bias))
        a[at] = layer.function(_weighted_sums(network, at, a), layer.effective_alpha)
    return document.with_network(network)


def _rate_kills(document: Document) -> bool:
    return document.progress is not None and document.training.learning_rate > 10 * _SAFE_RATE


def _weighted_sums(network: Network, layer: int, a: list[Array]) -> Array:
    bias = network.layers[layer].bias
    start = np.zeros_like(a[layer]) + (0.0 if bias is None else bias)
    return sum((a[each.source] @ each.weights for each in network.incoming(layer)), start)


def _redrawn(network: Network, layer: int, neurons: Indices, rng: np.random.Generator) -> Network:
    """New weights into and out of some neurons."""
    if not len(neurons):
        return network
    for each in (*network.incoming(layer), *network.outgoing(layer)):
        cells = np.s_[:, neurons] if each.target == layer else np.s_[neurons, :]
        weights = each.weights.copy()
        weights[cells] = draw_weights(len(weights), network.layers[each.target], rng)[cells]
        network = _with_weights(network, each, weights)
    return network


def _with_weights(network: Network, old: Connection, weights: Array) -> Network:
    return with_connection(network, old.with_weights(np.where(old.frozen, old.weights, weights)))
