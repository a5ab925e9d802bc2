"""Everything that is saved in one file, as a frozen value."""

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from nnstudio.data.encoding import Cell, Encoding, Feature, Scaled, class_indices
from nnstudio.data.source import DataSource
from nnstudio.document.layout import Layout
from nnstudio.errors import StudioError
from nnstudio.explain.exercise import Exercise
from nnstudio.explain.marking import Marker
from nnstudio.explain.veil import Veil
from nnstudio.network.arrays import Array
from nnstudio.network.descent import Descent, descend
from nnstudio.network.model import Layer, Network
from nnstudio.network.naming import Names, Notation
from nnstudio.network.trace import Trace, predict, trace, without_overflow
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
        if self.encoding is None:
            return outputs
        return without_overflow(self.encoding.decode(outputs), "an output in the data's units")

    def labels_of(self, outputs: Array) -> list[str] | None:
        """The class that each row of `predict` picks, or None if this is not a classifier."""
        if self.encoding is None or not self.encoding.classes:
            return None
        return [self.encoding.classes[at] for at in class_indices(outputs)]

    def trace(self, cases: Cases) -> Trace:
        """Every value inside the network, for cases in the data's own units."""
        return trace(self.network, self.encode(cases))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the JSON format, atomically."""
        from nnstudio.document.storage import save  # storage builds documents, so it imports us

        save(self, path)

    def case_position(self, input_neuron: int) -> int:
        """Which value of a case feeds this input neuron."""
        if self.encoding is None:
            return input_neuron
        return self.encoding.positions[self.encoding.inputs[input_neuron].column]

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
        ends = [(old.layers[at], network.layers[at]) for at in (0, -1)]
        if all(_same_neurons(*pair) for pair in ends):
            return edited
        encoding = self.encoding and msgspec.structs.replace(
            self.encoding,
            inputs=_follow(self.encoding.inputs, *ends[0], "input"),
            outputs=_follow(self.encoding.outputs, *ends[1], "output"),
            picture=self.encoding.picture if _same_neurons(*ends[0]) else None,
        )
        inputs: list[Sequence[Hashable]] = [layer.neuron_keys for layer in ends[0]]
        if self.encoding and encoding:
            inputs = [self.encoding.input_columns, encoding.input_columns]
        outputs = [layer.neuron_keys for layer in ends[1]]
        return replace(
            edited,
            encoding=encoding,
            data=self.data.within(encoding) if self.data and encoding else self.data,
            case=_carried(self.case, inputs[0], inputs[1], 1.0),
            batch=tuple(_carried(case, inputs[0], inputs[1], 1.0) for case in self.batch),
            target=_carried(self.target, outputs[0], outputs[1], 0.0),
        )


def _same_neurons(old: Layer, new: Layer) -> bool:
    return old.neuron_keys == new.neuron_keys


def _carried(
    values: tuple[_Value, ...], old: Sequence[Hashable], new: Sequence[Hashable], fill: _Value
) -> tuple[_Value, ...]:
    """Values that stood in the `old` places, put in the `new` ones."""
    by_place = dict(zip(old, values, strict=False))
    return tuple(by_place.get(place, fill) for place in new) if values else ()


def _follow(features: Sequence[Feature], old: Layer, new: Layer, role: str) -> tuple[Feature, ...]:
    """Each neuron keeps its feature. A new neuron stands for a plain number in a new column."""
    known = dict(zip(old.neuron_keys, features, strict=True))
    taken = {name for feature in features for name in feature.columns}
    numbers = range(len(features) + 1, 2 * len(features) + new.size + 1)
    unused = (name for number in numbers if (name := f"{role} {number}") not in taken)
    return tuple(known.get(key) or Scaled(next(unused)) for key in new.neuron_keys)
