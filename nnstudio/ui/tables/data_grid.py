"""The editable cells of the Data panel."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QStyleOptionViewItem, QTableView, QWidget

from nnstudio.data.reading import parse_cell
from nnstudio.data.roles import Role
from nnstudio.document import table_edits
from nnstudio.document.table_view import ROLE_NAMES, TableView, cell_text
from nnstudio.errors import StudioError
from nnstudio.ui.editor import Editor
from nnstudio.ui.tables.editing_keys import EditingKeys
from nnstudio.ui.tables.grid import ROOT, Grid, GridModel
from nnstudio.ui.tables.writer import TableWriter
from nnstudio.ui.theme import mix, theme
from nnstudio.ui.weights.entry import FIELD_STYLE, FieldDelegate, Index, drop_typing
from nnstudio.ui.widgets.fields import TextField

_DECIMALS = 6
_TARGET_TINT = 0.07


class DataModel(GridModel):
    """After the last row comes an empty one: typing into it adds a row."""

    view: TableView | None = None

    def take(self, view: TableView | None) -> None:
        self.view = view
        self.take_columns(view.columns if view else ())

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.length + 1 if self.columns else 0

    def flags(self, index: Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag
        return flag.ItemIsEnabled | flag.ItemIsSelectable | flag.ItemIsEditable

    def text(self, row: int, column: int) -> str:
        return self.rounded(row, column, _DECIMALS)

    def row_title(self, row: int) -> str:
        return f"{row + 1:,}  {self.view.use_of(row)}" if self.view and row < self.length else "new"

    def widest_row_title(self) -> str:
        return f"{self.length:,}  set aside"

    def column_title(self, column: int) -> str:
        return f"{self.columns[column].name} · {ROLE_NAMES[self.role(column)]}"

    def role(self, column: int) -> Role:
        assert self.view is not None  # or there would be no columns
        return self.view.roles[column]

    def ink(self, row: int, column: int) -> QColor | None:
        return theme.colours.muted if self.role(column) is Role.LEFT_OUT else None

    def fill(self, row: int, column: int) -> QColor | None:
        colours = theme.colours
        if self.role(column) is not Role.LEFT_OUT and not self.text(row, column):
            return colours.note
        is_target = self.role(column) is Role.TARGET
        return mix(colours.surface, colours.accent, _TARGET_TINT) if is_target else None


class _CheckedField(TextField):
    def __init__(self, check: Callable[[str], None], parent: QWidget) -> None:
        super().__init__("Cell value", parent)
        self._check = check

    def read(self, text: str) -> str:
        self._check(text.strip())
        return text.strip()


class _Typing(FieldDelegate):
    def __init__(self, editor: Editor, writer: TableWriter, model: DataModel) -> None:
        super().__init__(model)
        self._editor, self._writer, self._model = editor, writer, model

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        row, column, model = index.row(), index.column(), self._model
        field = _CheckedField(partial(self._check, row, column), parent)
        field.setStyleSheet(FIELD_STYLE)
        field.show_text(cell_text(model.columns[column], row) if row < model.length else "")
        field.committed.connect(partial(self._write, row, column))
        return field

    def _check(self, row: int, column: int, text: str) -> None:
        """Refuse while the field is open: a large table is written only after it has closed."""
        with suppress(StudioError):
            parse_cell(self._model.columns[column].kind, text)
            return
        try:  # the column may yet take the text, by changing its kind
            table_edits.write(self._editor.base, row, column, [[text]])
        except StudioError as error:
            self._editor.refused.emit(str(error))
            raise

    def _write(self, row: int, column: int, text: str) -> None:
        self._writer.apply("Edit cell", lambda old: table_edits.write(old, row, column, [[text]]))


class DataGrid(Grid):
    def __init__(self, editor: Editor) -> None:
        self.cells = DataModel(editor)
        super().__init__("Data table", self.cells)
        self._editor = editor
        self.writer = TableWriter(editor, self)
        self.setItemDelegate(_Typing(editor, self.writer, self.cells))
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        EditingKeys(self, self.copy, self.paste, self.clear_cells, takes_words=True)
        self.verticalHeader().sectionClicked.connect(self._pick)
        self.cells.modelAboutToBeReset.connect(lambda: drop_typing(self))

    def show_view(self, view: TableView | None) -> None:
        cells = self.cells
        same_columns = view and [c.name for c in view.columns] == [c.name for c in cells.columns]
        if view and same_columns and view.length > cells.length:
            # Not a reset, which would close the field that is adding this row.
            cells.beginInsertRows(ROOT, cells.length + 1, view.length)
            cells.take(view)
            cells.endInsertRows()
        is_same_shape = view and same_columns and view.length == cells.length
        self.show_changes(partial(cells.take, view), reshaped=not is_same_shape)

    @property
    def area(self) -> tuple[range, range]:
        """The selected rows and columns, or else those of the cursor."""
        parts = self.selectionModel().selection().toList()
        if not parts:
            row, column = max(self.currentIndex().row(), 0), max(self.currentIndex().column(), 0)
            return range(row, min(row + 1, self.cells.length)), range(column, column + 1)
        bottom = min(max(each.bottom() for each in parts) + 1, self.cells.length)
        return (
            range(min(each.top() for each in parts), bottom),
            range(min(each.left() for each in parts), max(each.right() for each in parts) + 1),
        )

    def go_to(self, row: int, column: int) -> None:
        self.setCurrentIndex(self.cells.index(row, column))

    def copy(self) -> bool:
        assert self.cells.view is not None  # or the grid would be hidden
        try:
            QGuiApplication.clipboard().setText(self.cells.view.copied(*self.area))
        except StudioError as error:
            self._editor.refused.emit(str(error))
            return False
        return True

    def paste(self) -> None:
        (rows, columns), text = self.area, QGuiApplication.clipboard().text()
        self.writer.apply(
            "Paste cells", lambda old: table_edits.paste(old, rows.start, columns.start, text)
        )

    def clear_cells(self) -> None:
        rows, columns = self.area
        self.writer.apply("Clear cells", lambda old: table_edits.clear(old, rows, columns))

    def _pick(self, row: int) -> None:
        if row < self.cells.length:
            self._editor.apply("Pick sample", lambda old: table_edits.pick(old, row), group=self)

    def closeEditor(self, editor: QWidget, hint: FieldDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == FieldDelegate.EndEditHint.SubmitModelCache:  # Enter, which goes down a row
            cursor = self.currentIndex()
            self.go_to(min(cursor.row() + 1, self.cells.length), cursor.column())
