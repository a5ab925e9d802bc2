"""Any data as a sheet with roles, and its cells as text."""

import csv
import io
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnstudio.data.encoding import date_text
from nnstudio.data.own import OwnTable
from nnstudio.data.roles import Role
from nnstudio.data.sheet import Column, ColumnKind, Sheet
from nnstudio.data.source import DataSource
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Indices
from nnstudio.numerals import MINUS, count_of, format_exact

MOST_CELLS = 200_000  # to copy or paste at a time
ROLE_NAMES = {role: role.capitalize() for role in Role}
_DIGITS = 7  # beyond which a large number's decimals are dropped
_FIRST_LOOK = 100
_USES = ("set aside", "train", "test")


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


def rows_in(columns: Iterable[Column], rows: slice) -> Iterable[Iterable[float | str]]:
    return zip(*(cells_of(each, rows) for each in columns), strict=True)


def delimited(rows: Iterable[Iterable[float | str]], dialect: str = "excel") -> str:
    text = io.StringIO()
    csv.writer(text, dialect, lineterminator="\n").writerows(map(_blank, row) for row in rows)
    return text.getvalue()


def _blank(cell: float | str) -> float | str:
    """NaN as an empty cell."""
    return "" if isinstance(cell, float) and math.isnan(cell) else cell


def check_cell_count(count: int) -> None:
    if count > MOST_CELLS:
        raise StudioError(f"That is {count_of(count, 'cell')}; the limit is {MOST_CELLS:,}.")


def decimals_for(column: Column, most: int) -> int | None:
    """One count for a whole column: the fewest that lose nothing, up to about `most`.

    Small numbers get more and large ones fewer. None for words, and for sizes that need exponents.
    """
    if column.kind is not ColumnKind.NUMBER:
        return None
    values = column.values[np.isfinite(column.values)]
    size = math.floor(math.log10(np.abs(values).max(initial=0) or 1)) + 1
    if not -12 < size <= 15:
        return None
    most = max(min(most, _DIGITS - size), 3 - size, 2)
    parts = values[:_FIRST_LOOK], values  # a few values rule most counts out
    exact = (n for n in range(most) if all(np.array_equal(each.round(n), each) for each in parts))
    return next(exact, most)


def cell_text(column: Column, row: int, decimals: int | None = None) -> str:
    """Exact unless `decimals` is given. A gap is empty."""
    (cell,) = cells_of(column, slice(row, row + 1))
    if isinstance(cell, str):
        return cell.replace("T", " ") if column.kind is ColumnKind.DATE else cell
    if math.isnan(cell):
        return ""
    if decimals is None or math.isinf(cell):
        return format_exact(cell)
    return f"{cell:z.{decimals}f}".replace("-", MINUS)


def cells_of(column: Column, rows: slice) -> list[float | str]:
    """Python values, with dates in ISO form and whole numbers without a point."""
    values = column.values[rows]
    if column.kind is ColumnKind.DATE:
        return list(map(date_text, values))
    if column.kind is ColumnKind.NUMBER:
        return [int(n) if n.is_integer() and abs(n) < 1e15 else n for n in values.tolist()]
    return list(values.tolist())
