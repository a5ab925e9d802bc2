"""Atoms that have been given a place. Layout makes them; painting and pointing read them."""

from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from nnstudio.explain.formula import Atom, Role
from nnstudio.ui.theme import font, theme

Align = Qt.AlignmentFlag
_AS_IS = Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


@dataclass(frozen=True, slots=True)
class Box:
    atom: Atom
    rect: QRectF
    size: int
    bold: bool = False
    align: Align = Align.AlignLeft
    framed: bool = False
    lit: bool = False

    def paint(self, painter: QPainter) -> None:
        colours = theme.colours
        if self.framed:
            painter.setPen(colours.border)
            painter.setBrush(colours.accent_soft if self.lit else colours.surface)
            painter.drawRect(self.rect)
        painter.setFont(font(self.size, bold=self.bold))
        painter.setPen(_colour(self.atom))
        painter.drawText(self.rect, self.align | Align.AlignVCenter | _AS_IS, self.atom.text)


@lru_cache(maxsize=4096)
def text_width(text: str, size: int, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold=bold)).horizontalAdvance(text)


def elided(atom: Atom, width: float, size: int, bold: bool = False) -> Atom:
    if text_width(atom.text, size, bold) <= width:
        return atom
    metrics = QFontMetricsF(font(size, bold=bold))
    return replace(atom, text=metrics.elidedText(atom.text, Qt.TextElideMode.ElideRight, width))


def text_line(text: str, rect: QRectF, size: int, *, strong: bool = False) -> Box:
    atom = Atom(text, Role.PLAIN if strong else Role.ASIDE)
    return Box(elided(atom, rect.width(), size, strong), rect, size, strong)


def _colour(atom: Atom) -> QColor:
    if atom.role is Role.WEIGHT:
        return theme.colours.of_sign(atom.value or 0)
    return theme.colours.muted if atom.role is Role.ASIDE else theme.colours.text
