"""How a network does on its data: the numbers behind the Results panel."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from nnstudio.data.encoding import Encoding, class_indices
from nnstudio.data.source import DataSource
from nnstudio.data.table import Table
from nnstudio.document.document import Document
from nnstudio.document.learning.feeding import encoding_in_use
from nnstudio.network.arrays import Array, Indices, Mask
from nnstudio.network.model import Network
from nnstudio.network.trace import trace


@dataclass(frozen=True, eq=False)
class Rows:
    """A data set as the network receives it. It stays the same object while the weights change."""

    data: DataSource
    encoding: Encoding

    @cached_property
    def table(self) -> Table:
        return self.data.table

    @cached_property
    def inputs(self) -> Array:
        return self.encoding.encode_inputs(self.table.columns)

    @cached_property
    def targets(self) -> Array:
        return self.encoding.encode_targets(self.table.columns)

    @cached_property
    def is_test(self) -> Mask:
        return np.isin(np.arange(len(self.table)), self.data.split.test)

    @cached_property
    def judged(self) -> Indices:
        """The test rows, or all rows if none are set aside."""
        return np.flatnonzero(self.is_test if self.is_test.any() else ~self.is_test)

    @cached_property
    def judged_inputs(self) -> Array:
        """Encoded on their own, since all the rows of a large table take five times as long."""
        return self.encoding.encode_inputs(self.table.take(self.judged))

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """An autoencoder's data may have classes too, which the network never sees."""
        if not self.data.reconstruct:
            return self.encoding.classes
        name = self.data.original.class_column
        return self.data.original.categories[name] if name else ()

    @cached_property
    def labels(self) -> Indices:
        """Each row's place in `classes`; 0 where there are none."""
        if self.encoding.classes:
            return class_indices(self.targets)
        if self.classes and (name := self.data.original.class_column):
            return self.table.places(name)
        return np.zeros(len(self.table), np.intp)

    def holding(self, document: Document) -> Indices:
        """The rows that equal the input on the canvas."""
        return self.table.rows_holding(self.encoding.input_columns, document.current_case)


_newest: list[Rows] = []  # an encoding holds a dict, so it cannot key a cache


def rows_of(document: Document) -> Rows:
    """Raises `StudioError` if there is no data, or it does not fit the network."""
    encoding = encoding_in_use(document)
    assert document.data is not None
    if not (_newest and (_newest[0].data, _newest[0].encoding) == (document.data, encoding)):
        _newest[:] = [Rows(document.data, encoding)]
    return _newest[0]


@dataclass(frozen=True, eq=False)
class Confusion:
    """For each of `rows`, the class that it has and the class that the network picks."""

    rows: Indices
    actual: Indices
    picked: Indices
    size: int

    @cached_property
    def counts(self) -> Indices:
        """Indexed [actual, picked]."""
        cells = np.bincount(self.actual * self.size + self.picked, minlength=self.size**2)
        return cells.reshape(self.size, self.size)

    def rows_in(self, actual: int, picked: int) -> Indices:
        rows: Indices = self.rows[(self.actual == actual) & (self.picked == picked)]
        return rows


@lru_cache(maxsize=1)
def confusion(network: Network, rows: Rows) -> Confusion:
    picked = class_indices(_outputs(network, rows.judged_inputs))
    return Confusion(rows.judged, rows.labels[rows.judged], picked, len(rows.classes))


def predictions(network: Network, rows: Rows, which: Indices | slice = slice(None)) -> Array:
    """The outputs for some rows, in the data's own units."""
    return _decoded(network, rows.encoding, rows.inputs[which])


def curve(network: Network, encoding: Encoding, x: Array) -> Array:
    """What a network of one input column gives along it, in the data's own units."""
    inputs = encoding.encode_inputs({encoding.input_columns[0]: x})
    return _decoded(network, encoding, inputs)


def code_layer(network: Network) -> int | None:
    """The first hidden layer of two neurons, whose values can be plotted."""
    return next((at for at, size in enumerate(network.sizes[1:-1], 1) if size == 2), None)


def codes(network: Network, rows: Rows, layer: int) -> Array:
    return trace(network, rows.inputs).a[layer]


def _decoded(network: Network, encoding: Encoding, inputs: Array) -> Array:
    return encoding.decode(_outputs(network, inputs))


def _outputs(network: Network, inputs: Array) -> Array:
    """Unlike `predict`, this lets a row overflow, so that the others can still be drawn."""
    return trace(network, inputs).a[-1]
