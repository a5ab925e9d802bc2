"""Lining a dragged thing up with the others."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from nnstudio.network.parts import Annotation, Neuron, Part, WholeLayer
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.theme import theme

_PULL = 6.0  # pixels


class Snapping:
    """Pulls the grabbed thing into line with the others of its kind, and with where it began."""

    def __init__(self, scene: Scene, grabbed: Part, moving: Sequence[Part]) -> None:
        places = _places(scene, grabbed)
        self._anchor = np.array(places.get(grabbed, (0.0, 0.0)))
        still = set(places) - set(moving)
        self._lines = np.array([self._anchor, *(places[part] for part in still)])
        self._guides: list[float | None] = [None, None]

    def adjust(self, by: QPointF, zoom: float, *, free: bool) -> tuple[float, float]:
        shift = [float(round(by.x())), float(round(by.y()))]
        for axis in (0, 1):
            exact = self._lines[:, axis] - self._anchor[axis]
            nearest = int(np.abs(exact - shift[axis]).argmin())
            snaps = not free and abs(exact[nearest] - shift[axis]) * zoom <= _PULL
            self._guides[axis] = float(self._lines[nearest, axis]) if snaps else None
            if snaps:
                shift[axis] = round(float(exact[nearest]), 3)
        return shift[0], shift[1]

    def paint(self, painter: QPainter, scene: Scene) -> None:
        (x, y), area = self._guides, scene.area
        at = scene.camera.point(QPointF(x or 0, y or 0))
        painter.setPen(QPen(theme.colours.accent, 1, Qt.PenStyle.DotLine))
        if x is not None:
            painter.drawLine(QLineF(at.x(), area.top(), at.x(), area.bottom()))
        if y is not None:
            painter.drawLine(QLineF(area.left(), at.y(), area.right(), at.y()))


def _places(scene: Scene, like: Part) -> dict[Part, tuple[float, float]]:
    boxes = scene.diagram.boxes
    if isinstance(like, Annotation):
        return {Annotation(key): (rect.x(), rect.y()) for key, rect in scene.diagram.notes.items()}
    if isinstance(like, Neuron):
        return {
            Neuron(at, index): tuple(boxes[at].centres[index])
            for at, indices in scene.visible_neurons.items()
            for index in indices
        }
    centres = {at: boxes[at].body.center() for at in scene.visible_layers}
    return {WholeLayer(at): (centre.x(), centre.y()) for at, centre in centres.items()}
