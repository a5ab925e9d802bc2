"""The matrix: selection and hover shared with the other views, and the clipboard."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableView, QWidget

from nnstudio.errors import StudioError
from nnstudio.network.matrix_text import read_matrix, write_matrix
from nnstudio.network.model import Network
from nnstudio.network.parts import Bias, Edge, Part
from nnstudio.ui.cells.area import Area, form_a_rectangle, joined
from nnstudio.ui.cells.keys import EditingKeys
from nnstudio.ui.cells.painting import outline
from nnstudio.ui.cells.pointing import Pointing
from nnstudio.ui.cells.table import CellTable
from nnstudio.ui.editor import Editor, on_network
from nnstudio.ui.theme import theme
from nnstudio.ui.weights.cells import CellDelegate, SheetModel
from nnstudio.ui.weights.operations import take_typed
from nnstudio.ui.weights.sheet import Sheet

_SELECT = QItemSelectionModel.SelectionFlag
_HINT = QAbstractItemDelegate.EndEditHint
_ROW_HEIGHT = 22
_NUMBER_WIDTH, _DIGIT_WIDTH = 54, 7  # of a number without its decimals, and of each of those
_WIDEST_TITLE = 160
_TITLE_PADDING = 24
_TITLES_MEASURED = 64
_MOST_AREAS = 500  # Qt searches every selected area for each cell that it paints


class MatrixTable(CellTable):
    tabbed_out = Signal(int)  # 1 past the last cell, −1 before the first

    def __init__(self, editor: Editor) -> None:
        self._model = SheetModel()
        super().__init__("Weight matrix", self._model)
        self._editor = editor
        self._shown_selection: tuple[Part, ...] | None = None
        self._is_syncing = False
        CellDelegate(self, editor, self._model).typed.connect(self._set_value)
        EditingKeys(self, paste=self.paste, delete=self.remove, copy=self.copy)
        Pointing(self, editor, self._part_at)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.set_row_height(_ROW_HEIGHT)
        self.selectionModel().selectionChanged.connect(self._share_selection)
        # An outline that grows must also leave the cells that stay selected.
        self.selectionModel().selectionChanged.connect(lambda: self.viewport().update())

    @property
    def sheet(self) -> Sheet | None:
        return self._model.sheet

    def show_sheet(self, sheet: Sheet | None) -> None:
        if self._model.show(sheet):
            self._shown_selection = None
        self.set_title_width(self._title_width(of_row=True))
        self.set_column_width(self._column_width())
        self.redraw()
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
        for_numbers = _NUMBER_WIDTH + _DIGIT_WIDTH * max(self._editor.document.decimals, 2)
        return max(for_numbers, self._title_width(of_row=False))

    def _title_width(self, *, of_row: bool) -> int:
        places = range(self._model.count(of_row=of_row))
        measured = (*places[:_TITLES_MEASURED], *places[-2:])
        titles = (self._model.title(at, of_row=of_row) for at in measured)
        widest = max(map(self.fontMetrics().horizontalAdvance, titles), default=0)
        return min(widest + _TITLE_PADDING, _WIDEST_TITLE)

    def _fill(self, label: str, value: float) -> None:
        areas = self.chosen_areas()
        self._write(label, lambda sheet: sheet.filled(areas, value))

    def _write(self, label: str, edit: Callable[[Sheet], Network]) -> bool:
        if (sheet := self.sheet) is None:
            return False
        with self._syncing():  # cells stay selected when their edges go
            done = self._editor.apply(label, on_network(lambda n: edit(replace(sheet, network=n))))
        self._share_selection()
        return done

    def _set_value(self, part: Edge | Bias, value: float) -> None:
        if not math.isnan(value):
            take_typed(self._editor, part, value)
        elif self.sheet and part not in self.sheet.hidden and (area := self.sheet.area(part)):
            self._write("Remove edges", lambda sheet: sheet.filled([area], math.nan))
        self._share_selection()

    def _part_at(self, row: int, column: int) -> Part | None:
        sheet = self.sheet
        return sheet.part(row, column) if sheet and sheet.value(row, column) is not None else None

    def _rectangle(self) -> Area:
        if not form_a_rectangle(areas := self.chosen_areas()):
            raise StudioError("Select one rectangle of cells.")
        return Area.around(areas)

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
            self._editor.select(
                part for area in self.selected_areas() for part in sheet.parts(area)
            )
        self._shown_selection = self._editor.selection

    def _show_selection(self) -> None:
        self._shown_selection = self._editor.selection
        if self.sheet is None:
            return
        areas = joined([area for area in map(self.sheet.area, self._shown_selection) if area])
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
        step = {_HINT.EditNextItem: 1, _HINT.EditPreviousItem: -1}.get(hint, 0)
        cursor, (rows, columns) = self.currentIndex(), self._model.shape
        following = cursor.row() * columns + cursor.column() + step
        if step and not 0 <= following < rows * columns:
            super().closeEditor(editor, _HINT.NoHint)
            self.tabbed_out.emit(step)
        else:
            super().closeEditor(editor, hint)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        for area in self.selected_areas():
            self._outline(area, theme.colours.accent)
        if self.sheet and (lit := self.sheet.area(self._editor.hover)):
            self._outline(lit, theme.colours.text)

    def _outline(self, area: Area, colour: QColor) -> None:
        first, last = (
            self.visualRect(self._model.index(area.rows[at], area.columns[at])) for at in (0, -1)
        )
        with QPainter(self.viewport()) as painter:
            outline(painter, first.united(last), colour)
