"""A user's own table, with the part that each column plays."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from nnstudio.data.encoding import Encoding, Picture
from nnstudio.data.remembering import ChosenRows, Remembered
from nnstudio.data.roles import Role, holds_classes
from nnstudio.data.sheet import Column, ColumnKind, ReadOptions, Sheet
from nnstudio.data.splitting import FEWEST_ROWS_TO_SPLIT
from nnstudio.data.table import Table
from nnstudio.data.table_file import TableFile
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Indices
from nnstudio.numerals import count_of, listed

MOST_CLASSES = 1000
_LARGEST_TYPED = 10  # a tiny table of numbers up to this size suits a network as it is
_NOTHING, _NO_ROWS = Sheet(()), Table({}, ())
_taken = Remembered(lambda values: values)  # so that editing one column copies no other


@dataclass(frozen=True, eq=False)
class OwnTable:
    """It may be empty or half typed: `problem` says what keeps it from being trained on.

    Two are equal only if they are the same object, so comparing documents never compares cells.
    """

    content: Sheet | TableFile
    roles: Mapping[str, Role]  # a column that is not here is left out
    title: str
    picture: Picture | None = None
    classify: bool | None = None  # None goes by the target's values

    def __post_init__(self) -> None:
        # A file's name may have bytes that are not UTF-8, which could never be saved.
        object.__setattr__(self, "title", self.title.encode(errors="replace").decode())

    @property
    def file(self) -> TableFile | None:
        return self.content if isinstance(self.content, TableFile) else None

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def options(self) -> ReadOptions:
        return self.content.options

    @property
    def is_loaded(self) -> bool:
        return self.file is None or self.file.sheet is not None

    @property
    def sheet(self) -> Sheet:
        """It has no columns until a table that is referred to has been loaded."""
        sheet = self.content if isinstance(self.content, Sheet) else self.content.sheet
        return _NOTHING if sheet is None else sheet

    def with_sheet(self, sheet: Sheet, roles: Mapping[str, Role] | None = None) -> "OwnTable":
        """After an edit, when the cells are no longer those of any file."""
        sheet = replace(sheet, options=self.options.habits)
        return replace(self, content=sheet, roles=self.roles if roles is None else roles)

    def role_of(self, name: str) -> Role:
        return self.roles.get(name, Role.LEFT_OUT)

    def columns_with(self, role: Role) -> list[Column]:
        return [each for each in self.sheet.columns if self.role_of(each.name) == role]

    def names(self, role: Role) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns_with(role))

    @property
    def table(self) -> Table:
        """The inputs and targets of the rows that have every target."""
        return self._table if self.is_loaded else _NO_ROWS

    @property
    def kept_rows(self) -> Indices:
        """For each row of `table`, its row in `sheet`."""
        return self._kept_rows if self.is_loaded else np.empty(0, np.intp)

    @property
    def set_aside(self) -> int:
        """How many rows lack a target."""
        return len(self.sheet) - len(self.kept_rows)

    @property
    def description(self) -> str:
        if not self.is_loaded:
            return f"Your table in {self.path}."
        aside = f" Set aside for lack of a target: {self.set_aside:,}." if self.set_aside else ""
        return f"Your table of {count_of(len(self.sheet), 'row')}.{aside}"

    @property
    def problem(self) -> str | None:
        if self.file and not self.is_loaded:
            return self.file.failure or f"{self.title} has not been loaded yet."
        return self._problem

    def matched_to(self, encoding: Encoding) -> "OwnTable":
        """With the roles that a fitted network gives its columns, which are found by name."""
        inputs, targets = encoding.input_kinds, encoding.output_kinds
        kinds = {column.name: column.kind for column in self.sheet.columns}
        if lacking := [name for name in (*inputs, *targets) if name not in kinds]:
            raise StudioError(
                f"The network needs columns that {self.title} lacks: {listed(lacking)}."
            )
        for name, kind in inputs.items():
            if kind is not (ColumnKind.CATEGORY if kinds[name] is ColumnKind.TEXT else kinds[name]):
                raise StudioError(
                    f"The network takes a {kind} from {name}, "
                    f"but in {self.title} it is a {kinds[name]} column."
                )
        roles = dict.fromkeys(kinds, Role.LEFT_OUT) | dict.fromkeys(targets, Role.TARGET)
        roles |= dict.fromkeys(inputs, Role.INPUT)
        return replace(self, roles=roles, picture=encoding.picture, classify=bool(encoding.classes))

    @cached_property
    def _kept_rows(self) -> Indices:
        lacks_target = np.zeros(len(self.sheet), bool)
        for column in self.columns_with(Role.TARGET):
            lacks_target |= column.missing
        return np.flatnonzero(~lacks_target)

    @cached_property
    def _table(self) -> Table:
        inputs, targets = self.columns_with(Role.INPUT), self.columns_with(Role.TARGET)
        columns = {each.name: each.values for each in (*inputs, *targets)}
        if self.set_aside:
            kept = ChosenRows(self._kept_rows)
            columns = {name: _taken(values, kept) for name, values in columns.items()}
        if len(targets) == 1 and (target := targets[0]).kind is ColumnKind.NUMBER:
            is_class = holds_classes(target) if self.classify is None else self.classify
            if is_class:
                numbers, places = np.unique(columns[target.name], return_inverse=True)
                words = [repr(each + 0.0).removesuffix(".0") for each in numbers.tolist()]
                columns[target.name] = np.array(words, object)[places]
        table = Table(columns, self.names(Role.TARGET), is_own=True)
        if _is_truth_table(table):
            return replace(table, needs_scaling=False, is_complete=True)
        picture = self.picture if self._fills_picture() else None
        return replace(table, needs_scaling=not _is_typed(table), picture=picture)

    @cached_property
    def _problem(self) -> str | None:
        table, targets = self._table, self.columns_with(Role.TARGET)
        if not targets:
            return f"{self.title} needs a target: a column to predict."
        if not table.inputs:
            return f"{self.title} needs an input column.{self.sheet.which_sheet}"
        if not len(table):
            return f"No row of {self.title} has a value for {listed(table.targets)} yet."
        if self.picture and not self._fills_picture():
            rows, columns = self.picture.rows, self.picture.columns
            return (
                f"A picture of {rows} × {columns} needs {rows * columns:,} inputs, all numbers, "
                f"but {self.title} has {count_of(len(table.inputs), 'input')}."
            )
        can_classify = len(targets) == 1 and self.classify is not False
        for target in targets:
            if target.kind is ColumnKind.DATE:
                return f"{target.name} holds dates, which can be inputs but not targets."
            if target.kind is not ColumnKind.NUMBER and not can_classify:
                return (
                    f"{target.name} holds words, so it can only be classified, as the one target."
                )
        if (name := table.class_column) and (count := len(table.categories[name])) > MOST_CLASSES:
            return f"{name} has {count:,} different values; the limit is {MOST_CLASSES:,} classes."
        return None

    def _fills_picture(self) -> bool:
        kinds = [column.kind for column in self.columns_with(Role.INPUT)]
        pixels = self.picture.rows * self.picture.columns if self.picture else 0
        return len(kinds) == pixels and set(kinds) == {ColumnKind.NUMBER}


def _is_typed(table: Table) -> bool:
    """Whether it is a few rows of small numbers, as in an exercise."""
    numbers = (values for values in table.columns.values() if values.dtype.kind == "f")
    is_large = (bool((abs(values) > _LARGEST_TYPED).any()) for values in numbers)
    return len(table) < FEWEST_ROWS_TO_SPLIT and not any(is_large)


def _is_truth_table(table: Table) -> bool:
    """Whether it lists each combination of 0 and 1 once, so that no row can be spared."""
    if not table.inputs or len(table) != 2 ** len(table.inputs):
        return False
    columns = [table.columns[name] for name in table.inputs]
    is_binary = all(each.dtype.kind == "f" and np.isin(each, (0, 1)).all() for each in columns)
    return is_binary and np.unique(columns, axis=1).shape[1] == len(table)
