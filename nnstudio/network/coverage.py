"""Which weights and biases a selection stands for, as masks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from nnstudio.network.arrays import Array, Cells, Mask
from nnstudio.network.model import Network
from nnstudio.network.parts import Bias, Block, Edge, Neuron, Part, WholeConnection, WholeLayer

_ALL = slice(None)


@dataclass(frozen=True)
class Coverage:
    """Masks by a connection's ends and by layer, over values that exist."""

    network: Network
    weights: dict[tuple[int, int], Mask]
    biases: dict[int, Mask]

    @property
    def weight_count(self) -> int:
        return sum(int(np.count_nonzero(mask)) for mask in self.weights.values())

    @property
    def bias_count(self) -> int:
        return sum(int(np.count_nonzero(mask)) for mask in self.biases.values())

    @property
    def frozen_count(self) -> int:
        weights = sum(
            int(np.count_nonzero(each.frozen & self.weights[each.ends]))
            for each in self.network.connections
            if each.ends in self.weights
        )
        return weights + sum(
            int(np.count_nonzero(mask))
            for at, mask in self.biases.items()
            if self.network.layers[at].freeze_bias
        )

    @property
    def frozen(self) -> bool | None:
        """Whether all that can be frozen is, or None if only some is."""
        freezable = self.freezable()
        count = freezable.frozen_count
        if 0 < count < freezable.weight_count + freezable.bias_count:
            return None
        return count > 0

    def freezable(self) -> "Coverage":
        """A layer's biases freeze together, so only those of wholly covered layers are left."""
        whole = {at: mask for at, mask in self.biases.items() if mask.all()}
        return Coverage(self.network, self.weights, whole)

    def common_weight(self) -> float | None:
        """The value that all the covered weights have, if they have one."""
        chosen = (each for each in self.network.connections if each.ends in self.weights)
        return _common((each.weights, self.weights[each.ends]) for each in chosen)

    def common_bias(self) -> float | None:
        layers = self.network.layers
        return _common((np.asarray(layers[at].bias), mask) for at, mask in self.biases.items())


def everything(network: Network) -> list[Part]:
    return [WholeLayer(at) for at in range(len(network.layers))]


def coverage(network: Network, parts: Iterable[Part]) -> Coverage:
    """A neuron or a layer stands for the weights that arrive at it and for its biases."""
    weights: dict[tuple[int, int], Mask] = {}
    biases: dict[int, Mask] = {}
    for part in parts:
        for ends, cells in _weight_cells(network, part):
            if connection := network.connection(*ends):
                if ends not in weights:
                    weights[ends] = np.zeros(connection.present.shape, bool)
                weights[ends][cells] = connection.present[cells]
        if isinstance(part, Bias | Neuron | WholeLayer):
            bias = network.layers[part.layer].bias
            if bias is not None:
                mask = biases.setdefault(part.layer, np.zeros(bias.shape, bool))
                if isinstance(part, WholeLayer) or bias.ndim == 0:
                    mask.fill(True)
                else:
                    mask[part.index] = True
    return Coverage(network, {ends: mask for ends, mask in weights.items() if mask.any()}, biases)


def _weight_cells(network: Network, part: Part) -> Iterator[tuple[tuple[int, int], Cells]]:
    """The ends of each connection that the part touches, and its cells there."""
    match part:
        case Edge(source, target, sender, receiver):
            yield (source, target), (sender, receiver)
        case Block(source, target):
            yield (source, target), part.cells
        case WholeConnection(source, target):
            yield (source, target), (_ALL, _ALL)
        case Neuron(layer, index):
            yield from ((each.ends, (_ALL, index)) for each in network.incoming(layer))
        case WholeLayer(layer):
            yield from ((each.ends, (_ALL, _ALL)) for each in network.incoming(layer))


def _common(masked: Iterable[tuple[Array, Mask]]) -> float | None:
    found = None
    for values, mask in masked:
        if found is None:
            found = float(values.flat[int(mask.argmax())])
        if ((values != found) & mask).any():
            return None
    return found
