"""The edges that meet at a neuron, and the neurons of several layers taken as one vector."""

import bisect
import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from nnstudio.network.model import Network
from nnstudio.network.parts import Edge, Neuron


def edges_into(network: Network, neuron: Neuron) -> Iterator[Edge]:
    """Those that exist, in the order in which a weighted sum is written."""
    for connection in network.incoming(neuron.layer):
        for sender in np.flatnonzero(connection.present[:, neuron.index]):
            yield Edge(connection.source, neuron.layer, int(sender), neuron.index)


def edges_out_of(network: Network, neuron: Neuron) -> Iterator[Edge]:
    for connection in network.outgoing(neuron.layer):
        for receiver in np.flatnonzero(connection.present[neuron.index]):
            yield Edge(neuron.layer, connection.target, neuron.index, int(receiver))


class Stack:
    """The neurons of several layers, one after another."""

    def __init__(self, network: Network, layers: Sequence[int]) -> None:
        self._layers = layers
        self._starts = list(itertools.accumulate((network.sizes[at] for at in layers), initial=0))
        self.size = self._starts[-1]

    def __getitem__(self, place: int) -> Neuron:
        which = bisect.bisect_right(self._starts, place) - 1
        return Neuron(self._layers[which], place - self._starts[which])

    def place_of(self, neuron: Neuron) -> int:
        return self._starts[self._layers.index(neuron.layer)] + neuron.index
