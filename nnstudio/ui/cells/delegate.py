"""Typing into a table's cells, with the application's own fields."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, QRect, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from nnstudio.ui.cells.table import CellTable, Index
from nnstudio.ui.widgets.fields import TextField, drop_typing

_LEAVING_KEYS = {
    Qt.Key[f"Key_{name}"]
    for name in ("Return", "Enter", "Tab", "Backtab", "Up", "Down", "PageUp", "PageDown")
}


class FieldDelegate(QStyledItemDelegate):
    """Makes itself the table's delegate. A refused text holds the cursor in its cell."""

    def __init__(self, table: CellTable) -> None:
        super().__init__(table)
        self._table = table
        table.setItemDelegate(self)
        table.model().modelAboutToBeReset.connect(lambda: drop_typing(table))
        table.installEventFilter(self)
        for view in (table, *table.headers):
            view.viewport().installEventFilter(self)

    def field_for(self, row: int, column: int) -> TextField:
        """A field that shows the cell's value, and whose `committed` makes the edit."""
        raise NotImplementedError

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = self.field_for(index.row(), index.column())
        field.setParent(parent)
        field.setStyleSheet("border-radius: 0; padding: 0 2px;")
        return field

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        """Wider than the cell if the exact value needs it, but within the table."""
        rect, room = QRect(option.rect), self._table.viewport().width()
        if isinstance(editor, TextField) and rect.width() < editor.exact_width:
            rect.setWidth(min(editor.exact_width, room))
            rect.moveRight(min(rect.right(), room - 1))
        editor.setGeometry(rect)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The field was given its value when it was made."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, TextField):
            editor.commit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(watched, TextField):
            return self._returns_to_refused_field(event)
        key = event.key() if isinstance(event, QKeyEvent) else None
        if event.type() == QEvent.Type.KeyPress and key == Qt.Key.Key_Escape:
            watched.revert()  # or it would commit as it loses the focus
        elif self._is_leaving(event, key) and (not watched.commit() or watched.isHidden()):
            return True  # the text is refused, or the edit has closed the field already
        return super().eventFilter(watched, event)

    def _is_leaving(self, event: QEvent, key: int | None) -> bool:
        """Whether the user goes to another cell, or to another window."""
        if event.type() == QEvent.Type.FocusOut:
            return QApplication.focusWidget() in (self._table, None)
        return event.type() == QEvent.Type.KeyPress and key in _LEAVING_KEYS

    def _returns_to_refused_field(self, event: QEvent) -> bool:
        is_click = isinstance(event, QMouseEvent) and bool(event.button() | event.buttons())
        if is_click or event.type() == QEvent.Type.FocusIn:
            for field in self._table.findChildren(TextField):
                if field.is_refused:
                    field.setFocus()
                    return True
        return False
