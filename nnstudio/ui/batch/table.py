"""One matrix of the line. It scrolls if it is short of room."""

from collections.abc import Container

from PySide6.QtCore import QEvent, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QScrollBar, QTableView

from nnstudio.ui.batch.cells import CELL_TEXT_SIZE, MatrixDelegate, MatrixModel, cell_text
from nnstudio.ui.batch.flow import Matrix, Role
from nnstudio.ui.editor import Editor
from nnstudio.ui.theme import font
from nnstudio.ui.weights.entry import belongs_to_table, drop_typing
from nnstudio.ui.widgets.row_titles import set_title_width

_ROW_HEIGHT = 19
_PADDING = 4
_NARROWEST, _WIDEST = 14, 140
_MEASURED = 8  # rows and columns looked at to size the cells
_SCROLL_BAR = 10


class _FixedHeader(QHeaderView):
    def sizeHint(self) -> QSize:
        """Qt would ask for hundreds of titles, only to be held to the size that is set."""
        return self.minimumSize()


class FlowTable(QTableView):
    picked = Signal(int)  # a sample
    removal_asked = Signal()
    paste_asked = Signal()
    data_asked = Signal()  # scaled inputs are edited in the data's own units

    def __init__(self, editor: Editor, matrix: Matrix) -> None:
        super().__init__()
        self._editor = editor
        self._model = MatrixModel(matrix, self)
        self._cell_width = _NARROWEST  # what the numbers need
        self.setHorizontalHeader(_FixedHeader(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_FixedHeader(Qt.Orientation.Vertical, self))
        self.setModel(self._model)
        self.setItemDelegate(MatrixDelegate(editor, self._model))
        self.setMouseTracking(True)
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setSectionsClickable(True)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            header.setMinimumSectionSize(_NARROWEST)
            header.setStyleSheet(f"::section {{ padding: 0; font-size: {CELL_TEXT_SIZE}px }}")
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
            header.sectionClicked.connect(self._pick_header)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.horizontalHeader().setFixedHeight(_ROW_HEIGHT)
        self.clicked.connect(self._pick)
        self.doubleClicked.connect(self._ask_for_data)
        self._model.modelAboutToBeReset.connect(lambda: drop_typing(self))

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
        return self.maximumWidth() - _SCROLL_BAR

    def show_matrix(
        self, matrix: Matrix, picked: Container[int], *, in_full: bool, row_titles: bool
    ) -> None:
        self._model.picked = picked
        self._model.show(matrix, in_full=in_full)
        self.setAccessibleName(f"Batch: {matrix.role.name.lower()}")
        self.verticalHeader().setVisible(row_titles)
        self._fit(row_titles)
        for view in (self, self.horizontalHeader(), self.verticalHeader()):
            view.viewport().update()

    def go_to_sample(self, sample: int) -> None:
        self.setCurrentIndex(self._model.index(*self.matrix.turn(sample, 0)))

    def _fit(self, row_titles: bool) -> None:
        """Ask for no more room than the cells fill."""
        matrix, metrics, in_full = (
            self.matrix,
            QFontMetrics(font(CELL_TEXT_SIZE)),
            self._model.in_full,
        )
        rows, columns = matrix.shape

        def width_of(texts: set[str]) -> int:
            return min(max(map(metrics.horizontalAdvance, texts)) + _PADDING, _WIDEST)

        def titles(count: int, *, of_row: bool) -> set[str]:
            places = (*range(min(count, _MEASURED)), count - 1)
            return {matrix.title(at, of_row=of_row, in_full=in_full) for at in places}

        # Values still to come count too, so that nothing moves as the stepper reveals them.
        values = matrix.values[:_MEASURED, :_MEASURED].ravel().tolist()
        texts = {cell_text(value, matrix.document.decimals) for value in values}
        width = max(width_of(texts | titles(columns, of_row=False)), _NARROWEST)
        side = width_of(titles(rows, of_row=True)) if row_titles else 0
        self._cell_width = width
        self._share_width()
        set_title_width(self, side)
        self.setMinimumSize(side + min(columns, 2) * width + _SCROLL_BAR, 2 * _ROW_HEIGHT)
        self.setMaximumSize(
            side + columns * width + _SCROLL_BAR, (rows + 1) * _ROW_HEIGHT + _SCROLL_BAR
        )

    def _share_width(self) -> None:
        """Show whole columns only: a number cut short would read as another."""
        room, width = self.viewport().width(), self._cell_width
        if width <= room < self.matrix.shape[1] * width:
            width = room // (room // width)
        if self.horizontalHeader().defaultSectionSize() != width:
            self.horizontalHeader().setDefaultSectionSize(width)
            self.updateGeometries()  # or the scroll bar keeps its old range

    def _pick(self, index: QModelIndex) -> None:
        if self.matrix.has_samples and index.isValid():
            self.picked.emit(self.matrix.turn(index.row(), index.column())[0])

    def _ask_for_data(self) -> None:
        if self.matrix.role is Role.ACTIVATIONS and self.matrix.layer == 0:
            self.data_asked.emit()

    def _pick_header(self, section: int) -> None:
        of_row = self.sender() is self.verticalHeader()
        if self.matrix.has_samples and of_row != self.matrix.is_turned:
            self.picked.emit(section)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def event(self, event: QEvent) -> bool:
        is_override = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent):
            is_own = _is_removal(event) or _is_enter(event) or _is_paste(event)
            # Where nothing can be typed, `.` and `,` go on stepping.
            is_idle = event.text() in (".", ",") and not self._can_edit()
            if is_own or (belongs_to_table(event) and not is_idle):
                event.accept()
                return True
        return super().event(event)

    def _can_edit(self) -> bool:
        return Qt.ItemFlag.ItemIsEditable in self._model.flags(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        if _is_paste(event):
            self.paste_asked.emit()
        elif _is_removal(event):
            if self.matrix.has_samples:
                self.removal_asked.emit()
        elif _is_enter(event):
            if self.hasFocus() and before.isValid() and self._can_edit():
                self.edit(before)
        else:
            super().keyPressEvent(event)
            if self.currentIndex() != before:
                self._pick(self.currentIndex())

    def keyboardSearch(self, search: str) -> None:
        """Typing in a matrix that cannot be edited must not move the cursor."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        index = self.indexAt(event.position().toPoint())
        cell = index.row(), index.column()
        is_there = index.isValid() and self.matrix.value(*cell) is not None
        self._editor.point_at(self.matrix.part(*cell) if is_there else None)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._editor.point_at(None)
        return super().viewportEvent(event)


def _is_paste(event: QKeyEvent) -> bool:
    return event.matches(QKeySequence.StandardKey.Paste)


def _is_removal(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


def _is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
