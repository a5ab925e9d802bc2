"""Data in its own units, held by column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nnstudio.data.encoding import Cell, Columns, Derived, Picture
from nnstudio.network.arrays import Indices


@dataclass(frozen=True, eq=False)
class Table:
    """A column of floats holds numbers; a column of strings holds categories.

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

    def __len__(self) -> int:
        return len(self.columns[self.targets[0]])

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        others = (name for name in self.columns if name not in self.targets)
        return self.chosen_inputs or tuple(others)

    @property
    def axes(self) -> tuple[str, ...]:
        """The inputs, if they are one or two numbers and so can be plotted; else empty."""
        plottable = len(self.inputs) <= 2 and self.categories.keys().isdisjoint(self.inputs)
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
            name: tuple(sorted({*np.unique(values).tolist(), *self.declared.get(name, ())}))
            for name, values in self.columns.items()
            if values.dtype.kind != "f"
        }

    @property
    def class_column(self) -> str | None:
        """The target, if the task is to classify."""
        only, *others = self.targets
        return only if only in self.categories and not others else None

    @property
    def label_column(self) -> str | None:
        """What names each row's class, also where the task is to reconstruct the inputs."""
        return next((name for name in self.categories if name not in self.inputs), None)

    def take(self, rows: Indices) -> Columns:
        return {name: values[rows] for name, values in self.columns.items()}

    def row(self, index: int, names: Sequence[str]) -> tuple[Cell, ...]:
        return tuple(self.columns[name].item(index) for name in names)

    def rows_holding(self, names: Sequence[str], cells: Sequence[Cell]) -> Indices:
        matches = [self.columns[name] == cell for name, cell in zip(names, cells, strict=True)]
        return np.flatnonzero(np.all(matches, axis=0))
