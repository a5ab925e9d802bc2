"""Lays out an explanation: in full at a given width, or as much of it as an area allows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from nnstudio.explain.formula import Atom, Remainder, Role, Sum
from nnstudio.explain.steps import Explanation, Room
from nnstudio.explain.wrapping import Line
from nnstudio.ui.math.boxes import Box, Memory, paint_boxes, text_line
from nnstudio.ui.math.lines import LEADING, fullest, line_height, line_width, place_line, set_lines
from nnstudio.ui.text import text_width
from nnstudio.ui.theme import LIGHT, TEXT_SIZE

TITLE_HEIGHT, TITLE_SIZE, FOOT_HEIGHT = 22, 14, 18
_SMALLEST = 13
_SIZES = (22, 18, 15, 14, _SMALLEST)
_AFTER_TITLE = 16
_TALL_BODY = 170  # only a taller one gets the largest size
_TERMS = (16, 9, 6, 4, 3, 2, 1)
_NARROWEST_TERM = 45
_MOST_EQUATIONS, _SAMPLE = 6, 3  # a layer with more neurons shows only a sample


@dataclass(frozen=True)
class Page:
    """An explanation in full, with its top left corner at the origin."""

    boxes: list[Box]
    height: float

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        painter.save()
        painter.translate(corner)
        paint_boxes(painter, self.boxes, LIGHT)
        painter.restore()


@dataclass(frozen=True)
class TextFit:
    room: Room
    size: int
    stacked: bool = False
    tall: bool = False
    terse: bool = False  # the rule and the outlook give their room to the numbers
    bare: bool = False  # only each equation's outcome, on one line
    crowded: bool = False  # the outlook leaves the foot for the title's line, if it fits there


def typeset(explanation: Explanation, width: float, size: int = TEXT_SIZE) -> Page:
    """Title, rule, equations, remark and answer, as tall as they need to be."""
    top = size * 1.7
    boxes = [text_line(explanation.title, QRectF(0, 0, width, top), size, strong=True)]
    lines = set_lines(explanation, width, size, stacked=False, tall=True)
    for text, role in ((explanation.remark, Role.ASIDE), (explanation.answer, Role.RESULT)):
        lines += _paragraph(text, role, width, size)
    for line in lines:
        height = line_height(line, size) + 0.15 * size
        boxes += place_line(line, QRectF(0, top, width, height), size)
        top += height
    return Page(boxes, top)


def fit_explanation(
    explain: Callable[[Room], Explanation],
    area: QRectF,
    memory: Memory[TextFit],
    *,
    with_results: bool,
) -> list[Box]:
    """The title on top, the outlook at the foot, and the arithmetic between them."""
    explain = cache(explain)
    for fit in _attempts(explain, area, memory.fit):
        told = replace(explain(fit.room), rule="", outlook="") if fit.terse else explain(fit.room)
        told = replace(told, remark="") if fit.bare else told
        beside = _beside_title(told, area) if fit.crowded else []
        told = replace(told, outlook="") if beside else told
        body = _body(told, area)
        if fit.bare:
            lines = [each.outcome().pieces() for each in told.equations]
        else:
            lines = set_lines(told, body.width(), fit.size, stacked=fit.stacked, tall=fit.tall)
        spare = body.height() - sum(line_height(line, fit.size) for line in lines)
        if spare >= 0 and all(line_width(line, fit.size) <= body.width() for line in lines):
            break
    memory.fit = None if fit.bare else fit  # it would always fit again
    title = _strip(area, area.top(), TITLE_HEIGHT)
    if beside:
        title.setRight(beside[0].rect.left())
    boxes = [text_line(told.title, title, TITLE_SIZE, strong=True), *beside]
    for down, text in enumerate(_asides(told)):
        strip = _strip(area, body.bottom() + down * FOOT_HEIGHT, FOOT_HEIGHT)
        boxes.append(text_line(text, strip, TEXT_SIZE))
    if told.answers and with_results:
        strip = _strip(area, area.bottom() - FOOT_HEIGHT, FOOT_HEIGHT)
        boxes += place_line(fullest(told.answers, area.width(), TEXT_SIZE), strip, TEXT_SIZE)
    top, gap = body.top(), max(0, min(0.3 * fit.size, spare / max(1, len(lines))))
    for line in lines:
        height = line_height(line, fit.size) + gap
        if top + height > body.bottom() + 0.1:
            break
        boxes += place_line(line, _strip(body, top, height), fit.size)
        top += height
    return boxes if with_results else [_awaited(box) for box in boxes]


def _attempts(
    explain: Callable[[Room], Explanation], area: QRectF, remembered: TextFit | None
) -> Iterator[TextFit]:
    """Layouts from the most generous to the most frugal. Completeness comes before size."""
    if remembered:
        yield remembered
    brief = explain(Room(1, 1))
    body = _body(brief, area)
    sizes = _SIZES if body.height() > _TALL_BODY else _SIZES[1:]
    count = len(brief.equations) + brief.omitted
    spare = int(body.height() // (_SMALLEST * LEADING)) - (1 if brief.rule else 0)
    equations = count if count <= min(spare, _MOST_EQUATIONS) else max(1, min(_SAMPLE, spare - 1))
    for terms in _TERMS:
        # What cannot fit is not worth building; a layer's equations get about a line each.
        length = body.width() * (1 if equations > 2 else spare / max(equations, 1))
        if terms > 3 and terms * _NARROWEST_TERM > length:
            continue
        room = Room(terms, equations)
        if terms == _TERMS[0] and _is_abridged(explain(room)):
            continue  # of a sum that cannot be whole, a shorter sample says as much
        for size in sizes:
            if count == 1:
                yield TextFit(room, size, stacked=True, tall=True)
            if count > 1 or size <= 15:
                yield TextFit(room, size, tall=True)
            if count > 1 and size <= 15 and brief.outlook:
                yield TextFit(room, size, tall=True, crowded=True)
        yield TextFit(room, _SMALLEST)
        if terms == 3:  # rather than cut the sums to nothing, write fewer of them
            for fewer in range(equations - 1, 0, -1):
                yield TextFit(Room(terms, fewer), _SMALLEST)
    for terms in (3, 1):
        yield TextFit(Room(terms, 1), _SMALLEST, terse=True)
    yield TextFit(Room(1, 1), _SMALLEST, terse=True, bare=True)


def _is_abridged(told: Explanation) -> bool:
    sums = (side.term for equation in told.equations for side in equation.sides)
    return any(
        isinstance(t, Remainder) for each in sums if isinstance(each, Sum) for t in each.terms
    )


def _beside_title(told: Explanation, area: QRectF) -> list[Box]:
    rest = _strip(area, area.top(), TITLE_HEIGHT)
    rest.setLeft(rest.left() + text_width(told.title, TITLE_SIZE, True) + _AFTER_TITLE)
    fits = told.outlook and text_width(told.outlook, TEXT_SIZE) <= rest.width()
    return [text_line(told.outlook, rest, TEXT_SIZE)] if fits else []


def _asides(told: Explanation) -> list[str]:
    return [line for line in (told.remark, told.outlook) if line]


def _body(told: Explanation, area: QRectF) -> QRectF:
    foot = len(_asides(told)) + bool(told.answers)
    return area.adjusted(0, TITLE_HEIGHT, 0, -FOOT_HEIGHT * foot)


def _awaited(box: Box) -> Box:
    return replace(box, atom=Atom("?", Role.ASIDE)) if box.atom.role is Role.RESULT else box


def _paragraph(text: str, role: Role, width: float, size: int) -> list[Line]:
    lines: list[Line] = []
    for word in text.split():
        atom = Atom(word + " ", role)
        if not lines or line_width([*lines[-1], atom], size) > width:
            lines.append([])
        lines[-1].append(atom)
    return lines


def _strip(area: QRectF, top: float, height: float) -> QRectF:
    return QRectF(area.left(), top, area.width(), height)
