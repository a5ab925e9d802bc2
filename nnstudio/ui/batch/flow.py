"""One layer's work on a batch, as a line of matrices: X · W + b = Z → A."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnstudio.data.features import Scaled
from nnstudio.data.values import Cell
from nnstudio.document.document import Document
from nnstudio.document.lessons.batches import rows_of
from nnstudio.network.naming import Notation
from nnstudio.network.parts import Bias, Edge, Neuron, value_of
from nnstudio.network.trace import Trace
from nnstudio.numerals import subscript, superscript

Known = Callable[[int], tuple[int, int]]  # how many neurons of a layer show their z, and their a


class Role(Enum):
    CASES = auto()  # the batch as it was typed
    ACTIVATIONS = auto()
    SUMS = auto()
    WEIGHTS = auto()
    BIASES = auto()


@dataclass(frozen=True, eq=False)
class Matrix:
    """`values` has a column per neuron of `layer`. By hand, it is shown transposed."""

    document: Document
    role: Role
    layer: int
    values: NDArray[Any]
    known: int  # how many leading neurons have their values yet
    source: int = 0  # the layer that sends the weights

    @property
    def is_turned(self) -> bool:
        return self.document.names.rows_receive

    @property
    def has_samples(self) -> bool:
        return self.role not in (Role.WEIGHTS, Role.BIASES)

    @property
    def shape(self) -> tuple[int, int]:
        return self.turn(*self.values.shape)

    @property
    def size(self) -> str:
        return "{:,}×{:,}".format(*self.shape)

    @property
    def symbol(self) -> str:
        """As rich text. It holds nothing that a user wrote."""
        notation, layer = self.document.notation, self.layer
        if self.role is Role.CASES and is_encoded(self.document):
            return "Data"
        if layer == 0:
            return "X"
        letter = {Role.SUMS: "Z", Role.WEIGHTS: "W", Role.BIASES: "b"}.get(self.role, "A")
        skips = self.role is Role.WEIGHTS and self.source != layer - 1
        if notation is Notation.BY_HAND:
            if self.role is Role.ACTIVATIONS:
                return self._letter(layer)
            return f"W<sub>{self._letter(self.source)}</sub>" if skips else letter
        index = f"{self.source},{layer}" if skips else str(layer)
        return f"{letter}<sup>{f'[{index}]' if notation is Notation.INDEXED else index}</sup>"

    def turn(self, first: int, second: int) -> tuple[int, int]:
        """(row, column) on the screen as (sample or sender, neuron), and the other way round."""
        return (second, first) if self.is_turned else (first, second)

    def value(self, row: int, column: int) -> Cell | None:
        """None for a missing edge, and for a value that the stepper has not reached."""
        line, neuron = self.turn(row, column)
        if isinstance(part := self.part(row, column), Edge):
            return value_of(self.document.network, part)
        return self.values.item(line, neuron) if neuron < self.known else None

    def part(self, row: int, column: int) -> Neuron | Edge | Bias | None:
        line, neuron = self.turn(row, column)
        if self.role is Role.WEIGHTS:
            return Edge(self.source, self.layer, line, neuron)
        if self.role is Role.BIASES:
            return Bias(self.layer, neuron)
        is_column = self.role is Role.CASES and is_encoded(self.document)
        return None if is_column else Neuron(self.layer, neuron)

    def title(self, position: int, *, of_row: bool, in_full: bool = False) -> str:
        """A header. Neurons go by their short symbols, unless `in_full`."""
        document, runs_over_neurons = self.document, of_row == self.is_turned
        if runs_over_neurons and in_full:
            if self.role is Role.CASES and document.encoding:
                return document.encoding.input_columns[position]
            return document.names.neuron(self.layer, position)
        if runs_over_neurons:
            return self._symbol(self.layer, position)
        if not self.has_samples:
            return self._symbol(self.source, position) if self.role is Role.WEIGHTS else ""
        if document.notation is Notation.INDEXED:
            return f"{self._stem(self.layer)}⁽{superscript(position + 1)}⁾"
        return str(position + 1)

    def _symbol(self, layer: int, neuron: int) -> str:
        """Without the layer's number, which the matrix's own symbol gives."""
        if self.document.notation is Notation.BY_HAND:
            return self.document.names.symbol(layer, neuron)
        return self._stem(layer) + subscript(neuron + 1) if self.has_samples else str(neuron + 1)

    def _stem(self, layer: int) -> str:
        return "z" if self.role is Role.SUMS else "a" if layer else "x"

    def _letter(self, layer: int) -> str:
        return self.document.names.symbol(layer, 0)[:-1].upper()


class Term(NamedTuple):
    sign: str  # what stands before the matrix
    matrix: Matrix


@dataclass(frozen=True)
class Flow:
    terms: list[Term]
    caption: str


def is_encoded(document: Document) -> bool:
    """Whether the input layer receives other numbers than those typed."""
    features = document.encoding.inputs if document.encoding else ()
    return any(
        not isinstance(each, Scaled) or (each.mean, each.scale) != (0, 1) for each in features
    )


def flow_through(document: Document, trace: Trace, layer: int, known: Known) -> Flow:
    """`trace` is that of the batch. Layer 0 shows how the rows become the input matrix."""
    network, encoded = document.network, is_encoded(document)

    def activations(at: int) -> Matrix:
        role = Role.ACTIVATIONS if at or encoded else Role.CASES
        return Matrix(document, role, at, trace.a[at], known(at)[1])

    if layer == 0 and not encoded:
        return Flow([Term("", activations(0))], "The input layer takes these as they are")
    if layer == 0:
        rows = np.array(rows_of(document), object)
        cases = Matrix(document, Role.CASES, 0, rows, rows.shape[1])
        caption = "X = (value − mean) / scale"
        if any(isinstance(cell, str) for cell in rows[0]):
            caption += ";  a category is a 1 among 0s"
        return Flow([Term("", cases), Term("→", activations(0))], caption)

    this = network.layers[layer]
    terms: list[Term] = []
    shapes: list[str] = []
    for each in network.incoming(layer):
        sent = activations(each.source)
        weights = Matrix(document, Role.WEIGHTS, layer, each.weights, this.size, each.source)
        left, right = (weights, sent) if weights.is_turned else (sent, weights)
        terms += [Term("+", left), Term("·", right)]
        shapes.append(f"{left.size} · {right.size}")
    if this.bias is not None:
        values = np.broadcast_to(this.bias, (1, this.size))
        terms.append(Term("+", Matrix(document, Role.BIASES, layer, values, this.size)))
    sums = Matrix(document, Role.SUMS, layer, trace.z[layer], known(layer)[0])
    terms += [Term("=", sums), Term(f"{this.function.title}\n→", activations(layer))]
    terms[0] = Term("", terms[0].matrix)
    if not shapes:
        return Flow(terms, "Nothing reaches this layer")
    line = "column" if sums.is_turned else "row"
    bias = "" if this.bias is None else f";  b is added to each {line}"
    return Flow(terms, f"{' + '.join(shapes)} = {sums.size}{bias}")
