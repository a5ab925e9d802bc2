"""A connection and its biases laid out in rows and columns. Only this file knows which way."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network import edits
from nnstudio.network.arrays import Array
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.naming import Names, Notation
from nnstudio.network.parts import (
    Bias,
    Block,
    Edge,
    Neuron,
    Part,
    WholeConnection,
    WholeLayer,
    value_of,
)
from nnstudio.ui.cells.area import Area

_T = TypeVar("_T")
_SCALE_SAMPLE = 64  # rows and columns looked at to scale the colours


@dataclass(frozen=True)
class Sheet:
    """The biases come after the last sender, as if one more neuron sent them."""

    network: Network
    source: int
    target: int
    notation: Notation = Notation.BY_HAND
    hidden: frozenset[Edge] = frozenset()  # the weights that an exercise asks for

    @cached_property
    def names(self) -> Names:
        return Names(self.network, self.notation)

    @property
    def rows_receive(self) -> bool:
        return self.names.rows_receive

    @property
    def shape(self) -> tuple[int, int]:
        return self._turn(self._senders + 1, self._layer.size)

    @cached_property
    def scale(self) -> float:
        """The size of weight that gets the full colour."""
        if self._connection is None:
            return 1.0
        down, across = (-(-size // _SCALE_SAMPLE) for size in self._connection.weights.shape)
        sizes = np.abs(self._connection.weights[::down, ::across])
        for edge in self.hidden:  # or the other cells' colours would hint at it
            if self.area(edge):
                sizes[edge.sender // down, edge.receiver // across] = 0
        return float(sizes.max()) or 1.0

    def title(self, position: int, *, of_row: bool) -> str:
        names = self.names
        if of_row == self.rows_receive:
            return names.neuron(self.target, position)
        if position < self._senders:
            return names.neuron(self.source, position)
        return "shared b" if self._layer.bias_kind == "shared" else "bias"

    def part(self, row: int, column: int) -> Edge | Bias:
        sender, receiver = self._turn(row, column)
        if sender == self._senders:
            return Bias(self.target, receiver)
        return Edge(self.source, self.target, sender, receiver)

    def value(self, row: int, column: int) -> float | None:
        return value_of(self.network, self.part(row, column))

    def _check_visible(self, area: Area) -> None:
        for blank in filter(None, map(self.area, self.hidden)):
            if blank.rows[0] in area.rows and blank.columns[0] in area.columns:
                raise StudioError("The exercise asks for one of these weights. Type your answer.")

    def is_frozen(self, row: int, column: int) -> bool:
        part = self.part(row, column)
        if isinstance(part, Bias):
            return self._layer.freeze_bias and self._layer.bias is not None
        return bool(self._connection and self._connection.frozen[part.sender, part.receiver])

    def parts(self, area: Area) -> list[Part]:
        if area.shape == (1, 1) and self.value(area.rows[0], area.columns[0]) is not None:
            return [self.part(area.rows[0], area.columns[0])]
        senders, receivers, with_bias = self._split(area)
        parts: list[Part] = []
        if senders and self._connection:
            parts.append(Block(self.source, self.target, senders, receivers))
        if with_bias and self._layer.bias is not None:
            parts += [Bias(self.target, receiver) for receiver in receivers]
        return parts

    def area(self, part: Part | None) -> Area | None:
        """The cells that a part stands for. A sending neuron stands for what it sends."""
        count, ends = self._senders, (self.source, self.target)
        senders, receivers = range(count), range(self._layer.size)
        match part:
            case Edge(source, target, sender, receiver) if (source, target) == ends:
                senders, receivers = range(sender, sender + 1), range(receiver, receiver + 1)
            case Block(source, target) if (source, target) == ends:
                senders, receivers = part.senders, part.receivers
            case WholeConnection(source, target) if (source, target) == ends:
                pass
            case Bias(self.target, index):
                senders, receivers = range(count, count + 1), range(index, index + 1)
            case Neuron(self.target, index):
                senders, receivers = range(count + 1), range(index, index + 1)
            case Neuron(self.source, index):
                senders = range(index, index + 1)
            case WholeLayer(self.target):
                senders = range(count + 1)
            case _:
                return None
        return Area(*self._turn(senders, receivers))

    def read(self, area: Area) -> Array:
        """The values as they are laid out, with NaN where there is none."""
        self._check_visible(area)
        senders, receivers, with_bias = self._split(area)
        values = np.full((len(senders) + with_bias, len(receivers)), np.nan)
        cells = Block(self.source, self.target, senders, receivers).cells
        if old := self._connection:
            values[: len(senders)] = np.where(old.present[cells], old.weights[cells], np.nan)
        if with_bias and self._layer.bias is not None:
            values[-1] = np.broadcast_to(self._layer.bias, self._layer.size)[cells[1]]
        return values.T if self.rows_receive else values

    def filled(self, areas: Iterable[Area], value: float) -> Network:
        sheet = self
        for area in areas:
            sheet = replace(sheet, network=sheet.written(area, np.broadcast_to(value, area.shape)))
        return sheet.network

    def landing(self, chosen: Area, values: Array) -> Area:
        """Where pasted values go. A flat list runs down if it fits better that way."""
        row, column = chosen.rows[0], chosen.columns[0]
        room = self.shape[0] - row, self.shape[1] - column
        height, width = np.atleast_2d(values).shape
        if values.ndim == 1 and (chosen.shape == (width, 1) or room[1] == 1):
            height, width = width, 1
        if height > room[0] or width > room[1]:
            hint = " Its transpose would fit." if width <= room[0] and height <= room[1] else ""
            raise StudioError(
                f"The block is {height:,} × {width:,}, but from row {row + 1:,}, column "
                f"{column + 1:,} there is room for {room[0]:,} × {room[1]:,}.{hint}"
            )
        return Area.at(row, column, height, width)

    def written(self, area: Area, values: Array) -> Network:
        """A number creates its edge. NaN removes the edge, or sets the bias to 0."""
        values = values.reshape(area.shape)
        if np.array_equal(values, self.read(area), equal_nan=True):
            return self.network
        values = values.T if self.rows_receive else values
        senders, receivers, with_bias = self._split(area)
        cells = Block(self.source, self.target, senders, receivers).cells
        network = self._with_biases(cells[1], values[-1]) if with_bias else self.network
        if not senders:
            return network
        old = edits.connection_or_empty(network, self.source, self.target)
        weights, present = old.weights.copy(), old.present.copy()
        block = values[: len(senders)]
        present[cells] = ~np.isnan(block)
        weights[cells] = np.where(present[cells], block, 0.0)
        weights.flags.writeable = False  # spares a second copy of a large matrix
        return edits.with_connection(
            network, Connection.of(*old.ends, weights, present, old.frozen)
        )

    def _with_biases(self, receivers: slice, values: Array) -> Network:
        layer = self._layer
        if layer.bias is None and np.isnan(values).all():
            return self.network
        values = np.nan_to_num(values)
        bias = np.zeros(layer.size) if layer.bias is None else layer.bias.copy()
        if bias.ndim:
            bias[receivers] = values
        elif (values == values[0]).all():
            bias[...] = values[0]
        else:
            raise StudioError("This layer shares one bias, so it cannot take different values.")
        return edits.with_layer(self.network, self.target, replace(layer, bias=bias))

    def _split(self, area: Area) -> tuple[range, range, bool]:
        """The senders and receivers of an area, and whether it takes in the biases."""
        senders, receivers = self._turn(*area)
        real = range(senders.start, min(senders.stop, self._senders))
        return real, receivers, senders.stop > self._senders

    def _turn(self, first: _T, second: _T) -> tuple[_T, _T]:
        """(sender, receiver) as (row, column), and the other way round."""
        return (second, first) if self.rows_receive else (first, second)

    @property
    def _senders(self) -> int:
        return self.network.sizes[self.source]

    @property
    def _layer(self) -> Layer:
        return self.network.layers[self.target]

    @property
    def _connection(self) -> Connection | None:
        return self.network.connection(self.source, self.target)
