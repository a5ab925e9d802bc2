"""Everything that is saved in one file, as a frozen value."""

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import TypeVar

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Feature, Scaled
from nnstudio.data.sheet import ColumnKind
from nnstudio.data.source import DataSource
from nnstudio.data.values import GAP, Cell, date_text
from nnstudio.document.layout import Layout
from nnstudio.errors import StudioError
from nnstudio.explain.exercise import Exercise
from nnstudio.explain.marking import Marker
from nnstudio.explain.veil import Veil
from nnstudio.network.arrays import Array
from nnstudio.network.descent import Descent, descend
from nnstudio.network.model import Layer, Network
from nnstudio.network.naming import Names, Notation
from nnstudio.network.trace import Trace, predict, trace
from nnstudio.numerals import parse_number
from nnstudio.training.progress import Progress
from nnstudio.training.settings import TrainingSettings

_Value = TypeVar("_Value")
Cases = ArrayLike | Sequence[Sequence[Cell]]


@dataclass(frozen=True, eq=False)
class Document:
    network: Network = field(default_factory=Network)
    title: str = ""
    description: str = ""
    case: tuple[Cell, ...] = ()  # the input on the canvas, in the data's own units
    target: tuple[float, ...] = ()  # what the output layer should give for it, if that is set
    batch: tuple[tuple[Cell, ...], ...] = ()  # several cases, which go through as a matrix
    layout: Layout = field(default_factory=Layout)
    decimals: int = 2
    notation: Notation = Notation.BY_HAND
    bias_nodes: bool = False  # biases are drawn as edges from a +1 node
    neuron_maps: bool = True  # with data of two inputs, each neuron shows what it computes
    exercise: Exercise | None = None
    data: DataSource | None = None
    encoding: Encoding | None = None  # without one, numbers go in and come out as they are
    training: TrainingSettings = field(default_factory=TrainingSettings)
    progress: Progress | None = None

    @property
    def names(self) -> Names:
        return Names(self.network, self.notation)

    @property
    def current_case(self) -> tuple[Cell, ...]:
        """`case`, or a stand-in until the user has set one."""
        if self.case or not self.network.layers:
            return self.case
        return self.encoding.typical_case() if self.encoding else (1.0,) * self.network.sizes[0]

    @cached_property
    def current_trace(self) -> Trace | None:
        """The forward pass that the canvas shows. An empty network has none."""
        return self.trace([self.current_case]) if self.network.layers else None

    @cached_property
    def current_descent(self) -> Descent | None:
        """The backward pass that the stepper shows, if there is a target and a loss that suits."""
        try:
            return self.descend([self.current_case], [self.target]) if self.target else None
        except StudioError:
            return None

    @cached_property
    def veil(self) -> Veil:
        """What the exercise hides. Without one, it hides nothing."""
        if self.exercise is None or self.current_trace is None:
            return Veil(self.network, self.exercise)
        marker = Marker(self.current_trace, self.current_descent, self.decimals)
        return Veil(self.network, self.exercise, marker)

    def descend(self, cases: Cases, targets: ArrayLike) -> Descent:
        """One plain gradient step towards the output layer's `targets`. It changes nothing."""
        return descend(self.trace(cases), targets, self.training.loss, self.training.learning_rate)

    def encode(self, cases: Cases) -> ArrayLike:
        """One case or many, in the data's own units, as the input layer receives them."""
        if self.encoding is None:
            return cases
        rows = cases if isinstance(cases, np.ndarray) else np.array(cases, dtype=object)
        return self.encoding.encode_cases(np.atleast_2d(rows).tolist())

    def predict(self, cases: Cases) -> Array:
        """Outputs shaped (rows, outputs), taking and giving the data's own units."""
        outputs = predict(self.network, self.encode(cases))
        return self.encoding.decode_finite(outputs) if self.encoding else outputs

    def labels_of(self, outputs: Array) -> list[str] | None:
        """The class that each row of `predict` picks, or None if this is not a classifier."""
        return self.encoding.labels_of(outputs) if self.encoding else None

    def trace(self, cases: Cases) -> Trace:
        """Every value inside the network, for cases in the data's own units."""
        return trace(self.network, self.encode(cases))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the JSON format, atomically."""
        from nnstudio.document.file_format.storage import (
            save,  # storage builds documents, so it imports us
        )

        save(self, path)

    def case_position(self, input_neuron: int) -> int:
        """Which value of a case feeds this input neuron."""
        if self.encoding is None:
            return input_neuron
        return self.encoding.positions[self.encoding.inputs[input_neuron].column]

    def read_cell(self, position: int, text: str) -> Cell:
        """One typed value of a case. Words and gaps stay text, for the encoding to check."""
        text = text.strip()
        if self.encoding is None:
            return parse_number(text)
        names, kinds = self.encoding.input_columns, self.encoding.input_kinds
        kind = kinds[names[position]] if position < len(names) and text != GAP else None
        if kind is ColumnKind.DATE:
            from nnstudio.data.reading import parse_date  # the table readers are slow to load

            return date_text(parse_date(text))
        return parse_number(text) if kind is ColumnKind.NUMBER else text

    def with_input(self, position: int, value: Cell) -> "Document":
        case = list(self.current_case)
        case[position] = value
        self.trace([case])  # refuses a value that cannot be encoded
        return replace(self, case=tuple(case))

    def with_network(self, network: Network) -> "Document":
        """Take an edited network. Inputs, target, encoding and exercise follow their neurons."""
        old = self.network
        if network is old:
            return self
        exercise = self.exercise and self.exercise.following(old, network)
        edited = replace(self, network=network, exercise=exercise)
        if not (old.layers and network.layers):
            return replace(edited, case=(), target=(), batch=(), encoding=None, progress=None)
        (old_first, old_last), (first, last) = _ends(old), _ends(network)
        if _same_neurons(old_first, first) and _same_neurons(old_last, last):
            return edited
        target = _carried(self.target, old_last.neuron_keys, last.neuron_keys, 0.0)
        edited = replace(edited, target=target)
        if self.encoding is None:
            return edited._with_cases_carried(old_first.neuron_keys, first.neuron_keys)
        taken = self.encoding.column_names
        encoding = msgspec.structs.replace(
            self.encoding,
            inputs=_follow(self.encoding.inputs, old_first, first, "input", taken),
            outputs=_follow(self.encoding.outputs, old_last, last, "output", taken),
            picture=self.encoding.picture if _same_neurons(old_first, first) else None,
        )
        data = self.data.within(encoding) if self.data else None
        edited = replace(edited, encoding=encoding, data=data)
        return edited._with_cases_carried(self.encoding.input_columns, encoding.input_columns)

    def _with_cases_carried(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> "Document":
        batch = tuple(_carried(case, old, new, 1.0) for case in self.batch)
        return replace(self, case=_carried(self.case, old, new, 1.0), batch=batch)


def _ends(network: Network) -> tuple[Layer, Layer]:
    return network.layers[0], network.layers[-1]


def _same_neurons(old: Layer, new: Layer) -> bool:
    return old.neuron_keys == new.neuron_keys


def _carried(
    values: tuple[_Value, ...], old: Sequence[Hashable], new: Sequence[Hashable], fill: _Value
) -> tuple[_Value, ...]:
    """Values that stood in the `old` places, put in the `new` ones."""
    by_place = dict(zip(old, values, strict=False))
    return tuple(by_place.get(place, fill) for place in new) if values else ()


def _follow(
    features: Sequence[Feature], old: Layer, new: Layer, role: str, taken: set[str]
) -> tuple[Feature, ...]:
    """Each neuron keeps its feature. A new neuron stands for a plain number in a new column."""
    known = dict(zip(old.neuron_keys, features, strict=True))
    numbers = count(len(features) + 1)
    unused = (name for number in numbers if (name := f"{role} {number}") not in taken)
    return tuple(known.get(key) or Scaled(next(unused)) for key in new.neuron_keys)
