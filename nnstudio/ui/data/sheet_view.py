"""The parsed rows under their column heads, and the controls for many columns at once."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QPoint,
    Qt,
    Signal,
    SignalInstance,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QMenu, QWidget

from nnstudio.data.cell_texts import cell_text
from nnstudio.data.roles import Role
from nnstudio.document.tables.table_view import ROLE_NAMES
from nnstudio.numerals import count_of
from nnstudio.ui.cells.grid import Grid, GridModel
from nnstudio.ui.data.column_heads import KIND_NAMES, ColumnHeads
from nnstudio.ui.data.draft import Draft
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.basics import Button, ElidedLabel, Label, column, row
from nnstudio.ui.widgets.fields import Choice

ROWS_SHOWN = 1000
_LONGEST_CELL = 200


class SheetView(QWidget):
    """The signals carry the names of columns, and what to make them."""

    role_chosen = Signal(object, object)
    kind_chosen = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._model = _Rows()
        self.heads = ColumnHeads()
        self.table = Grid("Parsed rows", self._model, self.heads)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectColumns)
        self._selected = ElidedLabel(role="muted")
        self.role = Choice("Role of the selected columns", ROLE_NAMES.items())
        self.kind = Choice("Kind of the selected columns", KIND_NAMES.items())
        self.role.setPlaceholderText("Role")
        self.kind.setPlaceholderText("Kind")
        self.size_label = Label(role="strong")
        tools = row(self.size_label, gap=3)
        tools.addWidget(self._selected, 1)
        self._selected.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        tools.addLayout(row(self.role, self.kind, Button("Select all", self.table.selectAll)))
        self.setLayout(column(tools, self.table))
        self.table.selectionModel().selectionChanged.connect(self._show_selection)
        self.role.committed.connect(partial(self._choose, self.role_chosen))
        self.kind.committed.connect(partial(self._choose, self.kind_chosen))
        self.heads.role_pressed.connect(partial(self._offer, self.role_chosen, ROLE_NAMES))
        self.heads.kind_pressed.connect(partial(self._offer, self.kind_chosen, KIND_NAMES))

    def show_draft(self, draft: Draft) -> None:
        self.heads.show_draft(draft)
        self._model.show_draft(draft)
        self.table.viewport().update()
        rows, columns = len(draft.sheet), len(draft.sheet.columns)
        shown = f" (the first {ROWS_SHOWN:,} are shown)" if rows > ROWS_SHOWN else ""
        self.size_label.setText(f"{count_of(columns, 'column')}, {count_of(rows, 'row')}{shown}")
        self._show_selection()

    def _selection(self) -> list[int]:
        return sorted({at for area in self.table.selected_areas() for at in area.columns})

    def _choose(self, signal: SignalInstance, value: object, only: int | None = None) -> None:
        if draft := self._model.draft:
            places = self._selection() if only is None else [only]
            signal.emit([draft.sheet.columns[at].name for at in places], value)

    def _offer(
        self, signal: SignalInstance, names: Mapping[Any, str], at: int, place: QPoint
    ) -> None:
        """A choice made over a selected column goes for all that are selected."""
        only = None if at in self._selection() else at
        menu = QMenu(self)
        for value, text in names.items():
            menu.addAction(text, partial(self._choose, signal, value, only))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(place)

    def _show_selection(self) -> None:
        if (draft := self._model.draft) is None:
            return
        columns = [draft.sheet.columns[at] for at in self._selection()]
        advice = "Click and Shift+click names to change several columns"
        self._selected.setText(f"{count_of(len(columns), 'column')}:" if columns else advice)
        roles, kinds = {draft.roles[each.name] for each in columns}, {each.kind for each in columns}
        for choice, values in ((self.role, roles), (self.kind, kinds)):
            choice.setVisible(bool(columns))
            choice.show_value(next(iter(values)) if len(values) == 1 else None)


class _Rows(GridModel):
    draft: Draft | None = None

    def show_draft(self, draft: Draft) -> None:
        """A change of roles or kinds keeps the selection and the scroll position."""
        rows, columns = min(len(draft.sheet), ROWS_SHOWN), draft.sheet.columns
        if reshaped := (rows, len(columns)) != self.shape:
            self.beginResetModel()
        self.draft = draft
        self.take_columns(columns, rows)
        if reshaped:
            self.endResetModel()

    def text(self, row: int, column: int) -> str:
        return cell_text(self.columns[column], row)[:_LONGEST_CELL]

    def widest_row_title(self) -> str:
        return self.row_title(self.rowCount())

    def title_tip(self, position: int, *, of_row: bool) -> str:
        if of_row or self.draft is None:
            return ""
        name = self.columns[position].name
        return f"{name}\n{self.draft.reason_for(name)}".strip()

    def ink(self, row: int, column: int) -> QColor | None:
        is_out = self.draft and self.draft.roles[self.columns[column].name] is Role.LEFT_OUT
        return theme.colours.faint if is_out else None
