"""What all gestures share, and the simplest of them."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from nnstudio.network.model import Network
from nnstudio.network.parts import Part, Renumbering
from nnstudio.ui.canvas.painting import draw_bubble
from nnstudio.ui.canvas.stage import Stage
from nnstudio.ui.theme import theme


class Gesture:
    """A drag in progress. `hint` and `cursor` say what releasing would do."""

    hint = ""
    cursor = Qt.CursorShape.ClosedHandCursor

    def __init__(self, stage: Stage, start: QPointF) -> None:
        self.stage, self.editor = stage, stage.editor
        self.start = self.point = start
        self._selected, self._network = self.editor.selection, self.editor.network

    def selected_in(self, network: Network) -> Sequence[Part]:
        """What was selected at the start. A key pressed in mid-drag may have renumbered it."""
        if network is self._network:
            return self._selected
        return list(filter(None, map(Renumbering(self._network, network).follow, self._selected)))

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self.point = point

    def finish(self) -> None:
        """Commit, on release."""

    def cancel(self) -> None:
        """Leave everything as it was before the drag."""
        self.editor.preview(None)

    def paint(self, painter: QPainter) -> None:
        """Draw the preview, over the diagram."""

    def paint_name(self, painter: QPainter, name: str) -> None:
        """Say what is being carried, above the pointer."""
        draw_bubble(painter, self.point - QPointF(0, 18), name, 13, theme.colours)


class Pan(Gesture):
    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        self.stage.steer(self.stage.camera.panned(point - self.point))
        self.point = point

    def cancel(self) -> None:
        self.move(self.start, Qt.KeyboardModifier.NoModifier)
