"""The editable cells of the Data panel."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QTableView, QWidget

from nnstudio.data.cell_texts import cell_text
from nnstudio.data.reading import parse_cell
from nnstudio.data.roles import Role
from nnstudio.document.tables import table_edits
from nnstudio.document.tables.table_view import ROLE_NAMES, TableView
from nnstudio.errors import StudioError
from nnstudio.ui.cells.area import Area
from nnstudio.ui.cells.delegate import FieldDelegate
from nnstudio.ui.cells.grid import Grid, GridModel
from nnstudio.ui.cells.keys import EditingKeys
from nnstudio.ui.cells.table import ROOT, Index
from nnstudio.ui.editor import Editor
from nnstudio.ui.tables.writer import TableWriter
from nnstudio.ui.theme import mix, theme
from nnstudio.ui.widgets.fields import TextField

_DECIMALS = 6
_TARGET_TINT = 0.07


class DataModel(GridModel):
    """After the last row comes an empty one: typing into it adds a row."""

    view: TableView | None = None

    def take(self, view: TableView | None) -> None:
        self.view = view
        if view and view.columns:
            self.take_columns(view.columns, view.length + 1)
        else:
            self.take_columns((), 0)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag
        return flag.ItemIsEnabled | flag.ItemIsSelectable | flag.ItemIsEditable

    def text(self, row: int, column: int) -> str:
        return self.rounded(row, column, _DECIMALS)

    def row_title(self, row: int) -> str:
        return f"{row + 1:,}  {self.view.use_of(row)}" if self.view and row < self.length else "new"

    def widest_row_title(self) -> str:
        return f"{self.length:,}  aside"

    def column_title(self, column: int) -> str:
        name, role = self.columns[column].name, self.role(column)
        return name if role is Role.INPUT else f"{name} · {ROLE_NAMES[role]}"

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
    def __init__(self, check: Callable[[str], None]) -> None:
        super().__init__("Cell value")
        self._check = check

    def read(self, text: str) -> str:
        self._check(text.strip())
        return text.strip()


class _Typing(FieldDelegate):
    def __init__(self, grid: "DataGrid", editor: Editor) -> None:
        super().__init__(grid)
        self._editor, self._writer, self._model = editor, grid.writer, grid.cells

    def field_for(self, row: int, column: int) -> TextField:
        model, field = self._model, _CheckedField(partial(self._check, row, column))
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
        self.cells = DataModel()
        super().__init__("Data table", self.cells)
        self._editor = editor
        self.writer = TableWriter(editor, self)
        _Typing(self, editor)
        self.setTabKeyNavigation(True)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        EditingKeys(
            self, paste=self.paste, delete=self.clear_cells, copy=self.copy, takes_words=True
        )
        self.verticalHeader().sectionClicked.connect(self._pick)

    def show_view(self, view: TableView | None) -> None:
        cells = self.cells
        same_columns = _headings(view) == _headings(cells.view)
        length = view.length if view else 0
        if same_columns and length > cells.length:
            # Not a reset, which would close the field that is adding this row.
            cells.beginInsertRows(ROOT, cells.length + 1, length)
            cells.take(view)
            cells.endInsertRows()
        reshaped = not same_columns or length != cells.length
        self.show_changes(partial(cells.take, view), reshaped=reshaped)

    @property
    def area(self) -> Area:
        """The cells that an edit acts on, less the empty last row."""
        rows, columns = Area.around(self.chosen_areas())
        return Area(range(rows.start, min(rows.stop, self.cells.length)), columns)

    def go_to(self, row: int, column: int) -> None:
        self.setCurrentIndex(self.cells.index(row, column))

    def copy(self) -> bool:
        view = self.cells.view
        try:
            if view is None or not view.columns:
                raise StudioError("There are no cells to copy.")
            QGuiApplication.clipboard().setText(view.copied(*self.area))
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


def _headings(view: TableView | None) -> list[tuple[str, Role]]:
    return list(zip((each.name for each in view.columns), view.roles, strict=True)) if view else []
