"""Which data a document trains on."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import cast

import msgspec
import numpy as np

from nnstudio.data.builtin import DataSet, builtin_table, data_set_named
from nnstudio.data.encoding import Encoding, Picture
from nnstudio.data.generated import REACH
from nnstudio.data.own import OwnTable
from nnstudio.data.painting import Point, check_painting, is_test_point, painted_table
from nnstudio.data.roles import Role, guess_roles
from nnstudio.data.sheet import ColumnKind, ReadOptions, Report, Sheet
from nnstudio.data.splitting import Split, can_split, split
from nnstudio.data.table import Table
from nnstudio.data.table_file import TableFile
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, Indices
from nnstudio.network.limits import is_whole

FEWEST_ROWS, MOST_ROWS = 4, 100_000
MOST_NOISE = 10
Range = tuple[float, float]


class DataSource(msgspec.Struct, frozen=True, dict=True):
    """A built-in data set by name or an `own` table, what is changed in it, and how it is split."""

    name: str = ""
    test_fraction: float = 0.2
    seed: int = 0  # of the split, and of generated rows
    noise: float | None = None  # None is the set's usual amount
    size: int | None = None
    features: tuple[str, ...] = ()  # extra inputs, from `Table.offered_features`
    reconstruct: bool = False  # the target is the input, as for an autoencoder
    painted: tuple[Point, ...] = ()
    erased: tuple[int, ...] = ()  # rows of the original table, counted from 0
    own: OwnTable | None = None
    test_rows: tuple[int, ...] | None = None  # of an own table's sheet, in place of a drawn split

    @classmethod
    def of_sheet(
        cls,
        sheet: Sheet,
        roles: Mapping[str, Role] | None = None,
        *,
        title: str,
        path: str | os.PathLike[str] | None = None,
        picture: Picture | None = None,
        classify: bool | None = None,
    ) -> "DataSource":
        """Give `path` only if the sheet is just what that file holds. Roles default to a guess."""
        if roles is None:
            roles = {name: each.role for name, each in guess_roles(sheet, picture=picture).items()}
        content = sheet if path is None else TableFile.holding(sheet, Path(path))
        return cls(own=OwnTable(content, dict(roles), title, picture, classify))

    def __post_init__(self) -> None:
        if self.own and self.name:
            raise StudioError("Data is a built-in set or a table, not both.")
        if self.test_rows is not None and not self.own:
            raise StudioError("Only a table of your own can list its test rows.")
        recipe = None if self.own else self.data_set.recipe
        if not 0 <= self.test_fraction < 1:
            raise StudioError("The test share must be at least 0 and below 1 (100%).")
        check_seed(self.seed)
        if recipe is None and (self.noise, self.size) != (None, None):
            raise StudioError(f"{self.title} is a fixed table, with no noise or size to set.")
        if self.noise is not None and not 0 <= self.noise <= MOST_NOISE:
            raise StudioError(f"The noise must be from 0 to {MOST_NOISE}.")
        if self.size is not None and not FEWEST_ROWS <= self.size <= MOST_ROWS:
            raise StudioError(f"The size must be from {FEWEST_ROWS} to {MOST_ROWS:,} rows.")
        for feature in self.features if self.is_loaded else ():
            if feature not in (offered := self.original.offered_features):
                known = ", ".join(offered) or "none"
                raise StudioError(f"“{feature}” is not a feature of {self.title}. It has {known}.")
        if self.reconstruct and (name := self._date_input):
            raise StudioError(f"{name} holds dates, which can be inputs but not targets.")
        if self.painted or self.erased:
            if not self.can_paint:
                raise StudioError("Points can be painted only on data with two inputs and classes.")
            check_painting(self.original, self.painted, self.erased)

    @property
    def _date_input(self) -> str | None:
        kinds = self.original.input_kinds
        return next((name for name, kind in kinds.items() if kind is ColumnKind.DATE), None)

    @property
    def data_set(self) -> DataSet:
        if own := self.own:
            return DataSet("", own.title, own.description, lambda: own.table)
        return data_set_named(self.name)

    @property
    def title(self) -> str:
        return self.own.title if self.own else self.data_set.title

    @property
    def problem(self) -> str | None:
        """What keeps an own table from being trained on, whatever the network."""
        return self.own.problem if self.own else None

    @property
    def is_loaded(self) -> bool:
        """Until a table that is referred to has been loaded, it has no rows."""
        return self.own is None or self.own.is_loaded

    @property
    def needs_loading(self) -> bool:
        """Whether `load` has work to do, and has not failed at it before."""
        file = self.own.file if self.own else None
        return file is not None and file.sheet is None and not file.failure

    def load(self, report: Report | None = None) -> None:
        """Read a table that is referred to, for every document that holds it. Any thread may."""
        if self.own and self.own.file:
            self.own.file.load(report)
        _ = self.split  # it takes long on a large table, so it is best done here too

    def is_same_set(self, other: "DataSource") -> bool:
        """Whether both pose one task, though their rows or their split may differ."""
        return self._task() == other._task()

    def _task(self) -> tuple[object, ...]:
        roles = self.own.roles if self.own else {}
        targets = {name for name, role in roles.items() if role == Role.TARGET}
        return self.name, self.title, self.reconstruct, targets

    @property
    def original(self) -> Table:
        """The set's own table, before features, painting and `reconstruct`."""
        if self.own:
            return self.own.table
        return builtin_table(self.name, self.size, self.noise, self.seed)

    @property
    def can_paint(self) -> bool:
        table = self.original
        is_plane = len(table.axes) == 2 and table.class_column is not None
        return is_plane and not (self.reconstruct or self.own)

    @property
    def bounds(self) -> tuple[Range, ...]:
        """The range of each of the table's `axes`. Painting leaves it, so a plot holds still."""
        return tuple(_range(self.original.columns[name]) for name in self.original.axes)

    @cached_property
    def kept_rows(self) -> Indices:
        """Which original rows the table starts with. The painted points follow them."""
        return np.delete(np.arange(len(self.original)), self.erased)

    @property
    def table(self) -> Table:
        return self._table if self.is_loaded else self.original

    @property
    def split(self) -> Split:
        return self._split if self.is_loaded else Split.of(np.zeros(0, bool))

    @cached_property
    def _table(self) -> Table:
        table = self.original
        if self.painted or self.erased:
            table = painted_table(table, self.kept_rows, self.painted)
        if self.reconstruct:
            table = replace(table, targets=table.inputs, chosen_inputs=table.inputs)
        offered = table.offered_features
        derived = tuple(each for name, each in offered.items() if name in self.features)
        return replace(table, derived=derived) if derived else table

    @cached_property
    def _split(self) -> Split:
        """Painting or erasing a point moves no other point between train and test."""
        if self.own and self.test_rows is not None:
            return Split.of(np.isin(self.own.kept_rows, self.test_rows))
        rows = split(self.original, self.test_fraction, self.seed)
        if not (self.painted or self.erased):
            return rows
        painted = is_test_point(self.painted, self.test_fraction, self.seed)
        is_test = np.concatenate([np.isin(self.kept_rows, rows.test), painted])
        return Split.of(is_test if can_split(self.table) else np.zeros_like(is_test))

    def changed(self, **changes: object) -> "DataSource":
        """With other fields. Whatever no longer applies is dropped."""
        kept = self
        if (own := changes.get("own")) is not None:
            kept = self._with_own(cast(OwnTable, own))
        elif (name := str(changes.get("name", self.name))) != self.name:
            kept = self._with_name(name)
        altered = {key for key, value in changes.items() if value != getattr(self, key)}
        if altered & {"size", "seed"} and self.data_set.recipe:
            kept = msgspec.structs.replace(kept, erased=())
        if altered & {"test_fraction", "seed"}:
            kept = msgspec.structs.replace(kept, test_rows=None)
        return msgspec.structs.replace(kept, **changes)

    def _with_own(self, own: OwnTable) -> "DataSource":
        plain = DataSource("", self.test_fraction, self.seed, own=own)
        if self.own is None:
            return plain
        keeps_features = self.features and plain.original.axes == self.original.axes
        return msgspec.structs.replace(
            plain,
            features=self.features if keeps_features else (),
            reconstruct=self.reconstruct and not plain._date_input,
        )

    def _with_name(self, name: str) -> "DataSource":
        offered = DataSource(name).original.offered_features if self.features else {}
        features = tuple(each for each in self.features if each in offered)
        return DataSource(name, self.test_fraction, self.seed, features=features)

    def within(self, encoding: Encoding) -> "DataSource":
        """Without the extra features whose neurons have gone."""
        if not (self.features and self.is_loaded):
            return self
        offered = self.original.offered_features
        kept = tuple(name for name in self.features if offered[name] in encoding.inputs)
        return self if kept == self.features else self.changed(features=kept)


def check_seed(seed: int) -> None:
    if not (is_whole(seed) and 0 <= seed < 2**63):
        raise StudioError("The seed must be a whole number from 0 to 2⁶³ − 1.")


def _range(values: Array) -> Range:
    known = values[~np.isnan(values)]
    return (float(known.min()), float(known.max())) if len(known) else (-REACH, REACH)


def habits_of(data: DataSource | None) -> ReadOptions:
    return data.own.options.habits if data and data.own else ReadOptions()
