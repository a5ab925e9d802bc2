"""Typing into a table's cells, with the application's own fields."""

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from nnstudio.ui.widgets.fields import TextField

Index = QModelIndex | QPersistentModelIndex
FIELD_STYLE = "border-radius: 0; padding: 0 2px;"
_COMMIT_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
_TABLE_KEYS = {
    getattr(Qt.Key, f"Key_{name}")
    for name in ("Left", "Right", "Up", "Down", "Home", "End", "PageUp", "PageDown", "F2")
}
_STARTS_NUMBER = frozenset("0123456789+-−.,")


def belongs_to_table(event: QKeyEvent) -> bool:
    """Whether a key moves the cursor or starts a number, and so must not run a shortcut."""
    is_typed = Qt.KeyboardModifier.ControlModifier not in event.modifiers()
    return event.key() in _TABLE_KEYS or (is_typed and event.text() in _STARTS_NUMBER)


def drop_typing(table: QWidget) -> None:
    """Half-typed text may belong to a part that no longer exists."""
    for field in table.findChildren(TextField):
        field.blockSignals(True)


class FieldDelegate(QStyledItemDelegate):
    """`createEditor` is to return a `TextField` that has its value and is connected."""

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        editor.setGeometry(option.rect)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The field was given its value when it was made."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, TextField):
            editor.commit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_key = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if is_key and isinstance(event, QKeyEvent) and isinstance(watched, TextField):
            if event.key() == Qt.Key.Key_Escape:
                watched.setModified(False)  # or it would commit as it loses the focus
            elif event.key() in _COMMIT_KEYS and (not watched.commit() or watched.isHidden()):
                return True  # the text is refused, or the edit has closed the field already
        return super().eventFilter(watched, event)
