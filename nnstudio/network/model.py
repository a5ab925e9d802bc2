"""A network is a frozen value: ordered layers, and a weight matrix for each joined pair."""

import itertools
import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.errors import StudioError
from nnstudio.network.activations import ACTIVATIONS, Activation, activation_named
from nnstudio.network.arrays import Array, Mask, as_floats, read_only
from nnstudio.network.limits import check_index, check_layer_size, check_size, is_whole
from nnstudio.numerals import count_of

BiasKind = Literal["each", "shared", "none"]
_keys = itertools.count()


def new_keys(count: int) -> tuple[int, ...]:
    return tuple(itertools.islice(_keys, count))


@dataclass(frozen=True, eq=False)
class Layer:
    """`bias` is shaped (size,) for one per neuron, () for a shared one, or is None.

    `key` and `neuron_keys` stay with a layer and its neurons through every edit, so that what
    lives beside the network (positions, inputs, the selection) can follow them. They are not saved.
    """

    size: int
    activation: str = "linear"
    bias: Array | None = None
    alpha: float | None = None
    freeze_bias: bool = False
    name: str = ""
    labels: tuple[str, ...] = ()  # one for each neuron, empty where it has none
    key: int = field(default_factory=lambda: next(_keys), repr=False)
    neuron_keys: tuple[int, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        check_layer_size(self.size)
        function = activation_named(self.activation)
        settle = object.__setattr__  # how a frozen dataclass tidies its own fields
        settle(self, "activation", function.name)
        settle(self, "labels", tuple(self.labels) or ("",) * self.size)
        settle(self, "neuron_keys", self.neuron_keys or new_keys(self.size))
        neurons = count_of(self.size, "neuron")
        if len(self.labels) != self.size:
            raise StudioError(f"There are {count_of(len(self.labels), 'label')} for {neurons}.")
        if self.alpha is not None and function.default_alpha is None:
            raise StudioError(f"{function.title} has no alpha.")
        if not math.isfinite(self.alpha or 0):
            raise StudioError("Alpha must be a finite number.")
        if self.bias is not None:
            bias = _finite(self.bias, "bias")
            settle(self, "bias", bias)
            if bias.shape not in ((), (self.size,)):
                raise StudioError(f"There are {bias.size} biases for {neurons}.")

    @property
    def function(self) -> Activation:
        return ACTIVATIONS[self.activation]

    @property
    def effective_alpha(self) -> float:
        return (self.function.default_alpha or 0.0) if self.alpha is None else self.alpha

    @property
    def bias_kind(self) -> BiasKind:
        if self.bias is None:
            return "none"
        return "each" if self.bias.ndim else "shared"

    def bias_of(self, neuron: int) -> float | None:
        if self.bias is None:
            return None
        return float(self.bias[neuron] if self.bias.ndim else self.bias)


@dataclass(frozen=True, eq=False)
class Connection:
    """`weights[i, j]` runs from neuron i of layer `source` to neuron j of layer `target`.

    A missing edge is False in `present` and 0 in `weights`. Training leaves `frozen` edges alone.
    """

    source: int
    target: int
    weights: Array
    present: Mask
    frozen: Mask

    @classmethod
    def of(
        cls,
        source: int,
        target: int,
        weights: ArrayLike,
        present: ArrayLike = True,
        frozen: ArrayLike = False,
    ) -> "Connection":
        """Build a connection from loose values, which are checked and made read-only."""
        matrix = _finite(weights, "weight")
        exists, held = _mask(present, matrix.shape), _mask(frozen, matrix.shape)
        if not exists.all():
            matrix = read_only(np.where(exists, matrix, 0.0))
            held = read_only(held & exists, bool)
        return cls(source, target, matrix, exists, held)

    @property
    def ends(self) -> tuple[int, int]:
        return self.source, self.target

    @property
    def trainable(self) -> Mask:
        return self.present & ~self.frozen

    @cached_property
    def edge_count(self) -> int:
        return int(np.count_nonzero(self.present))

    @cached_property
    def frozen_count(self) -> int:
        return int(np.count_nonzero(self.frozen))

    def with_weights(self, weights: ArrayLike) -> "Connection":
        return Connection.of(self.source, self.target, weights, self.present, self.frozen)


@dataclass(frozen=True, eq=False)
class Network:
    """The first layer is the input, the last the output. A layer sums all that reaches it."""

    layers: tuple[Layer, ...] = ()
    connections: tuple[Connection, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "layers", tuple(self.layers))
        object.__setattr__(self, "connections", tuple(self.connections))
        if any(first.activation != "linear" or first.bias is not None for first in self.layers[:1]):
            raise StudioError("The input layer has no activation or bias.")
        for connection in self.connections:
            self._check_fit(connection)
        if len(self._by_ends) != len(self.connections):
            raise StudioError("A pair of layers has at most one connection.")
        check_size(self.sizes, self._by_ends)

    def _check_fit(self, connection: Connection) -> None:
        source, target = connection.ends
        if not (is_whole(source) and is_whole(target) and 0 <= source < target < len(self.layers)):
            raise StudioError(f"No connection can run from layer {source} to layer {target}.")
        needed = (self.sizes[source], self.sizes[target])
        if connection.weights.shape != needed:
            raise StudioError(
                f"The weights from layer {source} to layer {target} are shaped "
                f"{connection.weights.shape}, but those layers need {needed}."
            )

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(layer.size for layer in self.layers)

    @cached_property
    def _by_ends(self) -> dict[tuple[int, int], Connection]:
        return {connection.ends: connection for connection in self.connections}

    @cached_property
    def _by_target(self) -> list[list[Connection]]:
        arriving: list[list[Connection]] = [[] for _ in self.layers]
        for connection in sorted(self.connections, key=lambda each: each.source):
            arriving[connection.target].append(connection)
        return arriving

    def layer(self, index: int) -> Layer:
        """As `layers[index]`, for an index that a user gave."""
        check_index(index, len(self.layers), "layer")
        return self.layers[index]

    def check_neuron(self, layer: int, index: int) -> None:
        check_index(index, self.layer(layer).size, "neuron")

    def connection(self, source: int, target: int) -> Connection | None:
        return self._by_ends.get((source, target))

    def incoming(self, layer: int) -> tuple[Connection, ...]:
        return tuple(self._by_target[layer])

    def outgoing(self, layer: int) -> tuple[Connection, ...]:
        return tuple(connection for connection in self.connections if connection.source == layer)

    @property
    def weight_count(self) -> int:
        return sum(connection.edge_count for connection in self.connections)

    @property
    def bias_count(self) -> int:
        return sum(layer.bias.size for layer in self.layers if layer.bias is not None)


def _finite(values: ArrayLike, noun: str) -> Array:
    array: Array = read_only(as_floats(values, f"The {noun} values"))
    if not np.isfinite(array).all():
        raise StudioError(f"A {noun} must be a finite number.")
    return array


def _mask(values: ArrayLike, shape: tuple[int, ...]) -> Mask:
    return read_only(values if np.shape(values) == shape else np.full(shape, values), bool)
