"""The mapping from the diagram's units to the screen's."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from nnstudio.network.arrays import Array

_ZOOM_RANGE = (0.005, 40.0)
USUAL_LARGEST_FIT = 1.5


@dataclass(frozen=True)
class Camera:
    zoom: float = 1.0
    x: float = 0.0  # where the diagram's origin is on the screen
    y: float = 0.0

    @classmethod
    def fitting(cls, bounds: QRectF, area: QRectF, largest: float = USUAL_LARGEST_FIT) -> "Camera":
        if bounds.isEmpty():
            return cls(1.0, area.left() + area.width() / 6, area.center().y())
        zoom = min(area.width() / bounds.width(), area.height() / bounds.height(), largest)
        return cls(max(zoom, _ZOOM_RANGE[0])).placing(bounds.center(), area.center())

    def placing(self, point: QPointF, on_screen: QPointF) -> "Camera":
        """Pan so that a point of the diagram appears at a point of the screen."""
        origin = on_screen - point * self.zoom
        return Camera(self.zoom, origin.x(), origin.y())

    def panned(self, by: QPointF) -> "Camera":
        return Camera(self.zoom, self.x + by.x(), self.y + by.y())

    def zoomed(self, factor: float, anchor: QPointF) -> "Camera":
        zoom = min(max(self.zoom * factor, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
        return Camera(zoom).placing(self.to_diagram(anchor), anchor)

    def to_diagram(self, point: QPointF) -> QPointF:
        return QPointF((point.x() - self.x) / self.zoom, (point.y() - self.y) / self.zoom)

    def point(self, point: QPointF) -> QPointF:
        return QPointF(point.x() * self.zoom + self.x, point.y() * self.zoom + self.y)

    def points(self, points: Array) -> Array:
        return points * self.zoom + (self.x, self.y)

    def rect(self, rect: QRectF) -> QRectF:
        return QRectF(self.point(rect.topLeft()), rect.size() * self.zoom)
