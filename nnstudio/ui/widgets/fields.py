"""Fields that commit only what the user changed, and never a rounded value."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QStyle, QStyleOptionComboBox, QToolTip, QWidget

from nnstudio.errors import StudioError
from nnstudio.numerals import format_exact, format_number, parse_number, parse_whole_number
from nnstudio.ui.text import cut_to
from nnstudio.ui.widgets.basics import restyle, tooltip

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_PADDING = 14


class TextField(QLineEdit):
    """Enter or leaving the field commits; Esc puts the shown value back."""

    committed = Signal(object)

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self._resting = ""
        self._exact = ""
        self._just_entered = False
        self.textEdited.connect(lambda: restyle(self, "invalid", False))

    @property
    def is_refused(self) -> bool:
        """Whether the text was found unreadable, and has not been changed since."""
        return bool(self.property("invalid"))

    @property
    def exact_width(self) -> int:
        """Enough to show all of the value while it is edited."""
        return self.fontMetrics().horizontalAdvance(self._exact) + _PADDING

    def show_text(self, resting: str, exact: str | None = None) -> None:
        """Show the model's value, without disturbing what the user is typing."""
        self._resting, self._exact = resting, resting if exact is None else exact
        if not self.isModified():
            self.revert()

    def read(self, text: str) -> object:
        return text.strip()

    def commit(self) -> bool:
        """Hand over what was typed. Returns False, and shows why, if it cannot be read."""
        if not self.isModified() or self.text() == self._exact:
            self.setModified(False)
            return True
        try:
            value = self.read(self.text())
        except StudioError as error:
            restyle(self, "invalid", True)
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tooltip(str(error)))
            return False
        self.setModified(False)
        self.committed.emit(value)
        self.revert()  # to the new value if the model took it, else to the old
        return True

    def revert(self) -> None:
        """Drop what was typed."""
        text = self._exact if self.hasFocus() else self._resting
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
            if self.hasFocus():
                self.selectAll()
        self.setModified(False)
        restyle(self, "invalid", False)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False  # with nothing typed, undo belongs to the document
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self.revert()
        elif event.key() in ENTER_KEYS:
            if self.commit():
                self.selectAll()
                super().keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if not self.isModified():
            self.revert()
        super().focusInEvent(event)
        self._just_entered = event.reason() == Qt.FocusReason.MouseFocusReason

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self._just_entered:
            self.selectAll()
        self._just_entered = False

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.commit()
            self.revert()


def drop_typing(parent: QWidget) -> None:
    """For fields about to go: half-typed text may belong to a part that no longer exists."""
    for field in parent.findChildren(TextField):
        field.revert()


class NumberField(TextField):
    """Rounded at rest, exact while it is edited. `committed` carries a float, or an int."""

    def __init__(self, name: str, parent: QWidget | None = None, *, whole: bool = False) -> None:
        super().__init__(name, parent)
        self._whole = whole

    def show_value(self, value: float | None, decimals: int = 6) -> None:
        if value is None:
            self.show_text("")
        elif self._whole:
            self.show_text(str(int(value)))
        else:
            self.show_text(format_number(value, decimals), format_exact(value))

    def read(self, text: str) -> float:
        return parse_whole_number(text) if self._whole else parse_number(text)


class Choice(QComboBox):
    """A drop-down of (value, text) pairs. `committed` carries the value that the user picked."""

    committed = Signal(object)

    def __init__(
        self, name: str, options: Iterable[tuple[object, str]] = (), parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self._values: list[object] = []
        self.set_options(options)
        self.activated.connect(lambda index: self.committed.emit(self._values[index]))

    @property
    def value(self) -> object:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_options(self, options: Iterable[tuple[object, str]]) -> None:
        pairs = list(options)
        self._values = [value for value, _ in pairs]
        self.clear()
        self.addItems([text for _, text in pairs])

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        """Qt would cut a long text off without a sign."""
        super().initStyleOption(option)
        part = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(*part, self).width()
        option.currentText = cut_to(room, option.currentText, self.fontMetrics(), keeps_end=True)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change the network


def commit_typing(window: QWidget) -> None:
    """Menus, toolbar buttons and shortcuts leave the focus in a field, so it has not committed."""
    if isinstance(field := window.focusWidget(), TextField):
        field.commit()
