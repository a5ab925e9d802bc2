"""Drawing on an input layer that is a picture."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt

from nnstudio.data.features import Scaled
from nnstudio.document.document import Document
from nnstudio.network.arrays import Array
from nnstudio.ui.canvas.gestures.base import Gesture
from nnstudio.ui.canvas.stage import Stage

_BRUSH = 0.075  # its radius, as a share of the picture's side


class Draw(Gesture):
    hint = "The prediction follows as you draw. Shift erases; Esc cancels."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, stage: Stage, start: QPointF) -> None:
        super().__init__(stage, start)
        trace = self.editor.document.current_trace
        assert trace is not None
        self._pixels = trace.a[0][0].copy()

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        scene = self.stage.scene
        box = scene.diagram.boxes[0]
        ends = np.array([scene.camera.to_diagram(each).toTuple() for each in (self.point, point)])
        dabs = np.linspace(ends[0], ends[1], 12)
        distance = np.linalg.norm(box.centres[:, None] - dabs, axis=2).min(axis=1)
        cell, radius = box.body.width() / box.columns, _BRUSH * box.body.width()
        ink = np.clip((radius - distance) / cell + 0.5, 0, 1)  # soft at the rim, like a scan
        erases = modifiers & Qt.KeyboardModifier.ShiftModifier
        pixels = np.minimum(self._pixels, 1 - ink) if erases else np.maximum(self._pixels, ink)
        self.point, self._pixels = point, pixels
        self.editor.preview(lambda document: with_pixels(document, pixels))

    def finish(self) -> None:
        self.editor.commit_preview("Draw")


def with_pixels(document: Document, pixels: Array) -> Document:
    """Set the picture from brightnesses between 0 and 1."""
    features = document.encoding.inputs if document.encoding else ()
    if len(features) != len(pixels):
        return document
    case = (
        round(value * feature.scale + feature.mean, 2) if isinstance(feature, Scaled) else value
        for feature, value in zip(features, pixels.tolist(), strict=True)
    )
    return replace(document, case=tuple(case))
