"""Dragging neurons and layers around."""

from PySide6.QtCore import QPointF, Qt

from nnstudio.ui.canvas.gestures.base import Gesture
from nnstudio.ui.operations import shifted


class Move(Gesture):
    hint = "Moving changes the picture, not the network. Esc cancels."

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        by = (point - self.start) / self.stage.camera.zoom
        parts = self.editor.selection
        self.editor.preview(lambda document: shifted(document, parts, round(by.x()), round(by.y())))

    def finish(self) -> None:
        self.editor.commit_preview("Move")
