"""One matrix of the line. It scrolls if it is short of room."""

import math
from collections.abc import Container
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QScrollBar, QTableView

from nnstudio.network.parts import Part
from nnstudio.ui.batch.cells import MatrixDelegate, MatrixModel, cell_text
from nnstudio.ui.batch.flow import Matrix, Role
from nnstudio.ui.cells.keys import EditingKeys
from nnstudio.ui.cells.pointing import Pointing
from nnstudio.ui.cells.table import CellTable
from nnstudio.ui.editor import Editor
from nnstudio.ui.text import text_width

_NARROWEST, _WIDEST = 14, 140
_MEASURED = 8  # rows and columns looked at to size the cells
SCROLL_BAR = 10
_TAB_STEPS = {
    QAbstractItemView.CursorAction.MoveNext: 1,
    QAbstractItemView.CursorAction.MovePrevious: -1,
}


class Spacing(NamedTuple):
    """In pixels."""

    text_size: int
    padding: int  # beside a number, and beside a sign
    row_height: int


SPACINGS = (
    Spacing(20, 22, 36),
    Spacing(16, 18, 28),
    Spacing(13, 14, 23),
    Spacing(11, 14, 19),
    Spacing(11, 4, 19),
)


class FlowTable(CellTable):
    picked = Signal(int)  # a sample
    removal_asked = Signal()
    paste_asked = Signal()
    data_asked = Signal()  # scaled inputs are edited in the data's own units

    def __init__(self, editor: Editor, matrix: Matrix) -> None:
        self._model = MatrixModel(matrix)
        super().__init__("Batch", self._model)
        self._spacing: Spacing | None = None
        self._cell_width = _NARROWEST  # what the numbers need
        MatrixDelegate(self, editor, self._model)
        EditingKeys(self, paste=self.paste_asked.emit, delete=self._ask_for_removal)
        Pointing(self, editor, self._part_at)
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        for header in self.headers:
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(_NARROWEST)
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.verticalHeader().sectionClicked.connect(partial(self._pick_title, of_row=True))
        self.horizontalHeader().sectionClicked.connect(partial(self._pick_title, of_row=False))
        self.clicked.connect(self._pick)
        self.doubleClicked.connect(self._ask_for_data)

    @property
    def matrix(self) -> Matrix:
        return self._model.matrix

    @property
    def scroll_bars(self) -> tuple[QScrollBar, QScrollBar]:
        """The one that runs over the samples or senders, then the one over the neurons."""
        bars = self.verticalScrollBar(), self.horizontalScrollBar()
        return bars[::-1] if self.matrix.is_turned else bars

    @property
    def needed_width(self) -> int:
        """To show every column."""
        return self.maximumWidth() - SCROLL_BAR

    def show_matrix(
        self, matrix: Matrix, picked: Container[int], *, in_full: bool, row_titles: bool
    ) -> None:
        self._model.picked = picked
        self._model.show(matrix, in_full=in_full)
        self.setAccessibleName(f"Batch: {matrix.role.name.lower()}")
        self.verticalHeader().setVisible(row_titles)
        self.redraw()

    def go_to_sample(self, sample: int) -> None:
        self.setCurrentIndex(self._model.index(*self.matrix.turn(sample, 0)))

    def size_with(self, spacing: Spacing) -> QSize:
        """To show every cell."""
        (rows, columns), (side, width) = self.matrix.shape, self._widths(spacing)
        return QSize(side + columns * width, (rows + 1) * spacing.row_height)

    def fit(self, spacing: Spacing) -> None:
        """Ask for no more room than the cells fill."""
        if spacing != self._spacing:
            self._spacing, self._model.text_size = spacing, spacing.text_size
            self.set_row_height(spacing.row_height)
            for header in self.headers:
                header.setStyleSheet(
                    f"::section {{ padding: 0; font-size: {spacing.text_size}px }}"
                )
        (rows, columns), (side, width) = self.matrix.shape, self._widths(spacing)
        self._cell_width, height = width, spacing.row_height
        self._share_width()
        self.set_title_width(side)
        self.setMinimumSize(side + min(columns, 2) * width + SCROLL_BAR, 2 * height)
        self.setMaximumSize(side + columns * width + SCROLL_BAR, (rows + 1) * height + SCROLL_BAR)

    def _widths(self, spacing: Spacing) -> tuple[int, int]:
        """Of the row titles, and of a cell."""
        matrix, (rows, columns) = self.matrix, self.matrix.shape

        def width_of(texts: set[str]) -> int:
            widest = max(text_width(text, spacing.text_size) for text in texts)
            return min(math.ceil(widest) + spacing.padding, _WIDEST)

        def titles(count: int, *, of_row: bool) -> set[str]:
            places = (*range(min(count, _MEASURED)), count - 1)
            return {self._model.title(at, of_row=of_row) for at in places}

        # Values still to come count too, so that nothing moves as the stepper reveals them.
        values = matrix.values[:_MEASURED, :_MEASURED].ravel().tolist()
        texts = {cell_text(value, matrix.document.decimals) for value in values}
        side = 0 if self.verticalHeader().isHidden() else width_of(titles(rows, of_row=True))
        return side, max(width_of(texts | titles(columns, of_row=False)), _NARROWEST)

    def _share_width(self) -> None:
        """Show whole columns only: a number cut short would read as another."""
        room, width = self.viewport().width(), self._cell_width
        if width <= room < self.matrix.shape[1] * width:
            width = room // (room // width)
        self.set_column_width(width)

    def _part_at(self, row: int, column: int) -> Part | None:
        return None if self.matrix.value(row, column) is None else self.matrix.part(row, column)

    def _pick(self, index: QModelIndex) -> None:
        if self.matrix.has_samples and index.isValid():
            self.picked.emit(self.matrix.turn(index.row(), index.column())[0])

    def _ask_for_data(self) -> None:
        if self.matrix.role is Role.ACTIVATIONS and self.matrix.layer == 0:
            self.data_asked.emit()

    def _ask_for_removal(self) -> None:
        if self.matrix.has_samples:
            self.removal_asked.emit()

    def _pick_title(self, section: int, *, of_row: bool) -> None:
        if self.matrix.has_samples and of_row != self.matrix.is_turned:
            self.picked.emit(section)

    def moveCursor(
        self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Tab goes through one sample before the next, and never round to the first again."""
        step = _TAB_STEPS.get(action)
        if step is None or not self.matrix.has_samples:
            return super().moveCursor(action, modifiers)
        matrix, cursor = self.matrix, self.currentIndex()
        sample, neuron = matrix.turn(cursor.row(), cursor.column())
        neurons = matrix.values.shape[1]
        following = divmod(sample * neurons + neuron + step, neurons)
        return self._model.index(*matrix.turn(*following))  # not valid past either end

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        super().keyPressEvent(event)
        if self.currentIndex() != before:
            self._pick(self.currentIndex())
