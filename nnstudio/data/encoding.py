"""How values in the data's own units become network inputs and targets, and come back."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import DTypeLike, NDArray

from nnstudio.data.features import Dated, Feature, OneHot, Scaled
from nnstudio.data.sheet import ColumnKind
from nnstudio.data.values import GAP, OTHER, Cell, Columns, dates_of
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, Indices
from nnstudio.network.trace import without_overflow
from nnstudio.numerals import count_of, listed

_BLOCK_CELLS = 2**20  # encoded at a time, so that no second copy of a large table is made
_LONGEST_LABEL = 20  # characters that fit over a neuron
_SHORTEST_TELLING = 6  # letters; yes, no, high, false and 1 could be of any column

_KINDS = {OneHot: ColumnKind.CATEGORY, Dated: ColumnKind.DATE}


class _Encoder:
    """Features, sorted so that all the plain numbers are scaled in one operation."""

    def __init__(self, features: Sequence[Feature]) -> None:
        numbers = {at: each for at, each in enumerate(features) if isinstance(each, Scaled)}
        self.others = {at: each for at, each in enumerate(features) if not isinstance(each, Scaled)}
        self.number_columns = [each.column for each in numbers.values()]
        self.other_columns = {name for each in self.others.values() for name in each.columns}
        self._size = len(features)
        self._places = np.array(list(numbers), np.intp) if self.others else slice(None)
        self._means = np.array([each.mean for each in numbers.values()])
        self._scales = np.array([each.scale for each in numbers.values()])

    @np.errstate(all="ignore")  # what overflows is refused where it enters a network
    def block(self, numbers: Array, columns: Columns) -> Array:
        """`numbers` is shaped (rows, `number_columns`); `columns` holds `other_columns`."""
        encoded = np.empty((len(numbers), self._size))
        encoded[:, self._places] = (numbers - self._means) / self._scales
        for at, feature in self.others.items():
            encoded[:, at] = feature.encode(columns)
        encoded[np.isnan(encoded)] = 0
        return encoded

    def encode(self, columns: Columns, dtype: DTypeLike) -> Array:
        count, step = len(next(iter(columns.values()))), max(1, _BLOCK_CELLS // self._size)
        encoded = np.empty((count, self._size), dtype)
        for start in range(0, count, step):
            rows = slice(start, start + step)
            numbers = np.array([columns[name][rows] for name in self.number_columns], float)
            others = {name: columns[name][rows] for name in self.other_columns}
            encoded[rows] = self.block(numbers.reshape(-1, len(encoded[rows])).T, others)
        return encoded


class Picture(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The input neurons are pixels, row by row from the top left."""

    rows: Annotated[int, msgspec.Meta(ge=1)]
    columns: Annotated[int, msgspec.Meta(ge=1)]


