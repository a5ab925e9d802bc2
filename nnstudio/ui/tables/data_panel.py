"""The Data panel: the table that the network trains on, to read and to edit."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from nnstudio.data.roles import Role
from nnstudio.document.document import Document
from nnstudio.document.tables import table_edits
from nnstudio.document.tables.table_view import ROLE_NAMES, TableView
from nnstudio.ui.editor import Editor
from nnstudio.ui.tables.data_grid import DataGrid
from nnstudio.ui.tables.fit_notice import FitNotice
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import SIDE_WIDTH, Button, Label, column, row
from nnstudio.ui.widgets.fields import Choice, TextField

_AreaEdit = Callable[[Document, range, range], Document]  # given the selected rows and columns


class DataPanel(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._shown: object = None
        self.grid = DataGrid(editor)
        self.notice = FitNotice(editor)
        self.caption = Label(role="muted", wrap=True)
        self.name = TextField("Column name")
        self.role = Choice("Column role", ROLE_NAMES.items())
        edit = Button("Rows and columns…", role="quiet")
        edit.setMenu(self._menu())
        naming = row(Label("Column", "muted"), self.name, gap=1)
        # Beside the cells, so that they have the panel's whole height and never move.
        side = QWidget()
        side.setFixedWidth(SIDE_WIDTH)
        controls = column(naming, row(self.role, edit, gap=0), self.caption, gap=1)
        controls.addWidget(self.notice, 1)
        controls.addStretch(0)
        side.setLayout(controls)
        self._body = QWidget()
        self._body.setLayout(row(side, self.grid))
        hint = Label("Drop a table on the window, choose data under Training, or", "muted")
        start = Button("Type a table", self.start_table, icon_name="table-plus")
        self._empty = QWidget()
        self._empty.setLayout(row(None, hint, start, None))
        whole = column(self._body, self._empty, gap=0)
        whole.setContentsMargins(2 * SPACE, SPACE, 2 * SPACE, 0)
        self.setLayout(whole)

        self._column = 0  # the one that `name` and `role` show
        self.notice.toggled.connect(self.caption.setHidden)
        self.name.committed.connect(self._rename)
        self.role.committed.connect(self._set_role)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(partial(self._pop_up, edit.menu()))
        self.grid.selectionModel().currentChanged.connect(self._show_column)
        self.grid.horizontalHeader().sectionDoubleClicked.connect(lambda _: self.name.setFocus())
        editor.changed.connect(self._refresh)

    def start_table(self) -> None:
        if self._editor.apply("New table", table_edits.new_table):
            self.grid.setFocus()
            self.grid.go_to(0, 0)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        data = self._editor.document.data
        self._empty.setVisible(data is None)
        self._body.setVisible(data is not None)
        self.notice.refresh()
        if (shown := (data, data and data.is_loaded)) == self._shown:
            return
        self._shown = shown
        view = TableView(data) if data else None
        self.grid.show_view(view)
        self.caption.setText(view.summary if view else "")
        self._show_column()

    def _show_column(self) -> None:
        if (cells := self.grid.cells).columns:
            self._column = min(max(self.grid.currentIndex().column(), 0), len(cells.columns) - 1)
            self.name.show_text(cells.columns[self._column].name)
            self.role.show_value(cells.role(self._column))

    def _rename(self, name: str) -> None:
        self._editor.apply("Rename column", lambda old: table_edits.rename(old, self._column, name))

    def _set_role(self, role: Role) -> None:
        at = self._column
        self.grid.writer.apply("Change role", lambda old: table_edits.set_role(old, at, role))
        self._show_column()  # a refused choice springs back

    def _edit_area(self, label: str, edit: _AreaEdit) -> None:
        rows, columns = self.grid.area
        self.grid.writer.apply(label, lambda old: edit(old, rows, columns))

    def _menu(self) -> QMenu:
        menu, grid = QMenu(self), self.grid
        edits: dict[str, _AreaEdit] = {
            "Insert row above": lambda old, rows, _: table_edits.insert_row(old, rows.start),
            "Remove rows": lambda old, rows, _: table_edits.remove_rows(old, rows),
            "Add input column": lambda old, *_: table_edits.add_column(old, Role.INPUT),
            "Add target column": lambda old, *_: table_edits.add_column(old, Role.TARGET),
            "Remove columns": lambda old, _, columns: table_edits.remove_columns(old, columns),
            "Fill in every input of 0 and 1": lambda old, *_: table_edits.fill_truth_table(old),
        }
        for label, edit in edits.items():
            menu.addAction(label, partial(self._edit_area, label, edit))
        menu.addSeparator()
        menu.addAction("Copy", grid.copy)
        menu.addAction("Paste", grid.paste)
        menu.addAction("Clear cells", grid.clear_cells)
        menu.addSeparator()
        menu.addAction("New table", self.start_table)
        return menu

    def _pop_up(self, menu: QMenu, position: QPoint) -> None:
        menu.popup(self.grid.viewport().mapToGlobal(position))
