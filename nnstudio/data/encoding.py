"""How values in the data's own units become network inputs and targets, and come back.

Each input or output neuron has one feature, which says how its number is made from the columns.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import msgspec
import numpy as np
from numpy.typing import DTypeLike, NDArray

from nnstudio.data.sheet import ColumnKind
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, Indices
from nnstudio.network.trace import without_overflow

Cell = float | str  # a date is an ISO string
Columns = Mapping[str, NDArray[Any]]  # by name: floats, strings for categories, or datetime64
GAP = ""  # a cell of any kind that has no value
OTHER = "(other)"  # in a case, a category that no training row had
_BLOCK_CELLS = 2**20  # encoded at a time, so that no second copy of a large table is made
_DAY = np.timedelta64(1, "D")
_EPOCH = np.datetime64("1970-01-01")
_CYCLE_DAYS = {"year": 365.2425, "week": 7.0, "day": 1.0}


class _Feature(
    msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, tag_field="kind"
):
    column: str

    @property
    def columns(self) -> tuple[str, ...]:
        """All that the feature reads."""
        return (self.column,)

    def renamed(self, old: str, new: str) -> Self:
        return msgspec.structs.replace(self, column=new) if self.column == old else self


class Scaled(_Feature, frozen=True, tag="number"):
    """(value − mean) / scale. A gap is filled with the mean, and so enters as 0."""

    mean: float = 0.0
    scale: float = 1.0

    @property
    def label(self) -> str:
        return self.column

    def decode(self, values: Array) -> Array:
        return values * self.scale + self.mean


class OneHot(_Feature, frozen=True, tag="category"):
    """1 where the column holds this category, else 0."""

    category: str

    @property
    def label(self) -> str:
        return self.category

    def encode(self, columns: Columns) -> Array:
        return np.asarray(columns[self.column] == self.category, float)


class Derived(_Feature, frozen=True, tag="derived"):
    """The column's square, its sine, or its product with the `other` column."""

    function: Literal["square", "product", "sine"]
    other: str = ""

    def __post_init__(self) -> None:
        if bool(self.other) != (self.function == "product"):
            raise StudioError("A product needs an “other” column; a square or a sine takes none.")

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column, self.other) if self.other else (self.column,)

    @property
    def label(self) -> str:
        pattern = {"square": "{}²", "product": "{}·{}", "sine": "sin {}"}[self.function]
        return pattern.format(*self.columns)

    def renamed(self, old: str, new: str) -> Self:
        if self.other == old:
            return msgspec.structs.replace(self, other=new)
        return super().renamed(old, new)

    def encode(self, columns: Columns) -> Array:
        values: Array = np.asarray(columns[self.column], float)
        if self.function == "sine":
            return np.sin(values)
        others: Array = np.asarray(columns[self.other or self.column], float)
        return values * others


class Dated(_Feature, frozen=True, tag="date"):
    """A date's days since 1970, standardised; or the sine or cosine of its place in a `cycle`."""

    cycle: Literal["year", "week", "day"] | None = None
    cosine: bool = False
    mean: float = 0.0
    scale: float = 1.0

    @property
    def wave(self) -> str:
        return "cos" if self.cosine else "sin"

    @property
    def period(self) -> float | None:
        """In days."""
        return _CYCLE_DAYS[self.cycle] if self.cycle else None

    @property
    def label(self) -> str:
        return f"{self.column} {self.cycle} {self.wave}" if self.cycle else self.column

    def encode(self, columns: Columns) -> Array:
        days = days_of(columns[self.column])
        if self.period is None:
            return (days - self.mean) / self.scale
        waves: Array = (np.cos if self.cosine else np.sin)(2 * np.pi * days / self.period)
        return waves


Feature = Scaled | OneHot | Derived | Dated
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

    def encode_cases(self, cases: Sequence[Sequence[Cell]]) -> Array:
        """Rows of values in the data's own units, checked and turned into network inputs."""
        names, encoder = self.input_columns, self._input_encoder
        for case in cases:
            if len(case) != len(names):
                raise StudioError(
                    f"The network takes {len(names)} values ({listed(names)}), "
                    f"but a row has {len(case)}."
                )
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


def listed(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def date_text(date: np.datetime64) -> str:
    """In ISO form, without a time of midnight."""
    return GAP if np.isnat(date) else str(date).removesuffix("T00:00:00")


def days_of(dates: NDArray[Any]) -> Array:
    """Days since the start of 1970, with NaN for a gap."""
    days: Array = (np.asarray(dates, "datetime64[s]") - _EPOCH) / _DAY
    return days


def _kinds(features: Sequence[Feature]) -> dict[str, ColumnKind]:
    return {
        name: _KINDS.get(type(each), ColumnKind.NUMBER)
        for each in features
        for name in each.columns
    }


def _numbers(cells: NDArray[Any]) -> Array:
    return np.where(cells == GAP, np.nan, cells).astype(float)


def dates_of(cells: Iterable[Any]) -> NDArray[Any]:
    """From ISO strings. NumPy alone would take 7 for a year, and “today” for a date."""
    moments = [
        datetime.fromisoformat(cell).replace(tzinfo=None) if cell != GAP else None for cell in cells
    ]
    return np.array(moments, "datetime64[s]")


def class_indices(scores: Array) -> NDArray[np.intp]:
    """The class that each row picks: its largest score or, for a lone score, 1 from ½ up."""
    if scores.shape[1] == 1:
        return (scores[:, 0] >= 0.5).astype(np.intp)
    picked: NDArray[np.intp] = scores.argmax(axis=1)
    return picked


def class_scores(scores: Array) -> Array:
    """One for each class along the last axis. A lone score is that of the second of two."""
    return np.concatenate([1 - scores, scores], axis=-1) if scores.shape[-1] == 1 else scores
