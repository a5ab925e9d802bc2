"""The matrix: selection and hover shared with the other views, and the clipboard."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableView, QWidget

from nnstudio.errors import StudioError
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.matrix_text import read_matrix, write_matrix
from nnstudio.network.model import Network
from nnstudio.network.parts import Bias, Edge, Part
from nnstudio.ui import operations
from nnstudio.ui.editor import Editor, on_network
from nnstudio.ui.practice.answering import submit
from nnstudio.ui.tables.editing_keys import EditingKeys
from nnstudio.ui.theme import theme
from nnstudio.ui.weights.cells import CellDelegate, SheetModel
from nnstudio.ui.weights.entry import drop_typing
from nnstudio.ui.weights.sheet import Area, Sheet
from nnstudio.ui.widgets.row_titles import set_title_width

_SELECT = QItemSelectionModel.SelectionFlag
_HINT = QAbstractItemDelegate.EndEditHint
_ROW_HEIGHT = 22
_WIDEST_TITLE = 160
_TITLE_PADDING = 24
_TITLES_MEASURED = 64
_MOST_AREAS = 500  # Qt searches every selected area for each cell that it paints


class MatrixTable(QTableView):
    tabbed_out = Signal(int)  # 1 past the last cell, −1 before the first

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._model = SheetModel(self)
        self._shown_selection: tuple[Part, ...] | None = None
        self._is_syncing = False
        delegate = CellDelegate(editor, self._model)
        delegate.typed.connect(self._set_value)
        self.setAccessibleName("Weight matrix")
        self.setModel(self._model)
        self.setItemDelegate(delegate)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        EditingKeys(self, self.copy, self.paste, self.remove)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            # A header asks about every cell of a selected line whenever it paints.
            header.setSelectionModel(QItemSelectionModel(self._model, self))
        self.verticalHeader().setMinimumSectionSize(_ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.horizontalHeader().setFixedHeight(_ROW_HEIGHT)
        self.selectionModel().selectionChanged.connect(self._share_selection)
        # An outline that grows must also leave the cells that stay selected.
        self.selectionModel().selectionChanged.connect(lambda: self.viewport().update())
        self._model.modelAboutToBeReset.connect(lambda: drop_typing(self))

    @property
    def sheet(self) -> Sheet | None:
        return self._model.sheet

    def show_sheet(self, sheet: Sheet | None) -> None:
        if self._model.show(sheet):
            self._shown_selection = None
        header, width = self.horizontalHeader(), self._column_width()
        set_title_width(self, self._title_width(of_row=True))
        if header.defaultSectionSize() != width:
            header.setDefaultSectionSize(width)
            self.updateGeometries()  # or the last columns may have no scroll bar to reach them
        for view in (self, header, self.verticalHeader()):
            view.viewport().update()
        if not self._is_syncing and self._editor.selection != self._shown_selection:
            self._show_selection()

    def go_to(self, row: int, column: int) -> None:
        """Select the nearest cell that there is."""
        if self.sheet:
            rows, columns = self.sheet.shape
            cell = self._model.index(min(max(row, 0), rows - 1), min(max(column, 0), columns - 1))
            self.selectionModel().setCurrentIndex(cell, _SELECT.ClearAndSelect)
            self.scrollTo(cell, QTableView.ScrollHint.PositionAtCenter)

    def copy(self) -> bool:
        if self.sheet is None:
            return False
        try:
            QGuiApplication.clipboard().setText(write_matrix(self.sheet.read(self._rectangle())))
        except StudioError as error:
            self._editor.refused.emit(f"Nothing was copied. {error}")
            return False
        return True

    def paste(self) -> None:
        if self.sheet is None:
            return
        try:
            values = read_matrix(QGuiApplication.clipboard().text())
            area = None if values.size == 1 else self.sheet.landing(self._rectangle(), values)
        except StudioError as error:
            self._editor.refused.emit(f"Nothing was pasted. {error}")
            return
        if area is None:
            self._fill("Paste weights", values.item())
        elif self._write("Paste weights", lambda sheet: sheet.written(area, values)):
            self._select([area])
            self._share_selection()

    def remove(self) -> None:
        self._fill("Remove edges", math.nan)

    def _column_width(self) -> int:
        for_numbers = 54 + 7 * max(self._editor.document.decimals, 2)
        return max(for_numbers, self._title_width(of_row=False))

    def _title_width(self, *, of_row: bool) -> int:
        if (sheet := self.sheet) is None:
            return 0
        places = range(sheet.shape[not of_row])
        titles = (
            sheet.title(at, of_row=of_row) for at in (*places[:_TITLES_MEASURED], *places[-2:])
        )
        widest = max(map(self.fontMetrics().horizontalAdvance, titles))
        return min(widest + _TITLE_PADDING, _WIDEST_TITLE)

    def _fill(self, label: str, value: float) -> None:
        areas = self._areas()
        self._write(label, lambda sheet: sheet.filled(areas, value))

    def _write(self, label: str, edit: Callable[[Sheet], Network]) -> bool:
        if (sheet := self.sheet) is None:
            return False
        with self._syncing():  # cells stay selected when their edges go
            done = self._editor.apply(label, on_network(lambda n: edit(replace(sheet, network=n))))
        self._share_selection()
        return done

    def _set_value(self, part: Edge | Bias, value: float) -> None:
        if part in self._editor.document.veil.hidden_weights:
            submit(self._editor, Quantity(Kind.WEIGHT, part), value)
        else:
            operations.set_value(self._editor, part, value)
        self._share_selection()

    def _selected(self) -> list[Area]:
        return [
            Area.at(each.top(), each.left(), each.height(), each.width())
            for each in self.selectionModel().selection().toList()
        ]

    def _areas(self) -> list[Area]:
        """What the keys act on: the selected cells, or else the one with the cursor."""
        cursor = self.currentIndex()
        return self._selected() or [Area.at(max(cursor.row(), 0), max(cursor.column(), 0))]

    def _rectangle(self) -> Area:
        areas = self._areas()
        top, left = min(a.rows.start for a in areas), min(a.columns.start for a in areas)
        bottom, right = max(a.rows.stop for a in areas), max(a.columns.stop for a in areas)
        inside = np.zeros((bottom - top, right - left), bool)
        for rows, columns in areas:
            inside[
                rows.start - top : rows.stop - top, columns.start - left : columns.stop - left
            ] = 1
        if not inside.all():
            raise StudioError("Select one rectangle of cells.")
        return Area(range(top, bottom), range(left, right))

    @contextmanager
    def _syncing(self) -> Iterator[None]:
        was, self._is_syncing = self._is_syncing, True
        try:
            yield
        finally:
            self._is_syncing = was

    def _share_selection(self) -> None:
        if self._is_syncing or (sheet := self.sheet) is None:
            return
        with self._syncing():
            self._editor.select(part for area in self._selected() for part in sheet.parts(area))
        self._shown_selection = self._editor.selection

    def _show_selection(self) -> None:
        self._shown_selection = self._editor.selection
        if self.sheet is None:
            return
        areas = _joined([area for area in map(self.sheet.area, self._shown_selection) if area])
        self._select(areas[:_MOST_AREAS])
        if areas:
            first = self._model.index(areas[0].rows[0], areas[0].columns[0])
            self.selectionModel().setCurrentIndex(first, _SELECT.NoUpdate)
            self.scrollTo(first)

    def _select(self, areas: list[Area]) -> None:
        selection, cell = QItemSelection(), self._model.index
        for rows, columns in areas:
            selection.select(cell(rows[0], columns[0]), cell(rows[-1], columns[-1]))
        with self._syncing():
            self.selectionModel().select(selection, _SELECT.ClearAndSelect)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Qt would go round to the other end, where typing on overwrites what was just typed."""
        cursor, step = (
            self.currentIndex(),
            {_HINT.EditNextItem: 1, _HINT.EditPreviousItem: -1}.get(hint, 0),
        )
        rows, columns = self._model.rowCount(), self._model.columnCount()
        following = cursor.row() * columns + cursor.column() + step
        if step and not 0 <= following < rows * columns:
            super().closeEditor(editor, _HINT.NoHint)
            self.tabbed_out.emit(step)
        else:
            super().closeEditor(editor, hint)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        index = self.indexAt(event.position().toPoint())
        cell, sheet = (index.row(), index.column()), self.sheet
        if sheet and index.isValid() and sheet.value(*cell) is not None:
            self._editor.point_at(sheet.part(*cell))
        else:
            self._editor.point_at(None)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._editor.point_at(None)
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        for area in self._selected():
            self._outline(area, theme.colours.accent)
        if self.sheet and (lit := self.sheet.area(self._editor.hover)):
            self._outline(lit, theme.colours.text)

    def _outline(self, area: Area, colour: QColor) -> None:
        first, last = (
            self.visualRect(self._model.index(area.rows[at], area.columns[at])) for at in (0, -1)
        )
        with QPainter(self.viewport()) as painter:
            painter.setPen(QPen(colour, 2))
            painter.drawRect(QRect(first.topLeft(), last.bottomRight()).adjusted(1, 1, -1, -1))


def _joined(areas: list[Area]) -> list[Area]:
    """Join each area to the one before where the two make a rectangle."""
    joined = areas[:1]
    for rows, columns in areas[1:]:
        last = joined[-1]
        if columns == last.columns and rows.start == last.rows.stop:
            joined[-1] = Area(range(last.rows.start, rows.stop), columns)
        elif rows == last.rows and columns.start == last.columns.stop:
            joined[-1] = Area(rows, range(last.columns.start, columns.stop))
        else:
            joined.append(Area(rows, columns))
    return joined
