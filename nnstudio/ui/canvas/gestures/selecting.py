"""Selecting with a box."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from nnstudio.network.arrays import Array, Mask
from nnstudio.network.parts import Annotation, Neuron, Part, WholeLayer
from nnstudio.ui.canvas.edge_painting import as_segments
from nnstudio.ui.canvas.gestures.base import Gesture
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.theme import theme, translucent


class BoxSelect(Gesture):
    hint = "Enclose neurons, layers or notes to select them, or sweep across edges alone."
    cursor = Qt.CursorShape.CrossCursor

    @property
    def _box(self) -> QRectF:
        return QRectF(self.start, self.point).normalized()

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self.point, scene = point, self.stage.scene
        self.editor.select(
            [*self._selected, *(_enclosed(scene, self._box) or _swept(scene, self._box))]
        )

    def cancel(self) -> None:
        kept, notes = self.selected_in(self.editor.network), self.stage.scene.notes
        self.editor.select(
            part for part in kept if not isinstance(part, Annotation) or part.key in notes
        )

    def paint(self, painter: QPainter) -> None:
        painter.setPen(theme.colours.accent)
        painter.setBrush(translucent(theme.colours.accent, 0.08))
        painter.drawRect(self._box)


def _enclosed(scene: Scene, box: QRectF) -> list[Part]:
    parts: list[Part] = [
        Annotation(key) for key, rect in scene.notes.items() if box.intersects(rect)
    ]
    for at in scene.visible_layers:
        if box.contains(scene.frames[at]):
            parts.append(WholeLayer(at))
        elif box.intersects(scene.frames[at]):
            x, y = scene.camera.points(scene.diagram.boxes[at].centres).T
            inside = (box.left() <= x) & (x <= box.right()) & (box.top() <= y) & (y <= box.bottom())
            parts += [Neuron(at, index) for index in np.flatnonzero(inside).tolist()]
    return parts


def _swept(scene: Scene, box: QRectF) -> list[Part]:
    parts: list[Part] = []
    for strand, paths in zip(scene.strands, scene.strand_paths, strict=True):
        crossing = _cross(as_segments(paths), box).reshape(len(strand), -1).any(axis=1)
        parts += map(strand.edge, np.flatnonzero(crossing).tolist())
    return parts


def _cross(segments: Array, box: QRectF) -> Mask:
    """A segment meets a box where its stretches within the box's x and y ranges overlap."""
    start, run = segments[:, :2], segments[:, 2:] - segments[:, :2] + 1e-9
    one, other = (
        np.array([box.topLeft().toTuple(), box.bottomRight().toTuple()])[:, None] - start
    ) / run
    enters = np.minimum(one, other).max(axis=1).clip(min=0)
    leaves = np.maximum(one, other).min(axis=1).clip(max=1)
    meets: Mask = enters <= leaves
    return meets
