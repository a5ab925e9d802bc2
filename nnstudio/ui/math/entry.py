"""Typing a weight, bias, input or answer right where the panel shows it."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from nnstudio.explain.formula import Atom, Role
from nnstudio.explain.quantities import Kind
from nnstudio.network.parts import Bias, Edge, Neuron, value_of
from nnstudio.ui import operations
from nnstudio.ui.answering import submit
from nnstudio.ui.editor import Editor
from nnstudio.ui.widgets.basics import literal
from nnstudio.ui.widgets.cell_field import CellField
from nnstudio.ui.widgets.fields import ENTER_KEYS, NumberField, TextField

_HEIGHT, _LEAST_WIDTH = 28, 76
_CLOSING_KEYS = (Qt.Key.Key_Escape, *ENTER_KEYS)
_POPUP = Qt.FocusReason.PopupFocusReason


class _Entry(QObject):
    """Holds a field over the panel. Enter or clicking away commits, and Esc cancels."""

    def __init__(self, editor: Editor, field: TextField, panel: QWidget) -> None:
        super().__init__(field)
        self._editor, self._field, self._panel = editor, field, panel
        self._neurons = self._neuron_keys()
        field.setParent(panel)
        field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        field.installEventFilter(self)
        editor.changed.connect(self._follow_edit)
        editor.replaced.connect(self._dismiss)

    def open_at(self, centre: QPoint) -> None:
        field = self._field
        field.show()
        field.setFocus()
        field.selectAll()
        wanted = field.fontMetrics().horizontalAdvance(field.text()) + 24
        field.resize(max(wanted, _LEAST_WIDTH), _HEIGHT)
        corner, room = centre - field.rect().center(), self._panel.size() - field.size()
        field.move(max(0, min(corner.x(), room.width())), max(0, min(corner.y(), room.height())))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _CLOSING_KEYS:
            event.accept()  # or the window's shortcut would take Esc, and stop the pass
            is_press = event.type() == QEvent.Type.KeyPress
            if is_press and (event.key() == Qt.Key.Key_Escape or self._field.commit()):
                self._dismiss()
            return True
        if isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() != _POPUP:
            self._field.commit()
            self._dismiss()
        return False

    def _neuron_keys(self) -> list[object]:
        return [layer.neuron_keys for layer in self._editor.network.layers]

    def _follow_edit(self) -> None:
        if self._neuron_keys() != self._neurons:  # the number may now be another one
            self._dismiss()

    def _dismiss(self) -> None:
        field = self._field
        field.removeEventFilter(self)
        field.setModified(False)
        if field.hasFocus():
            self._panel.setFocus()
        field.hide()
        field.deleteLater()


def open_entry(editor: Editor, atom: Atom, panel: QWidget, centre: QPoint) -> None:
    """Let the user type what `atom` stands for, if it is something that can be typed."""
    document, part, quantity = editor.document, atom.part, atom.quantity
    field: TextField
    match part:
        case Neuron() | Edge() if atom.role is Role.BLANK and quantity:
            field = _number_field(document.names.part(part), None)
            field.committed.connect(partial(submit, editor, quantity))
        case Edge() | Bias() if atom.value is not None:
            is_current = atom.value == value_of(document.network, part)
            if not is_current or (quantity and quantity.kind is Kind.GRADIENT):
                return
            field = _number_field(document.names.part(part), atom.value)
            field.committed.connect(partial(operations.set_value, editor, part))
        case Neuron(0, index):
            position, encoding = document.case_position(index), document.encoding
            name, cell = document.names.part(part), document.current_case[position]
            if encoding is None:
                field = _number_field(name, float(cell))
            elif (column := encoding.input_columns[position]) in encoding.categories:
                menu = _category_menu(editor, position, encoding.categories[column], panel)
                menu.popup(panel.mapToGlobal(centre))
                return
            else:
                field = CellField(name, encoding.input_kinds[column])
                field.show_cell(cell)
            field.committed.connect(partial(operations.set_input, editor, position))
        case _:
            return
    _Entry(editor, field, panel).open_at(centre)


def _number_field(name: str, value: float | None) -> NumberField:
    field = NumberField(name)
    field.show_value(value)
    return field


def _category_menu(
    editor: Editor, position: int, categories: Iterable[str], parent: QWidget
) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for category in categories:
        menu.addAction(literal(category), partial(operations.set_input, editor, position, category))
    return menu
