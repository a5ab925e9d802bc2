"""What the status bar and the cursor say about the spot under the pointer."""

from PySide6.QtCore import Qt

from nnstudio.document.document import Document
from nnstudio.network.parts import Bias, Edge, Neuron, WholeLayer, value_of
from nnstudio.numerals import format_exact, format_number
from nnstudio.ui.canvas.spots import Role, Spot
from nnstudio.ui.canvas.typing_order import main_value

RESTING_HINT = "Drag from a neuron’s rim to connect it. Double-click an edge to type its weight."
_shapes = Qt.CursorShape
_ADVICE = {
    Role.FRAME: (_shapes.OpenHandCursor, "Drag to move it, or into a gap to reorder it."),
    Role.NEURON: (_shapes.OpenHandCursor, "Drag to move it."),
    Role.EDGE: (_shapes.PointingHandCursor, "Double-click to type its weight."),
    Role.WEIGHT: (_shapes.SizeHorCursor, "Drag sideways to change it, double-click to type it."),
    Role.RIM: (_shapes.CrossCursor, "Drag to connect it to a later neuron or layer."),
    Role.NAME: (_shapes.ArrowCursor, "Double-click to rename it."),
    Role.ACTIVATION: (_shapes.PointingHandCursor, "Click to choose its activation."),
    Role.SIZE: (_shapes.IBeamCursor, "Click to type its size."),
    Role.SMALLER: (_shapes.PointingHandCursor, "Click to remove its last neuron."),
    Role.LARGER: (_shapes.PointingHandCursor, "Click to add a neuron."),
    Role.INPUT: (_shapes.IBeamCursor, "Double-click to type its value."),
    Role.BIAS: (_shapes.SizeHorCursor, "Drag sideways to change it, double-click to type it."),
    Role.NOTE: (_shapes.OpenHandCursor, "Drag to move it, double-click to edit it."),
    Role.BADGE: (_shapes.PointingHandCursor, "Click to see where it comes from."),
    Role.BLANK: (_shapes.IBeamCursor, "Click to type your answer."),
    Role.PIXEL: (_shapes.CrossCursor, "Drag to draw; with Shift, to erase."),
    Role.CLEAR: (_shapes.PointingHandCursor, "Click to blank the picture."),
    Role.SHAPE: (_shapes.PointingHandCursor, "Click to select all its edges."),
}


def cursor_for(spot: Spot | None) -> Qt.CursorShape:
    return _ADVICE[spot.role][0] if spot else _shapes.ArrowCursor


def hint_for(document: Document, spot: Spot | None) -> str:
    if spot is None:
        return RESTING_HINT if document.network.layers else ""
    part, advice = spot.part, _ADVICE[spot.role][1]
    name = document.names.part(part)
    name = name[0].upper() + name[1:]
    if document.veil.is_active:  # no numbers, which might be the answers
        if spot.role is Role.EDGE and (typed := main_value(document, part)) and typed.asks_for:
            advice = "Double-click to type your answer."
        return f"{name}. {advice}"
    if isinstance(part, Edge | Bias) and (value := value_of(document.network, part)) is not None:
        name += f" = {format_exact(value)}"
    elif spot.role == Role.NEURON and isinstance(part, Neuron):
        name += _values_in(document, part)
        advice += f" Double-click to type its {'bias' if part.layer else 'value'}."
    elif spot.role == Role.RIM and isinstance(part, WholeLayer):
        advice = "Drag to connect it fully to a later layer."
    return f"{name}. {advice}"


def _values_in(document: Document, neuron: Neuron) -> str:
    """For neurons that are drawn too small to hold their numbers."""
    trace = document.current_trace
    assert trace is not None
    z, a = (format_number(each[neuron.layer][0, neuron.index], 4) for each in (trace.z, trace.a))
    return f": z {z}, a {a}" if neuron.layer else f": {a}"
