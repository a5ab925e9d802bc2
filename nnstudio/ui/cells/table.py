"""A table and its model, set up so that only the cells in sight cost any time."""

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from nnstudio.ui.cells.area import Area

Index = QModelIndex | QPersistentModelIndex
DataRole = Qt.ItemDataRole
ROOT = QModelIndex()


class CellModel(QAbstractTableModel):
    """A subclass keeps `shape` up to date, and says what the headers and the cells read."""

    shape = (0, 0)

    def title(self, position: int, *, of_row: bool) -> str:
        raise NotImplementedError

    def title_data(self, position: int, role: int, *, of_row: bool) -> object:
        return self.title(position, of_row=of_row) if role == DataRole.DisplayRole else None

    def count(self, *, of_row: bool) -> int:
        return self.shape[0] if of_row else self.shape[1]

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.shape[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.shape[1]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        of_row = orientation == Qt.Orientation.Vertical
        is_there = 0 <= section < self.count(of_row=of_row)
        return self.title_data(section, role, of_row=of_row) if is_there else None


class _FixedHeader(QHeaderView):
    def sizeHint(self) -> QSize:
        """Qt would ask for hundreds of titles, only to be held to the size that is set."""
        return self.minimumSize()


class CellTable(QTableView):
    """The row titles have no room until `set_title_width`. `top` replaces the column titles."""

    def __init__(self, name: str, model: CellModel, top: QHeaderView | None = None) -> None:
        super().__init__()
        model.setParent(self)
        self.setAccessibleName(name)
        self.setHorizontalHeader(top or _FixedHeader(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_FixedHeader(Qt.Orientation.Vertical, self))
        self.setModel(model)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in self.headers:
            header.setSectionsClickable(True)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            # A header asks about every cell of a selected line whenever it paints.
            header.setSelectionModel(QItemSelectionModel(model, self))

    @property
    def headers(self) -> tuple[QHeaderView, QHeaderView]:
        return self.horizontalHeader(), self.verticalHeader()

    def set_row_height(self, height: int) -> None:
        self.verticalHeader().setMinimumSectionSize(height)
        self.verticalHeader().setDefaultSectionSize(height)
        self.horizontalHeader().setMinimumHeight(height)

    def set_column_width(self, width: int) -> None:
        if self.horizontalHeader().defaultSectionSize() != width:
            self.horizontalHeader().setDefaultSectionSize(width)
            self.updateGeometries()  # or the scroll bar keeps its old range

    def set_title_width(self, width: int) -> None:
        header = self.verticalHeader()
        if (header.minimumWidth(), header.maximumWidth()) != (width, width):
            header.setFixedWidth(width)
            self.updateGeometries()  # or the header would cover the cells

    def redraw(self) -> None:
        for view in (self, *self.headers):
            view.viewport().update()

    def selected_areas(self) -> list[Area]:
        return [
            Area.at(each.top(), each.left(), each.height(), each.width())
            for each in self.selectionModel().selection().toList()
        ]

    def chosen_areas(self) -> list[Area]:
        """What the keys act on: the selected cells, or else the one with the cursor."""
        cursor = self.currentIndex()
        return self.selected_areas() or [Area.at(max(cursor.row(), 0), max(cursor.column(), 0))]

    def keyboardSearch(self, search: str) -> None:
        """Typing must not move the cursor, and Qt would read every row to find the letter."""
