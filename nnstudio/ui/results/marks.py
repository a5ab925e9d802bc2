"""Points, the ring around the current one, and the legend that explains them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from nnstudio.network.arrays import Array
from nnstudio.ui.results.axes import LINE, SMALL_TEXT
from nnstudio.ui.text import draw_centred, elided, text_width
from nnstudio.ui.theme import theme

_SWATCH, _GAP, _LONGEST_NAME = 11, 8, 90


def draw_points(
    painter: QPainter, pixels: Array, colour: QColor, size: float, is_test: bool
) -> None:
    """A training row is a dot. A test row is a square with a strong outline."""
    if not len(pixels):
        return
    x, y = np.ascontiguousarray(pixels.T)
    cap = Qt.PenCapStyle.SquareCap if is_test else Qt.PenCapStyle.RoundCap
    outline = theme.colours.text if is_test else theme.colours.surface
    for ink, width in ((outline, size + 1), (colour, size - 1 if is_test else size)):
        painter.setPen(QPen(ink, width, Qt.PenStyle.SolidLine, cap))
        painter.drawPointsNp(x, y)


def draw_ring(painter: QPainter, centre: QPointF, radius: float) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((theme.colours.surface, 4.5), (theme.colours.accent, 2.5)):
        painter.setPen(QPen(colour, width))
        painter.drawEllipse(centre, radius, radius)


def draw_outline(painter: QPainter, box: QRectF) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(theme.colours.accent, 2))
    painter.drawRoundedRect(box, 2, 2)


@dataclass(frozen=True)
class Entry:
    text: str
    colour: QColor
    is_test: bool = False


class Legend:
    """Entries along the top of `rect`, on as many lines as they need."""

    def __init__(self, entries: Sequence[Entry], rect: QRectF) -> None:
        self._entries = entries
        self._texts = [elided(entry.text, SMALL_TEXT, _LONGEST_NAME) for entry in entries]
        self.boxes: list[QRectF] = []
        x, y = rect.left(), rect.top()
        for text in self._texts:
            width = _SWATCH + text_width(text, SMALL_TEXT)
            if x + width > rect.right():
                x, y = rect.left(), y + LINE
            self.boxes.append(QRectF(x, y, width, LINE))
            x += width + _GAP
        self.rest = QRectF(rect)
        self.rest.setTop(y + LINE + 4)

    def draw(self, painter: QPainter) -> None:
        for entry, text, box in zip(self._entries, self._texts, self.boxes, strict=True):
            swatch = np.array([[box.left() + 4, box.center().y()]])
            draw_points(painter, swatch, entry.colour, 6 if entry.is_test else 7, entry.is_test)
            centre = box.center() + QPointF(_SWATCH / 2, 0)
            draw_centred(painter, centre, text, SMALL_TEXT, theme.colours.muted)
