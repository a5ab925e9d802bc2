"""How values in the data's own units become network inputs and targets, and come back.

Each input or output neuron has one feature, which says how its number is made from the columns.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array

Cell = float | str
Columns = Mapping[str, NDArray[Any]]  # by name: floats for numbers, strings for categories


class _Feature(
    msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, tag_field="kind"
):
    column: str

    @property
    def columns(self) -> tuple[str, ...]:
        """All that the feature reads."""
        return (self.column,)


class Scaled(_Feature, frozen=True, tag="number"):
    """(value − mean) / scale"""

    mean: float = 0.0
    scale: float = 1.0

    @property
    def label(self) -> str:
        return self.column

    def encode(self, columns: Columns) -> Array:
        values: Array = np.asarray(columns[self.column], float)
        return (values - self.mean) / self.scale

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

    def encode(self, columns: Columns) -> Array:
        values: Array = np.asarray(columns[self.column], float)
        if self.function == "sine":
            return np.sin(values)
        others: Array = np.asarray(columns[self.other or self.column], float)
        return values * others


Feature = Scaled | OneHot | Derived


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
    def input_columns(self) -> tuple[str, ...]:
        """The columns of one case, in the order in which a user gives them."""
        return tuple(dict.fromkeys(name for each in self.inputs for name in each.columns))

    def encode_inputs(self, columns: Columns) -> Array:
        return np.stack([feature.encode(columns) for feature in self.inputs], axis=1)

    def encode_targets(self, columns: Columns) -> Array:
        return np.stack([feature.encode(columns) for feature in self.outputs], axis=1)

    def columns_of(self, cases: Sequence[Sequence[Cell]]) -> Columns:
        """Rows of values in the data's own units, checked and turned into columns."""
        names = self.input_columns
        for case in cases:
            if len(case) != len(names):
                raise StudioError(
                    f"The network takes {len(names)} values ({', '.join(names[:12])}"
                    f"{', …' if len(names) > 12 else ''}), but a row has {len(case)}."
                )
        return {
            name: self._column(name, [case[at] for case in cases]) for at, name in enumerate(names)
        }

    def _column(self, name: str, cells: list[Cell]) -> NDArray[Any]:
        if known := self.categories.get(name):
            if unseen := [cell for cell in cells if cell not in known]:
                raise StudioError(f"{name} is one of {', '.join(known)}, not “{unseen[0]}”.")
            return np.array(cells, object)
        try:
            return np.array(cells, float)
        except (TypeError, ValueError):
            raise StudioError(f"{name} must be a number.") from None

    def typical_case(self) -> tuple[Cell, ...]:
        means = {each.column: each.mean for each in self.inputs if isinstance(each, Scaled)}
        return tuple(
            self.categories[name][0] if name in self.categories else means.get(name, 0.0)
            for name in self.input_columns
        )

    def decode(self, outputs: Array) -> Array:
        """Network outputs in the targets' own units. Class scores stay as they are."""
        decoded = [
            feature.decode(values) if isinstance(feature, Scaled) else values
            for feature, values in zip(self.outputs, outputs.T, strict=True)
        ]
        return np.stack(decoded, axis=1)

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


def class_indices(scores: Array) -> NDArray[np.intp]:
    """The class that each row picks: its largest score or, for a lone score, 1 from ½ up."""
    if scores.shape[1] == 1:
        return (scores[:, 0] >= 0.5).astype(np.intp)
    picked: NDArray[np.intp] = scores.argmax(axis=1)
    return picked
