"""Typing a weight, bias, input, name or size right where it is drawn."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from nnstudio.explain.quantities import Kind
from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.parts import (
    Annotation,
    Bias,
    Edge,
    Neuron,
    Renumbering,
    WholeLayer,
    value_of,
)
from nnstudio.ui import operations
from nnstudio.ui.answering import submit
from nnstudio.ui.canvas.note_field import NoteField
from nnstudio.ui.canvas.spots import Role, Spot
from nnstudio.ui.canvas.stage import Stage
from nnstudio.ui.canvas.typing_order import blank_instead, main_value, neighbour
from nnstudio.ui.widgets.basics import literal
from nnstudio.ui.widgets.cell_field import CellField
from nnstudio.ui.widgets.fields import NumberField, TextField

_PROMPTS = {
    Kind.SUM: "z",
    Kind.ACTIVATION: "a",
    Kind.DELTA: "δ",
    Kind.WEIGHT: "weight",
    Kind.GRADIENT: "gradient",
}
# An answer stands on its own half of the neuron, and leaves the other to be read.
_SIDES: dict[Kind | None, int] = {Kind.SUM: -1, Kind.ACTIVATION: 1}
_TYPED = (Role.NAME, Role.SIZE, Role.INPUT, Role.BIAS, Role.WEIGHT, Role.BLANK)


class InPlaceEditor(QObject):
    """Enter or clicking away commits, Esc cancels, and Tab goes on to the next of the kind."""

    def __init__(self, stage: Stage, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._stage, self._editor, self._canvas = stage, stage.editor, canvas
        self.field: TextField | None = None
        self._spot: Spot | None = None
        self._network = self._editor.network  # the one that the spot points into
        stage.moved.connect(self._position)

    def open(self, spot: Spot | None) -> None:
        self.close()
        if spot and isinstance(spot.part, Annotation):
            self._open_note(spot.part)
            return
        if spot and spot.role not in _TYPED:
            spot = main_value(self._editor.document, spot.part)
        if spot is None:
            return
        spot = blank_instead(self._editor.document, spot)
        self._editor.select([spot.part])
        self._stage.reveal(self._rect_of(spot))
        if field := self._field_for(spot):
            self.field, self._spot, self._network = field, spot, self._editor.network
            field.setAlignment(Qt.AlignmentFlag.AlignCenter)
            field.committed.connect(lambda value: self._commit(spot, value))
            field.installEventFilter(self)
            field.show()
            field.setFocus()  # which shows the exact value, so the field is sized after it
            self._position()
            field.selectAll()

    def _open_note(self, part: Annotation) -> None:
        if note := self._editor.document.layout.note(part.key):
            NoteField(self._editor, note, self._stage.scene.rect_of(part), self._canvas)

    def close(self, *, commit: bool = True) -> None:
        field, self.field = self.field, None
        if field:
            field.removeEventFilter(self)
            if commit and not field.commit():
                self._editor.refused.emit(f"“{field.text()[:40]}” is not a valid value.")
            field.setModified(False)
            if field.hasFocus():
                self._canvas.setFocus()
            field.hide()
            field.deleteLater()

    def choose_activation(self, layer: int) -> None:
        menu = self._menu(Spot(Role.ACTIVATION, WholeLayer(layer)))
        for name, activation in ACTIVATIONS.items():
            action = menu.addAction(activation.title)
            action.setCheckable(True)
            action.setChecked(name == self._editor.network.layers[layer].activation)
            action.triggered.connect(
                lambda _=False, name=name: operations.set_activation(self._editor, layer, name)
            )
        menu.popup(menu.pos())

    def _choose_category(self, spot: Spot, position: int, categories: tuple[str, ...]) -> None:
        menu = self._menu(spot)
        for category in categories:
            menu.addAction(literal(category)).triggered.connect(
                lambda _=False, each=category: operations.set_input(self._editor, position, each)
            )
        menu.popup(menu.pos())

    def _menu(self, spot: Spot) -> QMenu:
        menu = QMenu(self._canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.move(self._canvas.mapToGlobal(self._rect_of(spot).bottomLeft().toPoint()))
        return menu

    def _field_for(self, spot: Spot) -> TextField | None:
        document, part = self._editor.document, spot.part
        name = document.names.part(part)
        if spot.asks_for:
            answer = NumberField(f"{spot.asks_for} of {name}", self._canvas)
            answer.setPlaceholderText(_PROMPTS[spot.asks_for])
            return answer
        if spot.role == Role.NAME:
            text = TextField(f"Name of {name}", self._canvas)
            if isinstance(part, Neuron):
                text.show_text(document.names.neuron(part.layer, part.index))
            elif isinstance(part, WholeLayer):
                text.show_text(document.names.layer(part.layer))
            return text
        value: float | str | None = None
        match part:
            case Edge() | Bias():
                value = value_of(document.network, part)
            case WholeLayer(layer):
                value = document.network.sizes[layer]
            case Neuron(_, index):
                position = document.case_position(index)
                value = document.current_case[position]
                if isinstance(value, str) and (encoding := document.encoding):
                    column = encoding.input_columns[position]
                    if column not in encoding.categories:  # a date, or a gap among numbers
                        cell = CellField(name, encoding.input_kinds[column], self._canvas)
                        cell.show_cell(value)
                        return cell
                    self._choose_category(spot, position, encoding.categories[column])
        if isinstance(value, str):
            return None
        number = NumberField(name, self._canvas, whole=spot.role == Role.SIZE)
        number.show_value(value)
        return number

    def _commit(self, spot: Spot, value: float | str) -> None:
        editor = self._editor
        if spot.quantity:
            submit(editor, spot.quantity, float(value))
            return
        match spot.part, value:
            case (Neuron() | WholeLayer()) as part, str(name) if spot.role == Role.NAME:
                operations.rename(editor, part, name)
            case WholeLayer(layer), int(size):
                operations.resize_layer(editor, layer, size)
            case Neuron(_, index), _:
                operations.set_input(editor, editor.document.case_position(index), value)
            case (Edge() | Bias()) as part, float(number):
                operations.set_value(editor, part, number)

    def _rect_of(self, spot: Spot) -> QRectF:
        emphasis, scene = self._stage.emphasis, self._stage.scene
        for caption in (*emphasis.labels, *scene.captions):
            if caption.spot == spot:
                return caption.rect
        return scene.rect_of(spot.part)

    def _position(self) -> None:
        if self.field and self._spot:
            # A change of shape refits the view before it closes the field.
            follow = Renumbering(self._network, self._editor.network).follow
            if follow(self._spot.part) != self._spot.part:
                return
            wanted = self.field.fontMetrics().horizontalAdvance(self.field.text()) + 36
            side = _SIDES.get(self._spot.asks_for, 0)
            least = 120 if self._spot.role == Role.NAME else 60 if side else 76
            self.field.resize(max(wanted, least), 28)
            centre = self._rect_of(self._spot).center() + QPointF(side * self.field.width() / 2, 0)
            self.field.move(centre.toPoint() - self.field.rect().center())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.lostFocus():
            if event.reason() != Qt.FocusReason.PopupFocusReason:
                self.close()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._handle_key(Qt.Key(event.key()))
        return False

    def _handle_key(self, key: Qt.Key) -> bool:
        field, spot = self.field, self._spot
        steps = {
            Qt.Key.Key_Tab: 1,
            Qt.Key.Key_Backtab: -1,
            Qt.Key.Key_Return: 0,
            Qt.Key.Key_Enter: 0,
        }
        if key == Qt.Key.Key_Escape:
            self.close(commit=False)
        elif key not in steps:
            return False
        elif field and spot and field.commit():
            self.close()
            if steps[key]:
                self.open(neighbour(self._editor.document, spot, steps[key]))
        return True
