"""The open blanks that a number is worked out from."""

from collections.abc import Iterator

import numpy as np

from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.veil import Veil
from nnstudio.network.arrays import Mask
from nnstudio.network.naming import Names
from nnstudio.network.parts import Edge, Neuron


def earlier_blank(veil: Veil, quantity: Quantity) -> Quantity | None:
    """Follow open blanks back to one that needs no other. Those answered wrongly come first."""
    found = None
    while needed := list(_open_needs(veil, found or quantity)):
        found = next((each for each in needed if veil.attempt(each) is not None), needed[0])
    return found


def point_back(names: Names, quantity: Quantity, earlier: Quantity) -> str:
    assert isinstance(earlier.part, Neuron)
    place = names.layer_phrase(earlier.part.layer)
    if earlier.kind is Kind.DELTA:
        place = f"δ of {place}"
    elif earlier.part == quantity.part:
        place = "its sum z" if earlier.kind is Kind.SUM else "its activation a"
    return f"Check {place} first: this builds on it."


def _open_needs(veil: Veil, quantity: Quantity) -> Iterator[Quantity]:
    def among(kind: Kind, layer: int, joined: Mask) -> Iterator[Quantity]:
        for index in np.flatnonzero(veil.hidden_neurons(kind, layer) & joined).tolist():
            yield Quantity(kind, Neuron(layer, index))

    kind, part, network = quantity.kind, quantity.part, veil.network
    neuron = part.end if isinstance(part, Edge) else Neuron(part.layer, part.index)
    own = Quantity(Kind.SUM, neuron), Quantity(Kind.ACTIVATION, neuron)
    if kind in (Kind.SUM, Kind.WEIGHT):
        for each in network.incoming(neuron.layer):
            yield from among(Kind.ACTIVATION, each.source, each.present[:, neuron.index])
    elif kind is Kind.ACTIVATION:
        yield from filter(veil.hides, own[:1])
    elif kind is Kind.DELTA:
        yield from filter(veil.hides, own)
        for each in network.outgoing(neuron.layer):
            yield from among(Kind.DELTA, each.target, each.present[neuron.index])
    elif isinstance(part, Edge):
        factors = Quantity(Kind.ACTIVATION, part.start), Quantity(Kind.DELTA, neuron)
        yield from filter(veil.hides, factors)
