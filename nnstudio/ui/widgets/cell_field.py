"""A field for one value of a case, in the data's own units."""

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.data.cell_texts import cells_of
from nnstudio.data.reading import parse_cell
from nnstudio.data.sheet import Column, ColumnKind
from nnstudio.data.values import GAP, Cell
from nnstudio.numerals import format_exact, format_number
from nnstudio.ui.widgets.fields import TextField


class CellField(TextField):
    """`committed` carries a `Cell`. An empty field is a gap."""

    def __init__(self, name: str, kind: ColumnKind, parent: QWidget | None = None) -> None:
        super().__init__(name, parent)
        self._kind = kind
        self.setPlaceholderText("yyyy-mm-dd" if kind is ColumnKind.DATE else "missing")

    def show_cell(self, cell: Cell, decimals: int = 6) -> None:
        if isinstance(cell, str):
            self.show_text(cell)
        else:
            self.show_text(format_number(cell, decimals), format_exact(cell))

    def read(self, text: str) -> Cell:
        cell = parse_cell(self._kind, text)
        if isinstance(cell, np.datetime64):
            return cells_of(Column("", self._kind, np.array([cell])), slice(None))[0]
        return cell if cell == cell else GAP
