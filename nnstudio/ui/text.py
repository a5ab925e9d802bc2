"""Measuring and drawing short texts, many times a frame."""

import re
import threading
from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QFontMetricsF, QPainter, QStaticText

from nnstudio.explain.shortening import shortened
from nnstudio.ui.theme import font

SMALLEST_TEXT = 8  # pixels; anything smaller is left out rather than drawn as a smudge


@lru_cache(maxsize=8192)
def text_width(text: str, size: int, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold=bold)).horizontalAdvance(text)


def elided(text: str, size: int, width: int, bold: bool = False) -> str:
    return _cut(text, size, width, bold, keeps_end=False)


def elided_name(name: str, size: int, width: int, bold: bool = False) -> str:
    """Cut in the middle, because names often differ only in their ends."""
    return _cut(name, size, width, bold, keeps_end=True)


def name_lines(name: str, size: int, width: int, most: int, bold: bool = False) -> list[str]:
    """Broken after spaces and underscores. The last of `most` lines takes all the rest."""
    lines = [""]
    for word in re.split("(?<=[ _])", name):
        is_full = text_width((lines[-1] + word).rstrip(), size, bold) > width
        if lines[-1] and is_full and len(lines) < most:
            lines.append("")
        lines[-1] += word
    return [elided_name(line, size, width, bold) for line in lines]


@lru_cache(maxsize=2048)
def _cut(text: str, size: int, width: int, bold: bool, keeps_end: bool) -> str:
    line = " ".join(printable(text).split())
    return cut_to(width, line, QFontMetricsF(font(size, bold=bold)), keeps_end=keeps_end)


def cut_to(
    width: int, text: str, metrics: QFontMetrics | QFontMetricsF, *, keeps_end: bool = False
) -> str:
    """Unlike Qt's `elidedText`, this never leaves part of a number."""
    return shortened(
        text, lambda each: metrics.horizontalAdvance(each) <= width, keeps_end=keeps_end
    )


def printable(text: str) -> str:
    """Without control characters, which no font shows and an SVG file cannot hold."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f\ufffe\uffff]", " ", text)


def size_to_fit(text: str, size: int, width: float, bold: bool = False) -> int:
    """The largest size up to `size` at which the text is no wider than `width`."""
    natural = text_width(text, size, bold)
    return size if natural <= width else int(size * width / natural)


def draw_centred(
    painter: QPainter, centre: QPointF, text: str, size: int, colour: QColor, bold: bool = False
) -> None:
    shaped, offset = _shaped(text, size, bold)
    painter.setFont(font(size, bold=bold))
    painter.setPen(colour)
    painter.drawStaticText(centre - offset, shaped)


class Scribe:
    """Writes many texts in a row, and changes the painter's font only when it differs."""

    def __init__(self, painter: QPainter) -> None:
        self._painter = painter
        self._font: tuple[int, bool] | None = None

    def write(self, left: float, middle: float, text: str, size: int, bold: bool = False) -> None:
        if (size, bold) != self._font:
            self._font = size, bold
            self._painter.setFont(font(size, bold=bold))
        shaped, offset = _shaped(text, size, bold)
        self._painter.drawStaticText(QPointF(left, middle - offset.y()), shaped)


def _shaped(text: str, size: int, bold: bool) -> tuple[QStaticText, QPointF]:
    """Glyphs belong to the thread that chose them, so only the window's thread keeps any."""
    is_window = threading.current_thread() is threading.main_thread()
    return (_shape if is_window else _shape.__wrapped__)(text, size, bold)


@lru_cache(maxsize=4096)
def _shape(text: str, size: int, bold: bool) -> tuple[QStaticText, QPointF]:
    """Text with its glyphs already chosen, and where its centre lies from its top left corner."""
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    ascent = QFontMetricsF(font(size, bold=bold)).ascent()
    return shaped, QPointF(text_width(text, size, bold) / 2, ascent - 0.36 * size)