class Encoding(
    msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, dict=True
):
    """One feature for each input neuron, and one for each output neuron.

    `categories` lists every value of each category column, also those without a neuron: one
    sigmoid output stands for two classes.
    """

    inputs: tuple[Feature, ...]
    outputs: tuple[Feature, ...]
    categories: dict[str, tuple[str, ...]] = {}
    picture: Picture | None = None

    @cached_property
    def input_kinds(self) -> dict[str, ColumnKind]:
        return _kinds(self.inputs)

    @cached_property
    def output_kinds(self) -> dict[str, ColumnKind]:
        return _kinds(self.outputs)

    @cached_property
    def input_columns(self) -> tuple[str, ...]:
        """The columns of one case, in the order in which a user gives them."""
        return tuple(self.input_kinds)

    @cached_property
    def input_labels(self) -> tuple[str, ...]:
        """Names for the input neurons. A category's has its column in front: `garage: no`."""
        uses = Counter(each.label for each in self.inputs)
        ones = [each for each in self.inputs if isinstance(each, OneHot)]
        # The column is left off only where it would crowd out categories that are clear alone.
        long = {each.column for each in ones if len(each.full_label) > _LONGEST_LABEL}
        telling = {e.column for e in ones if sum(map(str.isalpha, e.label)) >= _SHORTEST_TELLING}
        bare = (long & telling) - {each.column for each in ones if uses[each.label] > 1}
        return tuple(
            each.full_label if isinstance(each, OneHot) and each.column not in bare else each.label
            for each in self.inputs
        )

    @cached_property
    def output_labels(self) -> tuple[str, ...]:
        return tuple(each.label for each in self.outputs)

    @property
    def category_inputs(self) -> list[str]:
        return [name for name, kind in self.input_kinds.items() if kind is ColumnKind.CATEGORY]

    @property
    def has_numbers(self) -> bool:
        return any(isinstance(each, Scaled) for each in (*self.inputs, *self.outputs))

    @property
    def scales_numbers(self) -> bool:
        numbers = (each for each in (*self.inputs, *self.outputs) if isinstance(each, Scaled))
        return any((each.mean, each.scale) != (0, 1) for each in numbers)

    @cached_property
    def positions(self) -> dict[str, int]:
        """Where each input column stands in a case."""
        return {name: at for at, name in enumerate(self.input_columns)}

    @cached_property
    def _input_encoder(self) -> _Encoder:
        return _Encoder(self.inputs)

    @cached_property
    def _number_positions(self) -> Indices:
        names = self._input_encoder.number_columns
        return np.array([self.positions[name] for name in names], np.intp)

    @property
    def column_names(self) -> set[str]:
        return {*self.input_kinds, *self.output_kinds, *self.categories}

    def renamed(self, old: str, new: str) -> "Encoding":
        """With another name for a column. `new` must not be among `column_names`."""
        return Encoding(
            tuple(each.renamed(old, new) for each in self.inputs),
            tuple(each.renamed(old, new) for each in self.outputs),
            {new if name == old else name: each for name, each in self.categories.items()},
            self.picture,
        )

    def encode_inputs(self, columns: Columns, dtype: DTypeLike = float) -> Array:
        """A gap gives 0, and a category without a neuron gives 0 in all of its column's."""
        return self._input_encoder.encode(columns, dtype)

    def encode_targets(self, columns: Columns, dtype: DTypeLike = float) -> Array:
        return _Encoder(self.outputs).encode(columns, dtype)

    def check_length(self, case: Sequence[Cell]) -> None:
        if len(case) != len(names := self.input_columns):
            raise StudioError(
                f"The network takes {count_of(len(names), 'value')} ({listed(names)}), "
                f"but a row has {len(case)}."
            )

    def encode_cases(self, cases: Sequence[Sequence[Cell]]) -> Array:
        """Rows of values in the data's own units, checked and turned into network inputs."""
        names, encoder = self.input_columns, self._input_encoder
        for case in cases:
            self.check_length(case)
        cells = np.array(cases, object).reshape(len(cases), len(names))
        try:
            numbers = _numbers(cells[:, self._number_positions])
        except (TypeError, ValueError):  # go a column at a time, to name the one at fault
            numbers = np.stack([self._column(name, cells) for name in encoder.number_columns], 1)
        others = {name: self._column(name, cells) for name in encoder.other_columns}
        return encoder.block(numbers, others)

    def _column(self, name: str, cases: NDArray[Any]) -> NDArray[Any]:
        cells, kind = cases[:, self.positions[name]], self.input_kinds[name]
        if kind is ColumnKind.CATEGORY:
            known = self.categories[name]
            if unseen := [cell for cell in cells if cell not in (*known, GAP, OTHER)]:
                raise StudioError(f"{name} is one of {listed(known)}, not “{unseen[0]}”.")
            return cells
        try:
            return dates_of(cells) if kind is ColumnKind.DATE else _numbers(cells)
        except (TypeError, ValueError):
            example = ", such as 2024-03-31" if kind is ColumnKind.DATE else ""
            raise StudioError(f"{name} must be a {kind}{example}.") from None

    def known_case(self, case: Sequence[Cell]) -> tuple[Cell, ...]:
        """A row of the data, with `OTHER` for each category that the encoding has not seen."""
        cells = list(case)
        for name, known in self.categories.items():
            if (at := self.positions.get(name)) is not None and cells[at] not in (*known, GAP):
                cells[at] = OTHER
        return tuple(cells)

    def typical_case(self) -> tuple[Cell, ...]:
        typical: dict[str, Cell] = {name: each[0] for name, each in self.categories.items() if each}
        for feature in self.inputs:
            if isinstance(feature, Scaled):
                typical[feature.column] = feature.mean
            elif isinstance(feature, Dated):
                typical[feature.column] = GAP
        return tuple(typical.get(name, 0.0) for name in self.input_columns)

    @np.errstate(over="ignore")
    def decode(self, outputs: Array) -> Array:
        """Network outputs in the targets' own units. Class scores stay as they are."""
        decoded = [
            feature.decode(values) if isinstance(feature, Scaled) else values
            for feature, values in zip(self.outputs, outputs.T, strict=True)
        ]
        return np.stack(decoded, axis=1)

    def decode_finite(self, outputs: Array) -> Array:
        """As `decode`, but an overflow raises `StudioError`."""
        return without_overflow(self.decode(outputs), "an output in the data's units")

    def labels_of(self, outputs: Array) -> list[str] | None:
        """The class that each row picks, or None if this is not a classifier."""
        if not self.classes:
            return None
        return [self.classes[at] for at in class_indices(outputs).tolist()]

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """What a classifier chooses between, in the order of `class_indices`; else empty."""
        named = tuple(each.category for each in self.outputs if isinstance(each, OneHot))
        if len(named) != len(self.outputs):
            return ()
        if len(named) > 1:
            return named
        others = [each for each in self.categories[self.outputs[0].column] if each != named[0]]
        return (others[0] if len(others) == 1 else f"not {named[0]}", *named)


def _kinds(features: Sequence[Feature]) -> dict[str, ColumnKind]:
    return {
        name: _KINDS.get(type(each), ColumnKind.NUMBER)
        for each in features
        for name in each.columns
    }


def _numbers(cells: NDArray[Any]) -> Array:
    return np.where(cells == GAP, np.nan, cells).astype(float)


def class_indices(scores: Array) -> NDArray[np.intp]:
    """The class that each row picks: its largest score or, for a lone score, 1 from ½ up."""
    if scores.shape[1] == 1:
        return (scores[:, 0] >= 0.5).astype(np.intp)
    picked: NDArray[np.intp] = scores.argmax(axis=1)
    return picked


def class_scores(scores: Array) -> Array:
    """One for each class along the last axis. A lone score is that of the second of two."""
    return np.concatenate([1 - scores, scores], axis=-1) if scores.shape[-1] == 1 else scores
