"""Which data a document trains on."""

import math
import os
import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import cast

import msgspec
import numpy as np

from nnstudio.data.builtin import DataSet, Recipe, data_set_named
from nnstudio.data.chance import chance
from nnstudio.data.encoding import Encoding, Picture
from nnstudio.data.generated import REACH
from nnstudio.data.own import OwnTable
from nnstudio.data.roles import Role, guess_roles
from nnstudio.data.sheet import Report, Sheet
from nnstudio.data.splitting import Split, can_split, split
from nnstudio.data.table import Table
from nnstudio.data.table_file import TableFile
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, Indices

FEWEST_ROWS, MOST_ROWS = 4, 100_000
MOST_NOISE = 10
MOST_PAINTED = 10_000
Point = tuple[float, float, str]  # x, y and the class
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
        if self.painted or self.erased:
            self._check_painting()

    def _check_painting(self) -> None:
        if not self.can_paint:
            raise StudioError("Points can be painted only on data with two inputs and classes.")
        if len(self.painted) > MOST_PAINTED:
            raise StudioError(f"No more than {MOST_PAINTED:,} points can be painted.")
        if not all(math.isfinite(x + y) and label for x, y, label in self.painted):
            raise StudioError("A painted point needs two finite numbers and a class.")
        if self.erased and not 0 <= min(self.erased) <= max(self.erased) < len(self.original):
            raise StudioError(f"An erased row is not among the {len(self.original):,} there are.")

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
        return _original(self.name, self.size, self.noise, self.seed)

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
            columns = dict(table.take(self.kept_rows))
            for name, cells in zip(columns, zip(*self.painted, strict=True), strict=False):
                columns[name] = np.concatenate([columns[name], cells])
            table = replace(table, columns=columns, declared=table.categories)
        if self.reconstruct:
            table = replace(table, targets=table.inputs, chosen_inputs=table.inputs)
        offered = table.offered_features
        derived = tuple(each for name, each in offered.items() if name in self.features)
        return replace(table, derived=derived) if derived else table

    @cached_property
    def _split(self) -> Split:
        """Painting or erasing a point moves no other point between train and test."""
        if self.own and self.test_rows is not None:
            is_test = np.isin(self.own.kept_rows, self.test_rows)
            return Split.of(is_test & (not is_test.all()))
        rows = split(self.original, self.test_fraction, self.seed)
        if not (self.painted or self.erased):
            return rows
        lots = np.array([_lot(point, self.seed) for point in self.painted])
        is_test = np.concatenate([np.isin(self.kept_rows, rows.test), lots < self.test_fraction])
        return Split.of(is_test & (can_split(self.table) and not is_test.all()))

    def changed(self, **changes: object) -> "DataSource":
        """With other fields. Whatever no longer applies is dropped."""
        name = str(changes.get("name", self.name))
        kept = self
        if changes.get("own") is not None:
            kept = DataSource("", self.test_fraction, self.seed, own=cast(OwnTable, changes["own"]))
            if self.own and self.features and kept.original.axes == self.original.axes:
                kept = msgspec.structs.replace(kept, features=self.features)
            kept = msgspec.structs.replace(kept, reconstruct=self.reconstruct and bool(self.own))
        elif name != self.name:
            offered = DataSource(name).original.offered_features if self.features else {}
            features = tuple(each for each in self.features if each in offered)
            kept = DataSource(name, self.test_fraction, self.seed, features=features)
        if any(changes.get(key, now) != now for key, now in self._row_makers().items()):
            kept = msgspec.structs.replace(kept, erased=())
        if any(changes.get(key, now) != now for key, now in self._split_makers().items()):
            kept = msgspec.structs.replace(kept, test_rows=None)
        return msgspec.structs.replace(kept, **changes)

    def within(self, encoding: Encoding) -> "DataSource":
        """Without the extra features whose neurons have gone."""
        if not (self.features and self.is_loaded):
            return self
        offered = self.original.offered_features
        kept = tuple(name for name in self.features if offered[name] in encoding.inputs)
        return self if kept == self.features else self.changed(features=kept)

    def _split_makers(self) -> dict[str, object]:
        return {"test_fraction": self.test_fraction, "seed": self.seed}

    def _row_makers(self) -> dict[str, object]:
        return {"size": self.size, "seed": self.seed} if self.data_set.recipe else {}


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**63:
        raise StudioError("The seed must be a whole number from 0 to 2⁶³ − 1.")


@lru_cache(maxsize=64)
def _original(name: str, size: int | None, noise: float | None, seed: int) -> Table:
    origin = data_set_named(name).origin
    if not isinstance(origin, Recipe):
        return origin()
    noise = origin.noise if noise is None else noise
    return origin.generate(chance(seed, stream=1), size or origin.size, noise)


def _range(values: Array) -> Range:
    known = values[~np.isnan(values)]
    return (float(known.min()), float(known.max())) if len(known) else (-REACH, REACH)


def _lot(point: Point, seed: int) -> float:
    """A number from 0 to 1 that looks random, but depends only on the point and the seed."""
    return zlib.crc32(f"{seed} {point[0]:.4f} {point[1]:.4f}".encode()) / 2**32
