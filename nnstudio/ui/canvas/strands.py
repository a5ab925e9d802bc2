"""Which edges are drawn: all of them where there are few, and otherwise the strongest."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from nnstudio.network.arrays import Array, Indices, Mask
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.parts import Bias, Block, Edge, Neuron

EDGE_BUDGET = 1500  # lines that software rendering can draw well within one frame
_SAMPLE = 20_000
_SMALL_SCALE = 2.0


@dataclass(frozen=True, eq=False)
class Strand:
    """Some edges of one connection. `strength` is each weight over the connection's scale.

    A weight that an exercise hides is NaN.
    """

    ends: tuple[int, int]
    senders: Indices
    receivers: Indices
    weights: Array
    strength: Array
    frozen: Mask
    is_bias: bool = False  # from a +1 node

    @classmethod
    def of(cls, connection: Connection, senders: Indices, receivers: Indices) -> "Strand":
        weights = connection.weights[senders, receivers]
        strength, frozen = weights / _scale(connection), connection.frozen[senders, receivers]
        return cls(connection.ends, senders, receivers, weights, strength, frozen)

    @classmethod
    def of_biases(cls, at: int, layer: Layer) -> "Strand":
        biases = np.broadcast_to(0.0 if layer.bias is None else layer.bias, layer.size)
        strength = biases / max(np.abs(biases).max(), _SMALL_SCALE)
        receivers, frozen = np.arange(layer.size), np.full(layer.size, layer.freeze_bias)
        return cls((at - 1, at), receivers, receivers, biases, strength, frozen, is_bias=True)

    def hiding(self, edges: Collection[Edge]) -> "Strand":
        """Without the weights of these edges, which colour and width would give away."""
        hidden = np.zeros(len(self), bool)
        for edge in edges:
            if (edge.source, edge.target) == self.ends and not self.is_bias:
                hidden |= (self.senders == edge.sender) & (self.receivers == edge.receiver)
        if not hidden.any():
            return self
        weights, strength = np.where(hidden, np.nan, (self.weights, self.strength))
        return replace(self, weights=weights, strength=strength)

    def part(self, at: int) -> Edge | Bias:
        return Bias(self.ends[1], int(self.receivers[at])) if self.is_bias else self.edge(at)

    def __len__(self) -> int:
        return len(self.weights)

    def edge(self, at: int) -> Edge:
        return Edge(*self.ends, int(self.senders[at]), int(self.receivers[at]))


# Connections never change, so what is worked out for one holds for as long as it lives.
_scales: WeakKeyDictionary[Connection, float] = WeakKeyDictionary()
_strongest: WeakKeyDictionary[Connection, Strand] = WeakKeyDictionary()


def _scale(connection: Connection) -> float:
    """The size of weight that gets the boldest line.

    Small connections share a floor, so that equal hand-typed weights look equal everywhere.
    """
    if connection not in _scales:
        largest = max(connection.weights.max(), -connection.weights.min())
        _scales[connection] = max(
            float(largest), _SMALL_SCALE if connection.edge_count <= 100 else 1e-300
        )
    return _scales[connection]


def strongest(connection: Connection, most: int) -> Strand:
    most = min(most, connection.edge_count)
    known = _strongest.get(connection)
    if known is None or len(known) != most:
        cells = _largest_cells(connection.weights, connection.present, most)
        known = Strand.of(connection, *np.divmod(cells, connection.weights.shape[1]))
        _strongest[connection] = known
    return known


def within_block(network: Network, block: Block, most: int) -> list[Strand]:
    connection = network.connection(block.source, block.target)
    if connection is None:
        return []
    cells = _largest_cells(connection.weights[block.cells], connection.present[block.cells], most)
    rows, columns = np.divmod(cells, len(block.receivers))
    strand = Strand.of(connection, rows + block.senders.start, columns + block.receivers.start)
    return [strand] if len(strand) else []


def _largest_cells(matrix: Array, present: Mask, most: int) -> Indices:
    weights = matrix.ravel()
    cells = np.empty(0, np.intp)
    if weights.size > 4 * _SAMPLE:
        # A cut-off guessed from a sample spares ranking a million weights on every frame.
        sample = np.abs(weights[:: weights.size // _SAMPLE | 1])
        cut = np.quantile(sample, 1 - 2 * most / weights.size - 0.001)
        cells = np.flatnonzero((weights > cut) | (weights < -cut))
    if len(cells) < most:
        cells = np.flatnonzero(present)
    if len(cells) > most:
        cells = cells[np.argpartition(-np.abs(weights[cells]), most)[:most]]
    return cells


def within_budget(connections: Sequence[Connection], budget: int = EDGE_BUDGET) -> list[Strand]:
    """Share the budget equally; what a small connection leaves goes to the larger ones."""
    strands = []
    for done, connection in enumerate(sorted(connections, key=lambda each: each.edge_count)):
        strand = strongest(connection, max(1, budget // (len(connections) - done)))
        budget -= len(strand)
        strands.append(strand)
    return [strand for strand in strands if len(strand)]


def touching(
    network: Network, neuron: Neuron, most: int, *, incoming: bool = True, outgoing: bool = True
) -> list[Strand]:
    """A neuron's own edges, or the `most` strongest of them on each connection."""
    strands = []
    arriving = network.incoming(neuron.layer) if incoming else ()
    leaving = network.outgoing(neuron.layer) if outgoing else ()
    for connection in (*arriving, *leaving):
        arrives = connection.target == neuron.layer
        line = np.s_[:, neuron.index] if arrives else np.s_[neuron.index, :]
        others = np.flatnonzero(connection.present[line])
        if len(others) > most:
            others = others[np.argsort(-np.abs(connection.weights[line][others]))[:most]]
        own = np.full_like(others, neuron.index)
        strands.append(Strand.of(connection, *((others, own) if arrives else (own, others))))
    return [strand for strand in strands if len(strand)]


def made_of(network: Network, edges: Iterable[Edge]) -> list[Strand]:
    cells: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for edge in edges:
        cells.setdefault((edge.source, edge.target), []).append((edge.sender, edge.receiver))
    return [
        Strand.of(connection, *np.transpose(pairs))
        for ends, pairs in cells.items()
        if (connection := network.connection(*ends))
    ]
