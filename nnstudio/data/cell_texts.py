"""A column's cells as text, to show or to copy."""

import csv
import io
import math
from collections.abc import Iterable

import numpy as np

from nnstudio.data.sheet import Column, ColumnKind
from nnstudio.data.values import date_text
from nnstudio.numerals import MINUS, format_exact

_DIGITS = 7  # beyond which a large number's decimals are dropped
_FIRST_LOOK = 100


def rows_in(columns: Iterable[Column], rows: slice) -> Iterable[Iterable[float | str]]:
    return zip(*(cells_of(each, rows) for each in columns), strict=True)


def delimited(rows: Iterable[Iterable[float | str]], dialect: str = "excel") -> str:
    text = io.StringIO()
    csv.writer(text, dialect, lineterminator="\n").writerows(map(_blank, row) for row in rows)
    return text.getvalue()


def _blank(cell: float | str) -> float | str:
    """NaN as an empty cell."""
    return "" if isinstance(cell, float) and math.isnan(cell) else cell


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
