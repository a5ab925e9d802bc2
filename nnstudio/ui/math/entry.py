"""Typing a weight, bias, input or answer right where the panel shows it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from nnstudio.explain.formula import Atom, Role
from nnstudio.explain.quantities import Kind
from nnstudio.network.parts import Bias, Edge, Neuron, value_of
from nnstudio.ui import operations
from nnstudio.ui.actions import literal
from nnstudio.ui.editor import Editor
from nnstudio.ui.practice.answering import submit
from nnstudio.ui.widgets.fields import NumberField

_HEIGHT, _LEAST_WIDTH = 28, 76


class Entry(NumberField):
    """Enter or clicking away commits, and Esc cancels. Either way the field goes."""

    def __init__(
        self, editor: Editor, name: str, take: Callable[[float], object], panel: QWidget
    ) -> None:
        super().__init__(name, panel)
        self._editor, self._panel = editor, panel
        self._neurons = self._neuron_keys()
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.committed.connect(take)
        editor.changed.connect(self._follow_edit)
        editor.replaced.connect(self._dismiss)

    def open_at(self, centre: QPoint) -> None:
        self.show()
        self.setFocus()
        self.selectAll()
        wanted = self.fontMetrics().horizontalAdvance(self.text()) + 24
        self.resize(max(wanted, _LEAST_WIDTH), _HEIGHT)
        corner, room = centre - self.rect().center(), self._panel.size() - self.size()
        self.move(max(0, min(corner.x(), room.width())), max(0, min(corner.y(), room.height())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._dismiss()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.commit():
            self._dismiss()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()  # or the window's shortcut would take it, and stop the pass
            if event.type() == QEvent.Type.ShortcutOverride:
                return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._dismiss()

    def _neuron_keys(self) -> list[object]:
        return [layer.neuron_keys for layer in self._editor.network.layers]

    def _follow_edit(self) -> None:
        if self._neuron_keys() != self._neurons:  # the number may now be another one
            self._dismiss()

    def _dismiss(self) -> None:
        self.setModified(False)
        if self.hasFocus():
            self._panel.setFocus()
        self.hide()
        self.deleteLater()


def open_entry(editor: Editor, atom: Atom, panel: QWidget, centre: QPoint) -> None:
    """Let the user type what `atom` stands for, if it is something that can be typed."""
    document, part, quantity = editor.document, atom.part, atom.quantity
    take: Callable[[float], object]
    value: float | str | None = None
    match part:
        case Neuron() | Edge() if atom.role is Role.BLANK and quantity:
            take = partial(submit, editor, quantity)
        case Edge() | Bias() if atom.value is not None:
            value = value_of(document.network, part)
            if value != atom.value or (quantity and quantity.kind is not Kind.WEIGHT):
                return  # a gradient, or the weight after an update
            take = partial(operations.set_value, editor, part)
        case Neuron(0, index):
            position = document.case_position(index)
            value = document.current_case[position]
            take = partial(operations.set_input, editor, position)
        case _:
            return
    if isinstance(value, str):
        _choose_category(editor, position, panel, centre)
        return
    entry = Entry(editor, document.names.part(part), take, panel)
    entry.show_value(value)
    entry.open_at(centre)


def _choose_category(editor: Editor, position: int, panel: QWidget, centre: QPoint) -> None:
    encoding, menu = editor.document.encoding, QMenu(panel)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for category in encoding.categories[encoding.input_columns[position]] if encoding else ():
        menu.addAction(literal(category), partial(operations.set_input, editor, position, category))
    menu.popup(panel.mapToGlobal(centre))
