"""Atoms that have been given a place. Layout makes them; painting and pointing read them."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from nnstudio.explain.formula import Atom, Role
from nnstudio.ui.text import draw_centred, text_width
from nnstudio.ui.text import elided as elided_text
from nnstudio.ui.theme import theme

Align = Qt.AlignmentFlag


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
        if text := self.atom.text:
            centre = self.rect.center()
            if self.align is not Align.AlignHCenter:
                slack = (self.rect.width() - text_width(text, self.size, self.bold)) / 2
                centre.setX(centre.x() + (slack if self.align is Align.AlignRight else -slack))
            draw_centred(painter, centre, text, self.size, _colour(self.atom), self.bold)


def elided(atom: Atom, width: float, size: int, bold: bool = False) -> Atom:
    if text_width(atom.text, size, bold) <= width:
        return atom
    return replace(atom, text=elided_text(atom.text, size, int(width), bold))


def text_line(text: str, rect: QRectF, size: int, *, strong: bool = False) -> Box:
    atom = Atom(text, Role.PLAIN if strong else Role.ASIDE)
    return Box(elided(atom, rect.width(), size, strong), rect, size, strong)


def _colour(atom: Atom) -> QColor:
    if atom.role is Role.WEIGHT:
        return theme.colours.of_sign(atom.value or 0)
    return theme.colours.muted if atom.role is Role.ASIDE else theme.colours.text
