"""A user's table as it was read: named columns, each of one kind, with no roles yet."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Mask
from nnstudio.numerals import listed

Report = Callable[[float], object]  # is told the share done so far; cancels by raising


class ColumnKind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    TEXT = "text"


class ReadOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """How to read a file. What is None is worked out from the file."""

    header: bool | None = None
    separator: str | None = None  # " " stands for any run of spaces and tabs
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    day_first: bool | None = None
    # A column declared a number has a gap for each other cell. A kind may be given as its name.
    kinds: dict[str, ColumnKind] = {}

    def __post_init__(self) -> None:
        if not isinstance(self.kinds, Mapping):
            raise StudioError("Give the kinds by column name, such as {'rooms': 'number'}.")
        kinds = {str(name): _kind_named(kind) for name, kind in self.kinds.items()}
        msgspec.structs.force_setattr(self, "kinds", kinds)

    @property
    def habits(self) -> "ReadOptions":
        """What a short table from the same source may not show: date order and a decimal comma."""
        return ReadOptions(decimal="," if self.decimal == "," else None, day_first=self.day_first)


def _kind_named(name: str) -> ColumnKind:
    try:
        return ColumnKind(name)
    except ValueError:
        known = ", ".join(ColumnKind)
        raise StudioError(f"“{name}” is not a kind of column. Use one of {known}.") from None


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers are float64, with NaN for a gap; dates datetime64[s], with NaT; words str objects."""

    name: str
    kind: ColumnKind
    values: NDArray[Any]

    @property
    def missing(self) -> Mask:
        is_words = self.kind in (ColumnKind.CATEGORY, ColumnKind.TEXT)
        gaps: Mask = self.values == "" if is_words else np.isnan(self.values)
        return gaps


@dataclass(frozen=True, eq=False)
class Sheet:
    """Columns have different names. `options` says how the file was in fact read."""

    columns: tuple[Column, ...]
    options: ReadOptions = field(default_factory=ReadOptions)
    sheet_names: tuple[str, ...] = ()  # of a workbook
    notes: tuple[str, ...] = ()  # what was skipped or merged, in words for the user

    @property
    def which_sheet(self) -> str:
        """A sentence to end a complaint with, where the table may be on another sheet."""
        if len(self.sheet_names) < 2:
            return ""
        return f" That is sheet “{self.options.sheet}”; the sheets are {listed(self.sheet_names)}."

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0
