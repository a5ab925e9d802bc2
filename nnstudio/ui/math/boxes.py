"""Atoms that have been given a place. Layout makes them; painting and pointing read them."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from nnstudio.explain.formula import Atom, Role
from nnstudio.network.parts import Part
from nnstudio.ui.text import Scribe, elided_name, text_width
from nnstudio.ui.text import elided as elided_text
from nnstudio.ui.theme import Colours

Align = Qt.AlignmentFlag
_LEFT, _RIGHT = Align.AlignLeft, Align.AlignRight
_Fit = TypeVar("_Fit")
_SCRIPT, _DROP, _RISE = 0.7, 0.3, 0.38  # shares of the text's size


@dataclass
class Memory(Generic[_Fit]):
    """The fit that last worked. While only numbers change, trying it first saves the search."""

    fit: _Fit | None = None


@dataclass(slots=True)
class Box:
    atom: Atom
    rect: QRectF
    size: int
    bold: bool = False
    align: Align = Align.AlignLeft
    framed: bool = False
    lit: bool = False
    is_bar: bool = False  # of a fraction

    def write(self, scribe: Scribe) -> None:
        atom, size = self.atom, self.size
        left, top, width, height = cast("tuple[float, float, float, float]", self.rect.getRect())
        if self.align is not _LEFT:
            slack = width - atom_width(atom, size, self.bold)
            left += slack if self.align is _RIGHT else slack / 2
        middle = top + height / 2
        scribe.write(left, middle, atom.text, size, self.bold)
        if atom.sub or atom.sup:
            left += text_width(atom.text, size, self.bold)
            scribe.write(left, middle + _DROP * size, atom.sub, _script_size(size))
            scribe.write(left, middle - _RISE * size, atom.sup, _script_size(size))


def paint_boxes(
    painter: QPainter, boxes: Sequence[Box], colours: Colours, marked: Container[Part | None] = ()
) -> None:
    """The boxes of `marked` parts stand out. Painting goes in batches of one colour."""
    painter.setPen(colours.border)
    for fill, lit in ((colours.surface, False), (colours.accent_soft, True)):
        painter.setBrush(fill)
        if rects := [box.rect for box in boxes if box.framed and box.lit == lit]:
            painter.drawRects(rects)
    for box in boxes:
        if box.atom.part and box.atom.part in marked:
            painter.setPen(QPen(colours.accent, 2) if box.framed else Qt.PenStyle.NoPen)
            painter.drawRect(box.rect.adjusted(1, 1, 0, 0))
    scribe, inks = Scribe(painter), defaultdict(list)
    for box in boxes:
        if box.is_bar or box.atom.text.strip():
            inks[id(_colour(box.atom, colours))].append(box)
    for batch in inks.values():
        painter.setPen(_colour(batch[0].atom, colours))
        for box in batch:
            if box.is_bar:
                painter.drawLine(box.rect.topLeft(), box.rect.topRight())
            else:
                box.write(scribe)


def atom_width(atom: Atom, size: int, bold: bool = False) -> float:
    width = text_width(atom.text, size, bold)
    if atom.sub or atom.sup:
        small = _script_size(size)
        width += max(text_width(atom.sub, small), text_width(atom.sup, small)) + 1
    return width


def elided(atom: Atom, width: float, size: int, bold: bool = False) -> Atom:
    if atom_width(atom, size, bold) <= width:
        return atom
    return replace(atom, text=elided_name(str(atom), size, int(width), bold), sub="", sup="")


def text_line(text: str, rect: QRectF, size: int, *, strong: bool = False) -> Box:
    """A `strong` line keeps its end, which says what is done or what came of it."""
    shown = (elided_name if strong else elided_text)(text, size, int(rect.width()), strong)
    return Box(Atom(shown, Role.PLAIN if strong else Role.ASIDE), rect, size, strong)


def _script_size(size: int) -> int:
    return max(9, round(size * _SCRIPT))


def _colour(atom: Atom, colours: Colours) -> QColor:
    if atom.role is Role.WEIGHT:
        return colours.of_sign(atom.value or 0)
    if atom.role is Role.BLANK:
        return colours.accent
    return colours.muted if atom.role is Role.ASIDE else colours.text
