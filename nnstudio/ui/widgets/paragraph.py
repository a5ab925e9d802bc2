"""Text that reads as a paragraph and is edited where it stands."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTextEdit

from nnstudio.ui.theme import font


class ParagraphField(QTextEdit):
    """As tall as its text. Enter or leaving commits, Shift+Enter breaks a line, Esc cancels."""

    committed = Signal(object)

    def __init__(self, name: str, *, bold: bool = False) -> None:
        super().__init__()
        self._resting = ""
        self.setAccessibleName(name)
        self.setPlaceholderText(name)
        self.setProperty("role", "paragraph")
        self.setFont(font(bold=bold))
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(2)
        self.document().setModified(False)  # the margin counts as an edit
        self.document().documentLayout().documentSizeChanged.connect(self._fit_text)

    def show_text(self, text: str) -> None:
        """Show the model's text, without disturbing what the user is typing."""
        if text != self._resting:
            self._resting = text
            if not self.document().isModified():
                self.setPlainText(text)

    def commit(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            if (text := self.toPlainText().strip()) != self._resting:
                self.committed.emit(text)

    def _fit_text(self) -> None:
        self.setFixedHeight(round(self.document().size().height()) + 2 * self.frameWidth())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            travels = event.matches(keys.Undo) or event.matches(keys.Redo)
            if travels and not self.document().isModified():
                return False  # with nothing typed, undo belongs to the document
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.commit()
        elif event.key() == Qt.Key.Key_Escape and self.document().isModified():
            self.setPlainText(self._resting)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.commit()
