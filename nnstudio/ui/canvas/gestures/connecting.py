"""Drawing edges from the rim of a neuron or a layer."""

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from nnstudio.errors import StudioError
from nnstudio.network.edits import check_direction
from nnstudio.network.parts import Neuron, WholeLayer
from nnstudio.ui import operations
from nnstudio.ui.canvas.drops import highlight
from nnstudio.ui.canvas.gestures.base import Gesture
from nnstudio.ui.canvas.hits import knob, layer_at, neuron_near
from nnstudio.ui.canvas.stage import Stage
from nnstudio.ui.theme import theme

_INVITATION = "Release on a later neuron or layer to connect to it. Esc cancels."


class Connect(Gesture):
    def __init__(self, stage: Stage, start: QPointF, origin: Neuron | WholeLayer) -> None:
        super().__init__(stage, start)
        self._origin = origin
        self._end: Neuron | WholeLayer | None = None
        self._is_refused = False

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self.point, scene = point, self.stage.scene
        self._end = self._end_at(point)
        self.hint, self._is_refused = _INVITATION, False
        if self._end:
            try:
                check_direction(self._origin.layer, self._end.layer)
                start, end = map(scene.document.names.part, (self._origin, self._end))
                self.hint = f"Release to connect {start} to {end}."
            except StudioError as error:
                self.hint, self._is_refused = str(error), True
        shapes = Qt.CursorShape
        self.cursor = shapes.ForbiddenCursor if self._is_refused else shapes.CrossCursor

    def _end_at(self, point: QPointF) -> Neuron | WholeLayer | None:
        scene = self.stage.scene
        if isinstance(self._origin, Neuron) and (near := neuron_near(scene, point)):
            neuron, _ = near
            return None if neuron == self._origin else neuron
        layer = layer_at(scene, point, besides=self._origin.layer)
        return None if layer is None else WholeLayer(layer)

    def finish(self) -> None:
        if self._end:
            operations.connect(self.editor, self._origin, self._end)

    def paint(self, painter: QPainter) -> None:
        scene, colours = self.stage.scene, theme.colours
        start, stop = knob(scene, self._origin), self.point
        if isinstance(self._end, Neuron) and not self._is_refused:
            rect = scene.neuron_rect(self._end)
            stop = QPointF(rect.left(), rect.center().y())
            highlight(painter, rect.adjusted(-4, -4, 4, 4), rect.height() / 2 + 4)
        elif self._end and not self._is_refused:
            highlight(painter, scene.frames[self._end.layer])
        ink = colours.bad if self._is_refused else colours.accent
        is_joined = self._end and not self._is_refused
        painter.setPen(QPen(ink, 2, Qt.PenStyle.SolidLine if is_joined else Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(start, stop))
