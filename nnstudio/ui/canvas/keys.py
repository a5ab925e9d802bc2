"""Working the canvas from the keyboard alone."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from nnstudio.network.model import Network
from nnstudio.network.parts import Bias, Edge, Neuron, Part, WholeLayer
from nnstudio.ui import operations
from nnstudio.ui.canvas.stage import Stage
from nnstudio.ui.canvas.strands import touching

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}
_SIGNS = {_Key.Key_Plus: 1, _Key.Key_Equal: 1, _Key.Key_Minus: -1}
_WEIGHT_STEP = 0.1


class Keys:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._editor = stage, stage.editor
        self._hub: Neuron | None = None  # the neuron whose edges E is going through

    def handle(self, event: QKeyEvent) -> bool:
        """Returns whether the key meant something here."""
        key, editor = _Key(event.key()), self._editor
        has_shift = bool(event.modifiers() & _Modifier.ShiftModifier)
        if not editor.network.layers or event.modifiers() & _Modifier.ControlModifier:
            return False
        last = editor.selection[-1] if editor.selection else None
        if key in _ARROWS and event.modifiers() & _Modifier.AltModifier:
            dx, dy = (each * (10 if has_shift else 1) for each in _ARROWS[key])
            operations.nudge(editor, dx, dy)
        elif key in _ARROWS:
            self._go_to(self._beside(last, *_ARROWS[key]), extend=has_shift)
        elif key in _SIGNS and last:
            operations.add_to_selection(editor, _SIGNS[key] * _WEIGHT_STEP)
        elif key == _Key.Key_L and isinstance(last, Neuron | Bias):
            others = [part for part in editor.selection[:-1] if isinstance(part, WholeLayer)]
            editor.select([*others, WholeLayer(last.layer)])
        elif key == _Key.Key_E and isinstance(last, Neuron | Edge):
            self._go_to(self._next_edge(last, -1 if has_shift else 1), extend=False)
        else:
            return False
        return True

    def _beside(self, part: Part | None, dx: int, dy: int) -> Part:
        network = self._editor.network
        match part:
            case WholeLayer(layer) if dx:
                return WholeLayer(_within(layer + dx, len(network.layers)))
            case WholeLayer(layer):
                return Neuron(layer, 0)
            case Edge() if dx:
                return part.end if dx > 0 else part.start
            case Edge():
                return self._next_edge(part, dy)
            case Neuron(layer, index) | Bias(layer, index):
                return _neighbour(network, layer, index, dx, dy)
        return Neuron(0, 0)

    def _next_edge(self, part: Neuron | Edge, step: int) -> Part:
        if isinstance(part, Neuron):
            self._hub = part
        elif self._hub not in (part.start, part.end):
            self._hub = part.end
        assert self._hub
        strands = touching(self._editor.network, self._hub, max(self._editor.network.sizes))
        edges = [strand.edge(at) for strand in strands for at in range(len(strand))]
        if isinstance(part, Edge):
            return edges[(edges.index(part) + step) % len(edges)]
        return edges[min(step, 0)] if edges else part

    def _go_to(self, part: Part, *, extend: bool) -> None:
        kept = [each for each in self._editor.selection if each != part] if extend else []
        self._editor.select([*kept, part])
        self._stage.reveal(self._stage.scene.rect_of(part))


def _neighbour(network: Network, layer: int, index: int, dx: int, dy: int) -> Neuron:
    other = _within(layer + dx, len(network.layers))
    level = int((index + 0.5) * network.sizes[other] / network.sizes[layer])
    return Neuron(other, _within(level + dy, network.sizes[other]))


def _within(index: int, count: int) -> int:
    return min(max(index, 0), count - 1)
