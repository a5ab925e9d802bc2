"""Text notes: their size and their drawing."""

from functools import lru_cache

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from nnstudio.document.layout import Note
from nnstudio.ui.canvas.ruler import Ruler
from nnstudio.ui.text import printable
from nnstudio.ui.theme import font

_TEXT_SIZE, _WIDEST, _PADDING = 14, 220, 10
_FLAGS = int(Qt.TextFlag.TextWordWrap)


@lru_cache(maxsize=256)
def _size(text: str) -> QSizeF:
    needed = QFontMetricsF(font(_TEXT_SIZE)).boundingRect(QRectF(0, 0, _WIDEST, 0), _FLAGS, text)
    return QSizeF(max(needed.width() + 4, 40) + 2 * _PADDING, needed.height() + 2 * _PADDING)


def note_scale(chrome: float) -> float:
    """Faster than the headings grow, since those also have a least size on the screen."""
    return 1 + 1.6 * (chrome - 1)


def text_size(text: str, rect: QRectF) -> float:
    """Of a note that is drawn in this rectangle."""
    return _TEXT_SIZE * rect.width() / _size(text).width()


def note_rect(note: Note, ruler: Ruler, chrome: float) -> QRectF:
    size = _size(note.text) * note_scale(chrome)
    return QRectF(ruler.drawn(note.x), note.y, size.width(), size.height())


def draw_note(
    painter: QPainter, text: str, rect: QRectF, outline: QPen, fill: QColor, ink: QColor
) -> None:
    size = _size(text)
    zoom = rect.width() / size.width()
    painter.setPen(outline)
    painter.setBrush(fill)
    painter.drawRoundedRect(rect, 6 * zoom, 6 * zoom)
    # Scaled whole, so that its lines break in the same places at every zoom.
    painter.save()
    painter.translate(rect.topLeft())
    painter.scale(zoom, zoom)
    painter.setFont(font(_TEXT_SIZE))
    painter.setPen(ink)
    room = QRectF(_PADDING, _PADDING, max(_WIDEST, size.width() - 2 * _PADDING), size.height())
    painter.drawText(room, _FLAGS, printable(text))
    painter.restore()
