"""Data in its own units, held by column."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnstudio.data.encoding import Cell, Columns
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

    def __len__(self) -> int:
        return len(self.columns[self.targets[0]])

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(name for name in self.columns if name not in self.targets)

    @cached_property
    def categories(self) -> dict[str, tuple[str, ...]]:
        """The sorted values of each category column."""
        return {
            name: tuple(np.unique(values).tolist())
            for name, values in self.columns.items()
            if values.dtype.kind != "f"
        }

    @property
    def class_column(self) -> str | None:
        """The target, if the task is to classify."""
        only, *others = self.targets
        return only if only in self.categories and not others else None

    def take(self, rows: Indices) -> Columns:
        return {name: values[rows] for name, values in self.columns.items()}

    def row(self, index: int, names: Sequence[str]) -> tuple[Cell, ...]:
        return tuple(self.columns[name].item(index) for name in names)

    def rows_holding(self, names: Sequence[str], cells: Sequence[Cell]) -> Indices:
        matches = [self.columns[name] == cell for name, cell in zip(names, cells, strict=True)]
        return np.flatnonzero(np.all(matches, axis=0))
