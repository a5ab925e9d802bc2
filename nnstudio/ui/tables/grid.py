"""A table of any length over NumPy columns. Only the cells in sight are ever formatted."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from nnstudio.data.sheet import Column, ColumnKind
from nnstudio.document.table_view import cell_text, decimals_for
from nnstudio.ui.theme import theme
from nnstudio.ui.weights.entry import Index
from nnstudio.ui.widgets.basics import tooltip
from nnstudio.ui.widgets.row_titles import set_title_width

GAP = "–"
ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole
_CELL_STYLE = "QTableView::item { padding: 0 6px } QHeaderView::section { padding: 0 9px }"
_NARROWEST, _WIDEST = 64, 200
_PADDING = 26
_COLUMNS_MEASURED, _ROWS_MEASURED = 100, 6


def space_cells(table: QTableView) -> None:
    """Low rows, and room between a number on the right and the word after it."""
    table.setStyleSheet(_CELL_STYLE)
    side, height = table.verticalHeader(), table.fontMetrics().height() + 2
    side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    side.setMinimumSectionSize(height)
    side.setDefaultSectionSize(height)


class GridModel(QAbstractTableModel):
    """A subclass says what each cell and header reads."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self._decimals: dict[int, int | None] = {}

    def take_columns(self, columns: Sequence[Column]) -> None:
        self.columns, self._decimals = columns, {}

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
        raise NotImplementedError

    def widest_row_title(self) -> str:
        return f"{10 * self.length:,}"

    def column_title(self, column: int) -> str:
        raise NotImplementedError

    def ink(self, row: int, column: int) -> QColor | None:
        raise NotImplementedError

    def fill(self, row: int, column: int) -> QColor | None:
        raise NotImplementedError

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.length

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        of_row = orientation == Qt.Orientation.Vertical
        if not 0 <= section < (self.rowCount() if of_row else self.columnCount()):
            return None
        if role == _ROLE.DisplayRole:
            return self.row_title(section) if of_row else self.column_title(section)
        if role == _ROLE.ToolTipRole:
            return tooltip("Put this row on the canvas" if of_row else self.column_title(section))
        return self._alignment(section) if role == _ROLE.TextAlignmentRole and not of_row else None

    def data(self, index: Index, role: int = 0) -> object:
        row, column = index.row(), index.column()
        if role == _ROLE.TextAlignmentRole:
            return self._alignment(column)
        if row >= self.length:
            return None
        if role == _ROLE.DisplayRole:
            return self.text(row, column) or GAP
        if role == _ROLE.ForegroundRole:
            return self.ink(row, column) if self.text(row, column) else theme.colours.muted
        return self.fill(row, column) if role == _ROLE.BackgroundRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        is_number = self.columns[column].kind is ColumnKind.NUMBER
        side = Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class Grid(QTableView):
    def __init__(self, name: str, model: GridModel) -> None:
        super().__init__()
        self._grid_model = model
        self.setAccessibleName(name)
        self.setModel(model)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        top, side = self.horizontalHeader(), self.verticalHeader()
        for header in (top, side):
            header.setHighlightSections(False)
            # A header asks about every cell of a selected line whenever it paints.
            header.setSelectionModel(QItemSelectionModel(model, self))
        top.setDefaultSectionSize(_NARROWEST + _PADDING)
        space_cells(self)
        model.modelReset.connect(self._fit_columns)
        theme.changed.connect(self.redraw)

    def redraw(self) -> None:
        for view in (self, self.horizontalHeader(), self.verticalHeader()):
            view.viewport().update()

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row to find the letter."""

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
        set_title_width(self, measure(model.widest_row_title()) + _PADDING)
