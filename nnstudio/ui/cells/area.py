"""Rectangles of cells."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Area(NamedTuple):
    rows: range
    columns: range

    @classmethod
    def at(cls, row: int, column: int, height: int = 1, width: int = 1) -> "Area":
        return cls(range(row, row + height), range(column, column + width))

    @classmethod
    def around(cls, areas: Sequence["Area"]) -> "Area":
        top, left = min(a.rows.start for a in areas), min(a.columns.start for a in areas)
        bottom, right = max(a.rows.stop for a in areas), max(a.columns.stop for a in areas)
        return cls(range(top, bottom), range(left, right))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)


def form_a_rectangle(areas: Sequence[Area]) -> bool:
    whole = Area.around(areas)
    covered = np.zeros(whole.shape, bool)
    for area in areas:
        top, left = area.rows.start - whole.rows.start, area.columns.start - whole.columns.start
        height, width = area.shape
        covered[top : top + height, left : left + width] = True
    return bool(covered.all())


def joined(areas: list[Area]) -> list[Area]:
    """Join each area to the one before where the two make a rectangle."""
    result = areas[:1]
    for rows, columns in areas[1:]:
        last = result[-1]
        if columns == last.columns and rows.start == last.rows.stop:
            result[-1] = Area(range(last.rows.start, rows.stop), columns)
        elif rows == last.rows and columns.start == last.columns.stop:
            result[-1] = Area(rows, range(last.columns.start, columns.stop))
        else:
            result.append(Area(rows, columns))
    return result
