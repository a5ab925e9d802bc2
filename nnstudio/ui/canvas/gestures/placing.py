"""Dragging a new neuron or layer in from the palette."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPen

from nnstudio.network.activations import ACTIVATIONS
from nnstudio.ui import operations
from nnstudio.ui.canvas.drops import IntoLayer, Slot
from nnstudio.ui.canvas.gestures.base import Gesture
from nnstudio.ui.canvas.hits import layer_at
from nnstudio.ui.canvas.notes import note_scale
from nnstudio.ui.canvas.stage import Stage
from nnstudio.ui.theme import theme, translucent


class PlaceNote(Gesture):
    hint = "Release to leave a note here. Esc cancels."

    def __init__(self, stage: Stage, start: QPointF, then: Callable[[], None]) -> None:
        super().__init__(stage, start)
        self._then = then

    def finish(self) -> None:
        if self.stage.scene.area.contains(self.point):
            place = self.stage.camera.to_diagram(self.point)
            x = self.stage.scene.diagram.ruler.stored(round(place.x()))
            operations.add_note(self.editor, x, round(place.y()))
            self._then()

    def paint(self, painter: QPainter) -> None:
        painter.setPen(theme.colours.accent)
        painter.setBrush(theme.colours.note)
        scale = self.stage.camera.zoom * note_scale(self.stage.scene.diagram.proportions.chrome)
        painter.drawRoundedRect(QRectF(self.point, QSizeF(60, 36) * scale), 6, 6)


class Place(Gesture):
    def __init__(self, stage: Stage, start: QPointF, kind: str) -> None:
        super().__init__(stage, start)
        self._kind = kind
        self._target: IntoLayer | Slot | None = None

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self.point, scene = point, self.stage.scene
        names, layer = scene.document.names, layer_at(scene, point)
        if not scene.area.contains(point):
            self._target, self.hint = None, "Drop it on the canvas. Esc cancels."
        elif self._kind == operations.NEURON and layer is not None:
            self._target = IntoLayer.at(scene, layer, point)
            self.hint = f"Release to add a neuron to {names.layer_phrase(layer)}."
        else:
            slot = Slot.nearest(scene, point)
            # An input layer has no activation, so a layer that has one goes after it.
            if self._kind != operations.NEURON and scene.frames and slot.index == 0:
                slot = Slot(1)
            self._target = slot
            self.hint = f"Release to add a layer {slot.phrase(scene)}."

    def finish(self) -> None:
        match self._target:
            case IntoLayer(layer, index):
                operations.add_neuron(self.editor, layer, index)
            case Slot(index):
                if not self.editor.network.layers:
                    self.stage.begin_at(self.point)
                operations.add_layer(self.editor, index, self._kind)

    def paint(self, painter: QPainter) -> None:
        if self._target is None:
            return
        self._target.paint(painter, self.stage.scene)
        colours = theme.colours
        if self._kind == operations.NEURON:
            painter.setPen(QPen(colours.accent, 2))
            painter.setBrush(translucent(colours.surface, 0.8))
            painter.drawEllipse(self.point, 20, 20)
        else:
            self.paint_name(painter, f"{ACTIVATIONS[self._kind].title} layer")
