"""An overview in the corner, while the network is larger than the view."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QTransform

from nnstudio.ui.canvas.gestures.base import Gesture
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.theme import Colours, translucent

_LARGEST, _LEAST, _PADDING = (220.0, 70.0), (50.0, 20.0), 6


def minimap_rect(scene: Scene) -> QRectF:
    """Empty while the whole network is in view."""
    bounds, area = scene.diagram.bounds, scene.area
    if bounds.isEmpty() or area.adjusted(-8, -8, 8, 8).contains(scene.camera.rect(bounds)):
        return QRectF()
    scale = min(_LARGEST[0] / bounds.width(), _LARGEST[1] / bounds.height())
    width, height = max(bounds.width() * scale, _LEAST[0]), max(bounds.height() * scale, _LEAST[1])
    rect = QRectF(0, 0, width + 2 * _PADDING, height + 2 * _PADDING)
    rect.moveBottomRight(area.bottomRight() - QPointF(10, 6))
    return rect


def _projection(scene: Scene, rect: QRectF) -> QTransform:
    bounds, room = scene.diagram.bounds, rect.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
    projection = QTransform.fromTranslate(room.left(), room.top())
    projection.scale(room.width() / bounds.width(), room.height() / bounds.height())
    return projection.translate(-bounds.left(), -bounds.top())


def draw_minimap(painter: QPainter, scene: Scene, colours: Colours, active: int | None) -> None:
    rect = minimap_rect(scene)
    if rect.isEmpty():
        return
    painter.setPen(colours.faint)
    painter.setBrush(colours.surface)
    painter.drawRoundedRect(rect, 6, 6)
    project, boxes = _projection(scene, rect).mapRect, scene.diagram.boxes
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(colours.faint, 0.7))
    painter.drawRects([project(box.frame) for box in boxes])
    for note in scene.diagram.notes.values():
        painter.fillRect(project(note), colours.note)
    if active is not None:
        painter.fillRect(project(boxes[active].frame).adjusted(-1, 0, 1, 0), colours.accent)
    corners = map(scene.camera.to_diagram, (scene.area.topLeft(), scene.area.bottomRight()))
    painter.setPen(QPen(colours.accent, 1.5))
    painter.setBrush(translucent(colours.accent, 0.12))
    painter.drawRoundedRect(project(QRectF(*corners)) & rect.adjusted(2, 2, -2, -2), 3, 3)


class Navigate(Gesture):
    """Centres the view on the point of the minimap under the pointer."""

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        scene = self.stage.scene
        if not (rect := minimap_rect(scene)).isEmpty():
            inside = QPointF(
                min(max(point.x(), rect.left()), rect.right()),
                min(max(point.y(), rect.top()), rect.bottom()),
            )
            back, _ = _projection(scene, rect).inverted()
            self.stage.steer(scene.camera.placing(back.map(inside), scene.area.center()))
