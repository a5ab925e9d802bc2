"""The canvas widget: it passes events to the pointer and paints the stage."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from nnstudio.network.parts import Neuron, Part, WholeLayer
from nnstudio.ui import operations
from nnstudio.ui.canvas.camera import USUAL_LARGEST_FIT
from nnstudio.ui.canvas.drops import free_place
from nnstudio.ui.canvas.hints import cursor_for, hint_for
from nnstudio.ui.canvas.in_place import InPlaceEditor
from nnstudio.ui.canvas.keys import Keys
from nnstudio.ui.canvas.pointer import Pointer
from nnstudio.ui.canvas.renderer import Renderer
from nnstudio.ui.canvas.stage import Stage
from nnstudio.ui.canvas.typing_order import main_value
from nnstudio.ui.editor import Editor
from nnstudio.ui.stepper import Stepper
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.fields import ENTER_KEYS

_ZOOM_STEP = 1.25
_PRESENTATION_ZOOM = 3.0


class Canvas(QWidget):
    hint = Signal(str)
    menu_requested = Signal(QPoint)

    def __init__(self, editor: Editor, stepper: Stepper) -> None:
        super().__init__()
        self.editor, self.stepper = editor, stepper
        self.stage = Stage(editor, stepper, self)
        self.in_place = InPlaceEditor(self.stage, self)
        self.pointer = Pointer(self.stage, self.in_place, self)
        self._keys = Keys(self.stage)
        self._renderer = Renderer(self.stage, self.pointer, self)
        self._structure = self._current_structure()
        self.setAccessibleName("Network canvas")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(320, 180)
        editor.changed.connect(self._drop_stale_gestures)
        editor.travelled.connect(self.pointer.cancel)
        editor.selection_changed.connect(self._describe_selection)
        self.pointer.changed.connect(self._advise)
        for signal in (
            editor.changed,
            editor.selection_changed,
            editor.hover_changed,
            stepper.changed,
            stepper.animated,
            self.stage.moved,
            self.pointer.changed,
            theme.changed,
        ):
            signal.connect(self.update)

    def fit(self) -> None:
        self.stage.fit()

    def zoom_in(self) -> None:
        self.stage.zoom_by(_ZOOM_STEP, self._pointer_position())

    def zoom_out(self) -> None:
        self.stage.zoom_by(1 / _ZOOM_STEP, self._pointer_position())

    def actual_size(self) -> None:
        self.stage.zoom_by(1 / self.stage.camera.zoom, self._pointer_position())

    def flag(self, parts: tuple[Part, ...]) -> None:
        """Mark these parts as the place of a problem."""
        self._renderer.flag(parts)
        self.update()

    def set_presenting(self, presenting: bool) -> None:
        self.stage.largest_fit = _PRESENTATION_ZOOM if presenting else USUAL_LARGEST_FIT
        self.stage.frame()

    def edit_selection(self) -> None:
        if self.editor.selection:
            self.in_place.open(main_value(self.editor.document, self.editor.selection[0]))

    def add(self, kind: str) -> None:
        """Add a palette entry without dragging: at the selection, or else at the end."""
        sizes = self.editor.network.sizes
        chosen = [p.layer for p in self.editor.selection if isinstance(p, Neuron | WholeLayer)]
        layer = chosen[-1] if chosen else len(sizes) - 1
        if kind == operations.NOTE:
            operations.add_note(self.editor, *free_place(self.stage.scene))
            self.stage.reveal(self.stage.scene.rect_of(self.editor.selection[0]))
            self.edit_selection()
        elif kind == operations.NEURON and sizes:
            operations.add_neuron(self.editor, layer, sizes[layer])
        else:
            operations.add_layer(self.editor, layer + 1, kind)

    def _pointer_position(self) -> QPointF | None:
        return QPointF(self.mapFromGlobal(self.cursor().pos())) if self.underMouse() else None

    def _current_structure(self) -> object:
        network = self.editor.base.network  # an earlier epoch may have another shape
        layers = [(layer.key, layer.neuron_keys, layer.bias_kind) for layer in network.layers]
        notes = [note.key for note in self.editor.history.document.layout.notes]
        return layers, notes, [(each.ends, each.edge_count) for each in network.connections]

    def _drop_stale_gestures(self) -> None:
        """A drag or an open field points at parts by number, which a change of shape voids."""
        if (structure := self._current_structure()) != self._structure:
            self._structure = structure
            self.in_place.close(commit=False)
            self.pointer.cancel()
        self._advise()

    def _describe_selection(self) -> None:
        """For screen readers, which cannot see the rings."""
        names = map(self.editor.document.names.part, self.editor.selection[-3:])
        self.setAccessibleDescription(", ".join(names))

    def _advise(self) -> None:
        gesture, spot = self.pointer.gesture, self.pointer.spot
        resting = Qt.CursorShape.OpenHandCursor if self.pointer.wants_to_pan else cursor_for(spot)
        if (shape := gesture.cursor if gesture else resting) != self.cursor().shape():
            self.setCursor(shape)
        self.hint.emit(gesture.hint if gesture else hint_for(self.editor.document, spot))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._renderer.draw(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.stage.resize(QRectF(self.rect()))
        self._advise()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.in_place.close()
        self.pointer.press(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer.move(event.position(), event.modifiers())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            self.pointer.release(event.position(), event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.pointer.double_click(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer.leave()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.pointer.gesture:
            self.menu_requested.emit(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.stage.zoom_by(_ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())
            return
        by = QPointF(event.angleDelta() / 2 if event.pixelDelta().isNull() else event.pixelDelta())
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not by.x():
            by = QPointF(by.y(), 0)
        self.stage.steer(self.stage.camera.panned(by))

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.stage.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == Qt.Key.Key_Escape and self.pointer.gesture:
            self.pointer.cancel()
        elif key == Qt.Key.Key_Escape and self.editor.selection:
            self.editor.select([])
        elif key in ENTER_KEYS:
            self.edit_selection()
        elif key == Qt.Key.Key_Space:
            self._want_to_pan(True)
        elif self.pointer.gesture or not self._keys.handle(event):
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._want_to_pan(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._want_to_pan(False)

    def _want_to_pan(self, wanted: bool) -> None:
        self.pointer.wants_to_pan = wanted
        self._advise()
