"""Which value typing goes to: on Enter, and then on Tab."""

from collections.abc import Iterator

import numpy as np

from nnstudio.document.document import Document
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.model import Network
from nnstudio.network.parts import (
    Annotation,
    Bias,
    Edge,
    Neuron,
    Part,
    WholeLayer,
)
from nnstudio.ui.answering import next_blank
from nnstudio.ui.canvas.spots import Role, Spot

_ORDER_OF_BLANKS = (Kind.WEIGHT, Kind.SUM, Kind.ACTIVATION, Kind.DELTA, Kind.GRADIENT)


def main_value(document: Document, part: Part) -> Spot | None:
    """What Enter or a double-click on this part edits."""
    network = document.network
    if isinstance(part, Neuron | Edge):
        asked = (Quantity(kind, part) for kind in _ORDER_OF_BLANKS)
        if blank := next(filter(document.veil.hides, asked), None):
            return Spot.blank(blank)
    match part:
        case Edge():
            return Spot(Role.WEIGHT, part)
        case Neuron(0, _):
            return Spot(Role.INPUT, part)
        case Neuron(layer, index) | Bias(layer, index) if network.layers[layer].bias is not None:
            return Spot(Role.BIAS, Bias(layer, index))
        case Neuron() | WholeLayer():
            return Spot(Role.NAME, part)
        case Annotation():
            return Spot(Role.NOTE, part)
    return None


def blank_instead(document: Document, spot: Spot) -> Spot:
    """A hidden weight is answered, not edited."""
    is_hidden = spot.role is Role.WEIGHT and spot.part in document.veil.hidden_weights
    return Spot(Role.BLANK, spot.part, Kind.WEIGHT) if is_hidden else spot


def neighbour(document: Document, spot: Spot, step: int) -> Spot | None:
    network = document.network
    if spot.quantity:
        blank = next_blank(document, spot.quantity, step)
        return Spot.blank(blank) if blank else None
    if isinstance(spot.part, Edge):
        return Spot(spot.role, _next_edge(network, spot.part, step))
    parts = list(_of_its_kind(network, spot))
    return Spot(spot.role, parts[(parts.index(spot.part) + step) % len(parts)])


def _of_its_kind(network: Network, spot: Spot) -> Iterator[Part]:
    for at, layer in enumerate(network.layers):
        match spot.part:
            case WholeLayer():
                yield WholeLayer(at)
            case Bias(own, index) if layer.bias_kind == "shared":
                yield Bias(at, index if at == own else 0)
            case Bias() if layer.bias_kind == "each":
                yield from (Bias(at, index) for index in range(layer.size))
            case Neuron() if at == 0 or spot.role == Role.NAME:
                yield from (Neuron(at, index) for index in range(layer.size))


def _next_edge(network: Network, edge: Edge, step: int) -> Edge:
    """Edges go in the order of the arithmetic: all into one neuron, then into the next."""
    ordered = [each for at in range(len(network.layers)) for each in network.incoming(at)]
    ordered = [each for each in ordered if each.edge_count]
    at = [each.ends for each in ordered].index((edge.source, edge.target))
    cells = np.flatnonzero(ordered[at].present.T)
    place = int(cells.searchsorted(edge.receiver * network.sizes[edge.source] + edge.sender)) + step
    connection = ordered[at]
    if not 0 <= place < len(cells):
        connection = ordered[(at + step) % len(ordered)]
        cells, place = np.flatnonzero(connection.present.T), 0 if step > 0 else -1
    receiver, sender = divmod(int(cells[place]), network.sizes[connection.source])
    return Edge(*connection.ends, sender, receiver)
