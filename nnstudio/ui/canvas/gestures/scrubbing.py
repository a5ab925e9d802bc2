"""Dragging a weight's label, or a bias, sideways to change it."""

from PySide6.QtCore import QPointF, Qt

from nnstudio.network import bulk
from nnstudio.network.model import Network
from nnstudio.network.parts import Bias, Edge, value_of
from nnstudio.numerals import format_exact
from nnstudio.ui.canvas.gestures.base import Gesture
from nnstudio.ui.canvas.stage import Stage
from nnstudio.ui.editor import on_network

_FINE, _COARSE = (0.01, 1), (1.0, 20)  # a step, and the pixels that make one


class Scrub(Gesture):
    """Changes every selected weight and bias by the same amount."""

    cursor = Qt.CursorShape.SizeHorCursor

    def __init__(self, stage: Stage, start: QPointF, grabbed: Edge | Bias) -> None:
        super().__init__(stage, start)
        self._grabbed = grabbed

    def _changed(self, network: Network, amount: float) -> Network:
        parts = [part for part in self.selected_in(network) if isinstance(part, Edge | Bias)]
        return bulk.add_to(network, parts, amount)

    def move(self, point: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        step, pixels = _COARSE if modifiers & Qt.KeyboardModifier.ShiftModifier else _FINE
        amount = round(step * round((point.x() - self.start.x()) / pixels), 2)
        edit = on_network(lambda network: self._changed(network, amount))
        self.editor.preview(edit if amount else None)
        value = format_exact(value_of(self.editor.network, self._grabbed) or 0)
        self.hint = f"Now {value}. Shift changes it in whole steps; Esc cancels."

    def finish(self) -> None:
        self.editor.commit_preview(
            "Change bias" if isinstance(self._grabbed, Bias) else "Change weight"
        )
