"""The keys that every editable table answers to."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTableView

from nnstudio.ui.widgets.fields import ENTER_KEYS

_Handler = Callable[[], object]
_STANDARD = QKeySequence.StandardKey
_CHORDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_CURSOR_KEYS = {
    Qt.Key[f"Key_{name}"]
    for name in ("Left", "Right", "Up", "Down", "Home", "End", "PageUp", "PageDown", "F2")
}
_STARTS_NUMBER = frozenset("0123456789+-−.,")


class EditingKeys(QObject):
    """Gives a table the clipboard, Delete, Enter and typing, ahead of the window's shortcuts.

    `copy` returns whether it did. A table without it has no selection.
    """

    def __init__(
        self,
        table: QTableView,
        *,
        paste: _Handler,
        delete: _Handler,
        copy: Callable[[], bool] | None = None,
        takes_words: bool = False,
    ) -> None:
        super().__init__(table)
        self._table, self._delete, self._takes_words = table, delete, takes_words
        self._standard = {_STANDARD.Paste: paste}
        if copy:
            self._standard |= {
                _STANDARD.Copy: copy,
                _STANDARD.Cut: lambda: delete() if copy() else None,
                _STANDARD.SelectAll: table.selectAll,
            }
        table.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        handler = self._handler(event)
        if event.type() == QEvent.Type.KeyPress and handler:
            handler()
            return True
        if event.type() == QEvent.Type.ShortcutOverride and (handler or self._is_for_qt(event)):
            event.accept()
            return True
        return False

    def _handler(self, event: QKeyEvent) -> _Handler | None:
        if event.key() in ENTER_KEYS and self._table.hasFocus():
            return self._edit_current
        for keys, handler in self._standard.items():
            if event.matches(keys):
                return handler
        return self._delete if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) else None

    def _is_for_qt(self, event: QKeyEvent) -> bool:
        """Whether a key moves the cursor or starts typing, which the table does by itself."""
        text = event.text()
        starts_value = text in _STARTS_NUMBER or (self._takes_words and text.isalnum())
        is_typing = starts_value and not event.modifiers() & _CHORDS and self._can_edit()
        return is_typing or event.key() in _CURSOR_KEYS

    def _can_edit(self) -> bool:
        return Qt.ItemFlag.ItemIsEditable in self._table.currentIndex().flags()

    def _edit_current(self) -> None:
        if self._can_edit():
            self._table.edit(self._table.currentIndex())
