"""Each input or output neuron has one feature, which makes its number from the columns."""

from typing import Literal, Self

import msgspec
import numpy as np

from nnstudio.data.values import Columns, days_of
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array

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

    @property
    def full_label(self) -> str:
        return f"{self.column}: {self.category}"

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
        # Reduced and rounded, so that a whole or half cycle has a sine of exactly 0.
        angles = 2 * np.pi * (days % self.period) / self.period
        waves: Array = (np.cos if self.cosine else np.sin)(angles).round(15)
        return waves


Feature = Scaled | OneHot | Derived | Dated
