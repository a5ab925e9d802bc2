"""Typing into one column of a sheet, and making room in it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnstudio.data.reading import parse_cell
from nnstudio.data.reading.cells import folded
from nnstudio.data.sheet import Column, ColumnKind
from nnstudio.errors import StudioError


def with_gaps(column: Column, row: int, added: int) -> Column:
    if added <= 0:
        return column
    parts = column.values[:row], _gaps(column.kind, added), column.values[row:]
    return replace(column, values=np.concatenate(parts))


def typed_into(column: Column, row: int, texts: Sequence[str]) -> Column:
    """A column with nothing else in it takes the kind of what is typed."""
    rows = slice(row, row + len(texts))
    if np.delete(column.missing, rows).all() and any(map(str.strip, texts)):
        kinds = (ColumnKind.NUMBER, ColumnKind.DATE, ColumnKind.CATEGORY)
        kind = next(each for each in kinds if all(_reads_as(each, text) for text in texts))
        column = Column(column.name, kind, _gaps(kind, len(column.values)))
    values = column.values.copy()
    is_category = column.kind is ColumnKind.CATEGORY
    others = set(np.delete(values, rows).tolist()) if is_category else ()
    spellings = {folded(each): each for each in others}
    for at, text in enumerate(texts, row):
        cell = parse_at(column.kind, text, at, column.name)
        values[at] = spellings.setdefault(folded(str(cell)), cell) if is_category else cell
    return replace(column, values=values)


def parse_at(kind: ColumnKind, text: str, row: int, name: str) -> float | np.datetime64 | str:
    """`parse_cell`, with the cell's place in the message."""
    try:
        return parse_cell(kind, text)
    except StudioError as error:
        raise StudioError(f"Row {row + 1:,}, {name}: {error}") from None


def _reads_as(kind: ColumnKind, text: str) -> bool:
    try:
        parse_cell(kind, text)
    except StudioError:
        return False
    return True


def _gaps(kind: ColumnKind, length: int) -> NDArray[Any]:
    gap = parse_cell(kind, "")
    return np.full(length, gap, object if isinstance(gap, str) else None)
