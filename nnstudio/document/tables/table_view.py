"""Any data as a sheet with roles, and what each row is used for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnstudio.data.cell_texts import delimited, rows_in
from nnstudio.data.own import OwnTable
from nnstudio.data.roles import Role
from nnstudio.data.sheet import Column, Sheet
from nnstudio.data.source import DataSource
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Indices
from nnstudio.numerals import count_of

MOST_CELLS = 200_000  # to copy or paste at a time
ROLE_NAMES = {role: role.capitalize() for role in Role}
_USES = ("aside", "train", "test")


def as_own(data: DataSource) -> OwnTable:
    """The user's table, or the one that a built-in set becomes when it is edited."""
    if data.own:
        return data.own
    table, targets = data.table, data.original.targets
    columns = tuple(
        Column(name, table.kinds[name], cells.astype(object) if cells.dtype.kind == "U" else cells)
        for name, cells in table.columns.items()
    )
    roles = dict.fromkeys(table.inputs, Role.INPUT) | dict.fromkeys(targets, Role.TARGET)
    classify = data.original.class_column is not None
    return OwnTable(Sheet(columns), roles, f"{data.title} (edited)", table.picture, classify)


@dataclass(frozen=True, eq=False)
class TableView:
    data: DataSource

    @cached_property
    def own(self) -> OwnTable:
        return as_own(self.data)

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return self.own.sheet.columns

    @cached_property
    def roles(self) -> list[Role]:
        return [self.own.role_of(each.name) for each in self.columns]

    @property
    def length(self) -> int:
        return len(self.own.sheet)

    @cached_property
    def _uses(self) -> Indices:
        uses, kept = np.zeros(self.length, np.intp), self.own.kept_rows
        uses[kept] = _USES.index("train")
        uses[kept[self.data.split.test]] = _USES.index("test")
        return uses

    def use_of(self, row: int) -> str:
        return _USES[int(self._uses[row])]

    @cached_property
    def summary(self) -> str:
        if self.columns and not self.length:
            return "Type or paste the first row."
        aside, train, test = np.bincount(self._uses, minlength=len(_USES)).tolist()
        counts = {"train": train, "test": test, "set aside": aside}
        facts = [f"{count:,} {use}" for use, count in counts.items() if count]
        return self.data.problem or " · ".join([self.data.title, *facts])

    def copied(self, rows: range, columns: range) -> str:
        """Cells with tabs between them, as spreadsheets take them."""
        check_cell_count(len(rows) * len(columns))
        chosen = (self.columns[at] for at in columns)
        return delimited(rows_in(chosen, slice(rows.start, rows.stop)), "excel-tab")


def check_cell_count(count: int) -> None:
    if count > MOST_CELLS:
        raise StudioError(f"That is {count_of(count, 'cell')}; the limit is {MOST_CELLS:,}.")
