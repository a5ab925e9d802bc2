"""Which data a document trains on."""

import math
import zlib
from dataclasses import replace
from functools import cached_property, lru_cache

import msgspec
import numpy as np

from nnstudio.data.builtin import DataSet, Recipe, data_set_named
from nnstudio.data.chance import chance
from nnstudio.data.encoding import Encoding
from nnstudio.data.generated import REACH
from nnstudio.data.splitting import Split, can_split, split
from nnstudio.data.table import Table
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Indices

FEWEST_ROWS, MOST_ROWS = 4, 100_000
MOST_NOISE = 10
MOST_PAINTED = 10_000
Point = tuple[float, float, str]  # x, y and the class
Range = tuple[float, float]


class DataSource(
    msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, dict=True
):
    """A built-in data set by name, what is changed in it, and how it is split."""

    name: str
    test_fraction: float = 0.2
    seed: int = 0  # of the split, and of generated rows
    noise: float | None = None  # None is the set's usual amount
    size: int | None = None
    features: tuple[str, ...] = ()  # extra inputs, from `Table.offered_features`
    reconstruct: bool = False  # the target is the input, as for an autoencoder
    painted: tuple[Point, ...] = ()
    erased: tuple[int, ...] = ()  # rows of the original table, counted from 0

    def __post_init__(self) -> None:
        data_set = self.data_set
        if not 0 <= self.test_fraction < 1:
            raise StudioError("The test share must be at least 0 and below 1 (100%).")
        check_seed(self.seed)
        if data_set.recipe is None and (self.noise, self.size) != (None, None):
            raise StudioError(f"{self.title} is a fixed table, with no noise or size to set.")
        if self.noise is not None and not 0 <= self.noise <= MOST_NOISE:
            raise StudioError(f"The noise must be from 0 to {MOST_NOISE}.")
        if self.size is not None and not FEWEST_ROWS <= self.size <= MOST_ROWS:
            raise StudioError(f"The size must be from {FEWEST_ROWS} to {MOST_ROWS:,} rows.")
        for feature in self.features:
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
        return data_set_named(self.name)

    @property
    def title(self) -> str:
        return self.data_set.title

    @property
    def original(self) -> Table:
        """The set's own table, before features, painting and `reconstruct`."""
        return _original(self.name, self.size, self.noise, self.seed)

    @property
    def can_paint(self) -> bool:
        table = self.original
        return len(table.axes) == 2 and table.class_column is not None and not self.reconstruct

    @cached_property
    def bounds(self) -> tuple[Range, ...]:
        """The range of each of the table's `axes`. Painting leaves it, so a plot holds still."""
        columns = (self.original.columns[name] for name in self.original.axes)
        return tuple(
            (float(each.min()), float(each.max())) if len(each) else (-REACH, REACH)
            for each in columns
        )

    @cached_property
    def kept_rows(self) -> Indices:
        """Which original rows the table starts with. The painted points follow them."""
        return np.delete(np.arange(len(self.original)), self.erased)

    @cached_property
    def table(self) -> Table:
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
    def split(self) -> Split:
        """Painting or erasing a point moves no other point between train and test."""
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
        if name != self.name:
            offered = DataSource(name).original.offered_features if self.features else {}
            features = tuple(each for each in self.features if each in offered)
            kept = DataSource(name, self.test_fraction, self.seed, features=features)
        if any(changes.get(key, now) != now for key, now in self._row_makers().items()):
            kept = msgspec.structs.replace(kept, erased=())
        return msgspec.structs.replace(kept, **changes)

    def within(self, encoding: Encoding) -> "DataSource":
        """Without the extra features whose neurons have gone."""
        offered = self.original.offered_features
        kept = tuple(name for name in self.features if offered[name] in encoding.inputs)
        return self if kept == self.features else self.changed(features=kept)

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


def _lot(point: Point, seed: int) -> float:
    """A number from 0 to 1 that looks random, but depends only on the point and the seed."""
    return zlib.crc32(f"{seed} {point[0]:.4f} {point[1]:.4f}".encode()) / 2**32
