"""Typing a note where it stands."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from nnstudio.document.layout import Note
from nnstudio.ui import operations
from nnstudio.ui.canvas.notes import text_size
from nnstudio.ui.editor import Editor
from nnstudio.ui.theme import TEXT_SIZE, font
from nnstudio.ui.widgets.fields import ENTER_KEYS


class NoteField(QPlainTextEdit):
    """Enter or leaving commits, Shift+Enter starts a line, Esc cancels."""

    def __init__(self, editor: Editor, note: Note, rect: QRectF, canvas: QWidget) -> None:
        super().__init__(note.text, canvas)
        self._editor, self._note, self._canvas = editor, note, canvas
        self.setAccessibleName("Note")
        self.setTabChangesFocus(True)
        size = min(max(TEXT_SIZE, round(text_size(note.text, rect))), 2 * TEXT_SIZE)
        self.setFont(font(size))
        wanted = QSize(19 * size, max(7 * size, int(rect.height()) + 16))
        self.resize(wanted.boundedTo(canvas.size()))
        self.move(
            max(0, min(int(rect.left()), canvas.width() - self.width())),
            max(0, min(int(rect.top()), canvas.height() - self.height())),
        )
        self.show()
        self.setFocus()
        self.selectAll()

    def commit(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            operations.write_note(self._editor, self._note.key, self.toPlainText().strip())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in ENTER_KEYS
        if event.key() == Qt.Key.Key_Escape:
            self.document().setModified(False)
            self._canvas.setFocus()
        elif is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._canvas.setFocus()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.commit()
            self.hide()
            self.deleteLater()
