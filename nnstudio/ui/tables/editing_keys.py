"""The keys that every editable table answers to."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTableView

from nnstudio.ui.weights.entry import belongs_to_table

_KEYS = QKeySequence.StandardKey
_CHORDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_Handler = Callable[[], object]


class EditingKeys(QObject):
    """Gives a table the clipboard, Delete and Enter, ahead of the window's shortcuts."""

    def __init__(
        self,
        table: QTableView,
        copy: Callable[[], bool],
        paste: _Handler,
        clear: _Handler,
        *,
        takes_words: bool = False,
    ) -> None:
        super().__init__(table)
        self._table, self._clear, self._takes_words = table, clear, takes_words
        self._standard: dict[QKeySequence.StandardKey, _Handler] = {
            _KEYS.Copy: copy,
            _KEYS.Cut: lambda: copy() and clear(),
            _KEYS.Paste: paste,
            _KEYS.SelectAll: table.selectAll,
        }
        table.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        handler = self._handler(event)
        if event.type() == QEvent.Type.KeyPress and handler:
            handler()
        elif event.type() != QEvent.Type.ShortcutOverride or not (handler or self._keeps(event)):
            return False
        event.accept()
        return True

    def _edit_current(self) -> None:
        if (cell := self._table.currentIndex()).flags() & Qt.ItemFlag.ItemIsEditable:
            self._table.edit(cell)

    def _keeps(self, event: QKeyEvent) -> bool:
        starts_word = event.text().isalnum() and not event.modifiers() & _CHORDS
        return belongs_to_table(event) or (self._takes_words and starts_word)

    def _handler(self, event: QKeyEvent) -> _Handler | None:
        table = self._table
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and table.hasFocus():
            return self._edit_current
        if standard := next((keys for keys in self._standard if event.matches(keys)), None):
            return self._standard[standard]
        return self._clear if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) else None
