"""How the numbers of the backward pass look, on the diagram and in its legend."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen

from nnstudio.ui.canvas.neuron_painting import draw_capsule
from nnstudio.ui.canvas.spots import DELTA, GRADIENT
from nnstudio.ui.text import draw_centred
from nnstudio.ui.theme import Colours


def draw_tag(
    painter: QPainter, rect: QRectF, text: str, size: int, outline: QPen, colours: Colours
) -> None:
    """δ and ∂ are alike in small type, so a δ is solid and a gradient has corners."""
    ink = outline.color()
    is_solid = text.startswith(DELTA)
    painter.setPen(outline)
    painter.setBrush(ink if is_solid else colours.accent_soft)
    if text.startswith(GRADIENT):
        painter.drawRoundedRect(rect, 2, 2)
    else:
        draw_capsule(painter, rect)
    draw_centred(painter, rect.center(), text, size, colours.on_accent if is_solid else ink, True)
