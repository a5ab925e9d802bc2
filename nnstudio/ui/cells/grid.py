"""A table of any length over NumPy columns. Only the cells in sight are ever formatted."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from nnstudio.data.cell_texts import cell_text, decimals_for
from nnstudio.data.sheet import Column, ColumnKind
from nnstudio.ui.cells.table import CellModel, CellTable, DataRole, Index
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.basics import tooltip

_GAP = "–"
# Room between a number on the right and the word after it.
_CELL_STYLE = "QTableView::item { padding: 0 4px } QHeaderView::section { padding: 0 7px }"
_NARROWEST, _WIDEST = 64, 200
_PADDING = 18
_COLUMNS_MEASURED, _ROWS_MEASURED = 100, 6


class GridModel(CellModel):
    """A subclass says what each cell and header reads."""

    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[Column] = ()
        self._decimals: dict[int, int | None] = {}

    def take_columns(self, columns: Sequence[Column], rows: int) -> None:
        self.columns, self._decimals = columns, {}
        self.shape = rows, len(columns)

    def rounded(self, row: int, column: int, most: int) -> str:
        """A cell's text, with as many decimals as the rest of its column."""
        if column not in self._decimals:
            self._decimals[column] = decimals_for(self.columns[column], most)
        return cell_text(self.columns[column], row, self._decimals[column])

    @property
    def length(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def row_title(self, row: int) -> str:
        return f"{row + 1:,}"

    def widest_row_title(self) -> str:
        return f"{10 * self.length:,}"

    def column_title(self, column: int) -> str:
        return self.columns[column].name

    def title_tip(self, position: int, *, of_row: bool) -> str:
        return "Put this row on the canvas" if of_row else self.column_title(position)

    def ink(self, row: int, column: int) -> QColor | None:
        raise NotImplementedError

    def fill(self, row: int, column: int) -> QColor | None:
        return None

    def title(self, position: int, *, of_row: bool) -> str:
        return self.row_title(position) if of_row else self.column_title(position)

    def title_data(self, position: int, role: int, *, of_row: bool) -> object:
        if role == DataRole.ToolTipRole:
            return tooltip(self.title_tip(position, of_row=of_row))
        if role == DataRole.TextAlignmentRole and not of_row:
            return self._alignment(position)
        return super().title_data(position, role, of_row=of_row)

    def data(self, index: Index, role: int = 0) -> object:
        row, column = index.row(), index.column()
        if role == DataRole.TextAlignmentRole:
            return self._alignment(column)
        if row >= self.length:
            return None
        if role == DataRole.DisplayRole:
            return self.text(row, column) or _GAP
        if role == DataRole.ForegroundRole:
            return self.ink(row, column) if self.text(row, column) else theme.colours.muted
        return self.fill(row, column) if role == DataRole.BackgroundRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        is_number = self.columns[column].kind is ColumnKind.NUMBER
        side = Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class Grid(CellTable):
    def __init__(self, name: str, model: GridModel, top: QHeaderView | None = None) -> None:
        super().__init__(name, model, top)
        self._grid_model = model
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setStyleSheet(_CELL_STYLE)
        self.set_row_height(self.fontMetrics().height() + 2)
        model.modelReset.connect(self._fit_row_titles)
        model.rowsInserted.connect(self._fit_row_titles)
        theme.changed.connect(self.redraw)

    def show_changes(self, take: Callable[[], None], *, reshaped: bool) -> None:
        """Let the model `take` new contents, and keep the cursor and the scroll position."""
        model = self._grid_model
        if not reshaped:
            take()
            self.redraw()
            return
        row, column = self.currentIndex().row(), self.currentIndex().column()
        bars = {bar: bar.value() for bar in (self.horizontalScrollBar(), self.verticalScrollBar())}
        model.beginResetModel()
        take()
        model.endResetModel()
        self._fit_columns()
        last_row, last_column = model.rowCount() - 1, model.columnCount() - 1
        self.setCurrentIndex(model.index(min(row, last_row), min(column, last_column)))
        self.updateGeometries()
        for bar, value in bars.items():
            bar.setValue(value)

    def _fit_columns(self) -> None:
        model, measure = self._grid_model, self.fontMetrics().horizontalAdvance
        rows = range(min(model.length, _ROWS_MEASURED))
        for column in range(min(model.columnCount(), _COLUMNS_MEASURED)):
            texts = [model.column_title(column), *(model.text(row, column) for row in rows)]
            width = max(map(measure, texts)) + _PADDING
            self.setColumnWidth(column, min(max(width, _NARROWEST), _WIDEST))

    def _fit_row_titles(self) -> None:
        widest = self._grid_model.widest_row_title()
        self.set_title_width(self.fontMetrics().horizontalAdvance(widest) + _PADDING)
