"""Data in its own units, held by column."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnstudio.data.encoding import Picture
from nnstudio.data.features import Derived
from nnstudio.data.sheet import ColumnKind
from nnstudio.data.values import GAP, OTHER, Cell, Columns, date_text, dates_of
from nnstudio.network.arrays import Indices, Mask

_KINDS = {"f": ColumnKind.NUMBER, "M": ColumnKind.DATE}


@dataclass(frozen=True, eq=False)
class Table:
    """A column holds floats, strings for categories, or datetime64. Inputs may have gaps.

    `targets` names the columns to predict. `needs_scaling` is False where the numbers already
    suit a network, as in a truth table, so that they reach it unchanged.
    """

    columns: Columns
    targets: tuple[str, ...]
    needs_scaling: bool = True
    chosen_inputs: tuple[str, ...] = ()  # if not simply all the other columns
    declared: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # even if no row has them
    derived: tuple[Derived, ...] = ()  # extra inputs, computed from the columns
    picture: Picture | None = None  # the inputs are its pixels
    is_own: bool = False  # a user's rows, which may lack some of the classes that a network knows
    is_complete: bool = False  # it lists every possible input once

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        others = (name for name in self.columns if name not in self.targets)
        return self.chosen_inputs or tuple(others)

    @cached_property
    def kinds(self) -> dict[str, ColumnKind]:
        return {
            name: _KINDS.get(values.dtype.kind, ColumnKind.CATEGORY)
            for name, values in self.columns.items()
        }

    @cached_property
    def input_kinds(self) -> dict[str, ColumnKind]:
        return {name: self.kinds[name] for name in self.inputs}

    @cached_property
    def target_kinds(self) -> dict[str, ColumnKind]:
        return {name: self.kinds[name] for name in self.targets}

    @property
    def axes(self) -> tuple[str, ...]:
        """The inputs, if they are one or two numbers and so can be plotted; else empty."""
        plottable = len(self.inputs) <= 2 and {*self.input_kinds.values()} == {ColumnKind.NUMBER}
        return self.inputs if plottable else ()

    @cached_property
    def offered_features(self) -> dict[str, Derived]:
        """The extra inputs that can be computed from the axes x and y, by name."""
        axes = dict(zip("xy", self.axes, strict=False))
        squares = {f"{axis}^2": Derived(name, "square") for axis, name in axes.items()}
        product = {"xy": Derived(axes["x"], "product", axes["y"])} if "y" in axes else {}
        sines = {f"sin {axis}": Derived(name, "sine") for axis, name in axes.items()}
        return squares | product | sines

    @cached_property
    def categories(self) -> dict[str, tuple[str, ...]]:
        """The sorted values of each category column."""
        return {
            name: in_order({*self.columns[name].tolist(), *self.declared.get(name, ())} - {GAP})
            for name, kind in self.kinds.items()
            if kind is ColumnKind.CATEGORY
        }

    def places(self, name: str) -> Indices:
        """Each row's place in a column's `categories`; −1 for a gap."""
        place = {category: at for at, category in enumerate(self.categories[name])}
        return np.fromiter(map(place.get, self.columns[name].tolist(), repeat(-1)), np.intp)

    @property
    def class_column(self) -> str | None:
        """The target, if the task is to classify."""
        is_single = len(self.targets) == 1
        return self.targets[0] if is_single and self.targets[0] in self.categories else None

    @property
    def label_column(self) -> str | None:
        """What names each row's class, also where the task is to reconstruct the inputs."""
        return next((name for name in self.categories if name not in self.inputs), None)

    def take(self, rows: Indices) -> Columns:
        return {name: values[rows] for name, values in self.columns.items()}

    def row(self, index: int, names: Sequence[str]) -> tuple[Cell, ...]:
        return tuple(_cell(self.columns[name], index) for name in names)

    def rows_holding(self, names: Sequence[str], cells: Sequence[Cell]) -> Indices:
        return _rows_holding(self, tuple(names), tuple(cells))


def in_order(categories: set[str]) -> tuple[str, ...]:
    """Alphabetical, but that 2 comes before 10."""
    if all(each.removeprefix("-").isdecimal() for each in categories):
        return tuple(sorted(categories, key=lambda each: (float(each), each)))
    return tuple(sorted(categories))


def _cell(values: NDArray[Any], index: int) -> Cell:
    if values.dtype.kind == "M":
        return date_text(values[index])
    cell: Cell = values.item(index)
    return GAP if isinstance(cell, float) and math.isnan(cell) else cell


@lru_cache(maxsize=1)  # the same case is asked for on every frame of training
def _rows_holding(table: Table, names: tuple[str, ...], cells: tuple[Cell, ...]) -> Indices:
    rows = np.arange(len(table))
    # Most of a picture is blank, so its other pixels rule rows out sooner.
    for name, cell in sorted(zip(names, cells, strict=False), key=lambda pair: not pair[1]):
        if not len(rows):
            break
        rows = rows[_equal(table.columns[name][rows], cell)]
    return rows


def _equal(values: NDArray[Any], cell: Cell) -> Mask:
    equal: Mask
    if values.dtype.kind not in _KINDS:
        equal = values != GAP if cell == OTHER else values == cell
    elif cell == GAP:
        equal = np.isnan(values)
    elif values.dtype.kind != "M":
        equal = values == cell
    elif isinstance(cell, str):
        equal = values == dates_of([cell])[0]
    else:
        equal = np.zeros(len(values), bool)
    return equal
