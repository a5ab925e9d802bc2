"""Ways to point at a piece of a network. Selection, hovering and formulas all use them."""

from dataclasses import dataclass
from functools import cached_property

from nnstudio.network.model import Network


@dataclass(frozen=True, slots=True, order=True)
class WholeLayer:
    layer: int


@dataclass(frozen=True, slots=True, order=True)
class Neuron:
    layer: int
    index: int


@dataclass(frozen=True, slots=True, order=True)
class Bias:
    """A neuron's bias. Where the layer shares one, every index means that one."""

    layer: int
    index: int


@dataclass(frozen=True, slots=True, order=True)
class WholeConnection:
    source: int
    target: int


@dataclass(frozen=True, slots=True, order=True)
class Edge:
    """From neuron `sender` of layer `source` to neuron `receiver` of layer `target`."""

    source: int
    target: int
    sender: int
    receiver: int

    @classmethod
    def between(cls, start: Neuron, end: Neuron) -> "Edge":
        return cls(start.layer, end.layer, start.index, end.index)

    @property
    def start(self) -> Neuron:
        return Neuron(self.source, self.sender)

    @property
    def end(self) -> Neuron:
        return Neuron(self.target, self.receiver)


@dataclass(frozen=True, slots=True)
class Block:
    """A rectangle of one connection's matrix, however large, without an `Edge` for each cell."""

    source: int
    target: int
    senders: range
    receivers: range

    @property
    def cells(self) -> tuple[slice, slice]:
        return (
            slice(self.senders.start, self.senders.stop),
            slice(self.receivers.start, self.receivers.stop),
        )


@dataclass(frozen=True, slots=True)
class Annotation:
    """Something that stands beside the network, such as a note, by its key."""

    key: int


Part = WholeLayer | Neuron | Bias | WholeConnection | Edge | Block | Annotation


def value_of(network: Network, part: Edge | Bias) -> float | None:
    """An edge's weight or a neuron's bias; None where there is none."""
    if isinstance(part, Bias):
        network.check_neuron(part.layer, part.index)
        return network.layers[part.layer].bias_of(part.index)
    connection = network.connection(part.source, part.target)
    if connection is None:
        return None
    check_edge(network, part)
    cell = part.sender, part.receiver
    return float(connection.weights[cell]) if connection.present[cell] else None


def check_edge(network: Network, edge: Edge) -> None:
    """Both of its neurons must exist; the edge itself need not."""
    network.check_neuron(edge.source, edge.sender)
    network.check_neuron(edge.target, edge.receiver)


class Renumbering:
    """Finds the parts of one network in an edited version of it."""

    def __init__(self, old: Network, new: Network) -> None:
        self._old, self._new = old, new
        self._layers = {layer.key: index for index, layer in enumerate(new.layers)}

    @cached_property
    def _neurons(self) -> dict[int, Neuron]:
        return {
            key: Neuron(at, index)
            for at, layer in enumerate(self._new.layers)
            for index, key in enumerate(layer.neuron_keys)
        }

    def layer(self, index: int) -> int | None:
        return self._layers.get(self._old.layers[index].key)

    def neuron(self, layer: int, index: int) -> Neuron | None:
        keys = self._old.layers[layer].neuron_keys
        now = self.layer(layer)
        if now is not None and self._new.layers[now].neuron_keys is keys:
            return Neuron(now, index)
        return self._neurons.get(keys[index])

    def follow(self, part: Part) -> Part | None:
        """Where `part` is now, or None if it has gone."""
        match part:
            case WholeLayer(layer):
                now = self.layer(layer)
                return None if now is None else WholeLayer(now)
            case Neuron(layer, index):
                return self.neuron(layer, index)
            case Bias(layer, index):
                owner = self.neuron(layer, index)
                return self._if_valued(Bias(owner.layer, owner.index)) if owner else None
            case WholeConnection(source, target):
                first, last = self.layer(source), self.layer(target)
                if first is None or last is None or self._new.connection(first, last) is None:
                    return None
                return WholeConnection(first, last)
            case Edge(source, target, sender, receiver):
                start, end = self.neuron(source, sender), self.neuron(target, receiver)
                return self._if_valued(Edge.between(start, end)) if start and end else None
            case Block():
                return self._block(part)
            case Annotation():
                return part

    def _block(self, block: Block) -> Block | None:
        """A block lasts only while both of its layers keep their neurons."""
        whole = self.follow(WholeConnection(block.source, block.target))
        if not isinstance(whole, WholeConnection):
            return None
        for before, now in ((block.source, whole.source), (block.target, whole.target)):
            if self._old.layers[before].neuron_keys != self._new.layers[now].neuron_keys:
                return None
        return Block(whole.source, whole.target, block.senders, block.receivers)

    def _if_valued(self, part: Edge | Bias) -> Part | None:
        return None if value_of(self._new, part) is None else part
