"""Drawing on the cells of a matrix."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen


def write(painter: QPainter, box: QRect, text: str, ink: QColor, side: Qt.AlignmentFlag) -> None:
    """Text that does not fit ends in …, since a number cut short would read as another."""
    painter.setPen(ink)
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, shown)


def outline(painter: QPainter, box: QRect, ink: QColor) -> None:
    painter.setPen(QPen(ink, 2))
    painter.drawRect(box.adjusted(1, 1, -1, -1))
