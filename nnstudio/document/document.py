"""Everything that is saved in one file, as a frozen value."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from nnstudio.data.encoding import Cell, Encoding, Feature, Scaled, class_indices
from nnstudio.data.source import DataSource
from nnstudio.document.layout import Layout
from nnstudio.network.arrays import Array
from nnstudio.network.model import Layer, Network
from nnstudio.network.naming import Names
from nnstudio.network.trace import Trace, predict, trace
from nnstudio.training.progress import Progress
from nnstudio.training.settings import TrainingSettings

Cases = ArrayLike | Sequence[Sequence[Cell]]


@dataclass(frozen=True, eq=False)
class Document:
    network: Network = field(default_factory=Network)
    title: str = ""
    description: str = ""
    case: tuple[Cell, ...] = ()  # the input on the canvas, in the data's own units
    layout: Layout = field(default_factory=Layout)
    decimals: int = 2
    data: DataSource | None = None
    encoding: Encoding | None = None  # without one, numbers go in and come out as they are
    training: TrainingSettings = field(default_factory=TrainingSettings)
    progress: Progress | None = None

    @property
    def names(self) -> Names:
        return Names(self.network)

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

    def encode(self, cases: Cases) -> ArrayLike:
        """One case or many, in the data's own units, as the input layer receives them."""
        if self.encoding is None:
            return cases
        rows = cases if isinstance(cases, np.ndarray) else np.array(cases, dtype=object)
        columns = self.encoding.columns_of(np.atleast_2d(rows).tolist())
        return self.encoding.encode_inputs(columns)

    def predict(self, cases: Cases) -> Array:
        """Outputs shaped (rows, outputs), taking and giving the data's own units."""
        outputs = predict(self.network, self.encode(cases))
        return self.encoding.decode(outputs) if self.encoding else outputs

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
        return self.encoding.input_columns.index(self.encoding.inputs[input_neuron].column)

    def with_input(self, position: int, value: Cell) -> "Document":
        case = list(self.current_case)
        case[position] = value
        self.trace([case])  # refuses a value that cannot be encoded
        return replace(self, case=tuple(case))

    def with_network(self, network: Network) -> "Document":
        """Take an edited network. The current input and the encoding follow their neurons."""
        old = self.network
        if network is old:
            return self
        if not (old.layers and network.layers):
            return replace(self, network=network, case=(), encoding=None, progress=None)
        if all(old.layers[at].neuron_keys == network.layers[at].neuron_keys for at in (0, -1)):
            return replace(self, network=network)
        if self.encoding is None:
            values = dict(zip(old.layers[0].neuron_keys, self.current_case, strict=True))
            case = tuple(values.get(key, 1.0) for key in network.layers[0].neuron_keys)
            return replace(self, network=network, case=case if self.case else ())
        encoding = msgspec.structs.replace(
            self.encoding,
            inputs=_follow(self.encoding.inputs, old.layers[0], network.layers[0], "input"),
            outputs=_follow(self.encoding.outputs, old.layers[-1], network.layers[-1], "output"),
        )
        by_column = dict(zip(self.encoding.input_columns, self.current_case, strict=True))
        case = tuple(by_column.get(column, 1.0) for column in encoding.input_columns)
        return replace(self, network=network, encoding=encoding, case=case)


def _follow(features: Sequence[Feature], old: Layer, new: Layer, role: str) -> tuple[Feature, ...]:
    """Each neuron keeps its feature. A new neuron stands for a plain number in a new column."""
    known = dict(zip(old.neuron_keys, features, strict=True))
    taken = {feature.column for feature in features}
    numbers = range(len(features) + 1, 2 * len(features) + new.size + 1)
    unused = (name for number in numbers if (name := f"{role} {number}") not in taken)
    return tuple(known.get(key) or Scaled(next(unused)) for key in new.neuron_keys)
