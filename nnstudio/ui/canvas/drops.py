"""Where a dragged neuron or layer would go, and how that place is shown."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from nnstudio.network.arrays import Array
from nnstudio.ui.canvas.edge_painting import as_segments, draw_segments, line_pen
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.theme import theme, translucent

SLOT_WIDTH = 28.0


@dataclass(frozen=True)
class IntoLayer:
    layer: int
    index: int

    @classmethod
    def at(cls, scene: Scene, layer: int, point: QPointF) -> "IntoLayer":
        box = scene.diagram.boxes[layer]
        above = box.centres[:, 1] < scene.camera.to_diagram(point).y()
        return cls(layer, len(above) if box.is_grid else int(above.sum()))

    def paint(self, painter: QPainter, scene: Scene) -> None:
        highlight(painter, scene.frames[self.layer])
        box = scene.diagram.boxes[self.layer]
        body = scene.camera.rect(box.body)
        y = body.top() + body.height() * self.index / len(box.centres)
        painter.setPen(QPen(theme.colours.accent, 3, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(QLineF(body.left(), y, body.right(), y))


@dataclass(frozen=True)
class Slot:
    """The gap before layer `index`, or after the last."""

    index: int

    @classmethod
    def nearest(cls, scene: Scene, point: QPointF) -> "Slot":
        return cls(sum(frame.center().x() < point.x() for frame in scene.frames))

    def phrase(self, scene: Scene) -> str:
        names = scene.document.names
        if self.index == 0:
            return "as the input"
        if self.index == len(scene.frames):
            return "as the output"
        return f"between {names.layer(self.index - 1)} and {names.layer(self.index)}"

    def rect(self, scene: Scene) -> QRectF:
        if not scene.frames:
            return scene.area.adjusted(8, 8, -8, -8)
        beside = scene.frames[max(self.index - 1, 0) : self.index + 1]
        span = beside[0] | beside[-1]
        x = scene.camera.point(QPointF(scene.diagram.slot_x(self.index), 0)).x()
        width = SLOT_WIDTH * min(1, 2 * scene.unit)
        return QRectF(x - width / 2, span.top(), width, span.height())

    def paint(self, painter: QPainter, scene: Scene) -> None:
        for strand, paths in zip(scene.strands, scene.strand_paths, strict=True):
            if strand.ends == (self.index - 1, self.index):
                draw_doomed(painter, paths)
        highlight(painter, self.rect(scene))


def highlight(painter: QPainter, rect: QRectF, radius: float = 10) -> None:
    painter.setPen(QPen(theme.colours.accent, 2))
    painter.setBrush(translucent(theme.colours.accent, 0.14))
    painter.drawRoundedRect(rect, radius, radius)


def draw_doomed(painter: QPainter, paths: Array) -> None:
    """Mark edges that a drop would remove."""
    pen = line_pen(theme.colours.text, 2 if len(paths) < 60 else 0)
    pen.setStyle(Qt.PenStyle.DotLine)
    draw_segments(painter, as_segments(paths[:200]), pen)


def free_place(scene: Scene) -> tuple[float, float]:
    """For a new note: under the last one, or else on the side of the network that has room."""
    bounds, area = scene.diagram.bounds, scene.area
    place = bounds.bottomLeft() + QPointF(0, 12)
    if scene.diagram.notes:
        place = max(scene.diagram.notes.values(), key=QRectF.bottom).bottomLeft() + QPointF(0, 12)
    elif bounds.width() * area.height() < bounds.height() * area.width():
        place = bounds.topRight() + QPointF(20, 0)
    return scene.diagram.ruler.stored(round(place.x())), round(place.y())
