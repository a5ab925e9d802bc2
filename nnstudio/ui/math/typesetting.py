"""Lays out an explanation, writing as much of it as the space allows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from PySide6.QtCore import QRectF

from nnstudio.explain.formula import PLUS, Atom, Role
from nnstudio.explain.steps import Explanation, Room
from nnstudio.ui.math.boxes import Box, elided, text_line
from nnstudio.ui.text import text_width
from nnstudio.ui.theme import TEXT_SIZE

TITLE_HEIGHT, FOOT_HEIGHT = 22, 18
_LEADING = 1.4
_SMALLEST = 13
_TERMS = (16, 9, 6, 4, 3, 2, 1)
_NARROWEST_TERM = 45
_MOST_EQUATIONS, _SAMPLE = 6, 3  # a layer with more neurons shows only a sample
_BREAKS = (PLUS, " ")
_INDENT = Atom("   ")
Line = list[Atom]


def fit_explanation(
    explain: Callable[[Room], Explanation], area: QRectF, *, with_results: bool = True
) -> list[Box]:
    """The title on top, the outlook at the foot, and the arithmetic between them."""
    explain = cache(explain)
    brief = explain(Room(1, 1))
    boxes = [text_line(brief.title, _strip(area, area.top(), TITLE_HEIGHT), 14, strong=True)]
    body = area.adjusted(0, TITLE_HEIGHT, 0, 0)
    for text, strong in ((brief.answer, True), (brief.outlook, False), (brief.remark, False)):
        if text:
            body.adjust(0, 0, 0, -FOOT_HEIGHT)
            if with_results or not strong:
                foot = _strip(area, body.bottom(), FOOT_HEIGHT)
                boxes.append(text_line(text, foot, TEXT_SIZE, strong=strong))
    for attempt in _attempts(explain, brief, body):
        size, lines = attempt
        if len(lines) * size * _LEADING <= body.height() and all(
            sum(_width(atom, size) for atom in line) <= body.width() for line in lines
        ):
            break
    return [*boxes, *_place(lines, body, size, with_results)]


def _attempts(
    explain: Callable[[Room], Explanation], brief: Explanation, body: QRectF
) -> Iterator[tuple[int, list[Line]]]:
    """Layouts from the most generous to the most frugal. Completeness comes before size."""
    sizes = (22, 18, 15, _SMALLEST) if body.height() > 170 else (18, 15, _SMALLEST)
    count = len(brief.equations) + brief.omitted
    most_lines = int(body.height() // (_SMALLEST * _LEADING))
    spare = most_lines - bool(brief.rule)
    equations = count if count <= min(spare, _MOST_EQUATIONS) else max(1, min(_SAMPLE, spare - 1))
    for terms in _TERMS:
        # What cannot fit is not worth building; a layer's equations get about a line each.
        length = body.width() * (1 if equations > 2 else spare / equations)
        if terms > 3 and terms * _NARROWEST_TERM > length:
            continue
        explanation = explain(Room(terms, equations))
        for size in sizes:
            if count == 1:
                yield size, _lines(explanation, body.width(), size, stacked=True)
            if count > 1 or size == _SMALLEST:
                yield size, _lines(explanation, body.width(), size, stacked=False)
        if terms == 3:  # rather than cut the sums to nothing, write fewer of them
            for fewer in range(equations - 1, 0, -1):
                shorter = explain(Room(terms, fewer))
                yield _SMALLEST, _lines(shorter, body.width(), _SMALLEST, stacked=False)


def _lines(explanation: Explanation, width: float, size: int, *, stacked: bool) -> list[Line]:
    lines: list[Line] = [[Atom(explanation.rule, Role.ASIDE)]] if explanation.rule else []
    for equation in explanation.equations:
        if stacked and explanation.rule:
            runs = [[_INDENT, *side.atoms()] for side in equation.sides]
        else:
            runs = [equation.atoms()]
        for run in runs:
            lines += _wrapped(run, width, size)
    if explanation.omitted:
        lines.append([Atom(explanation.omission, Role.ASIDE)])
    return lines


def _wrapped(run: Line, width: float, size: int) -> list[Line]:
    """Break before a plus or an equals sign where possible."""
    lines: list[Line] = [[]]
    used = 0.0
    for atom in run:
        line, needed = lines[-1], _width(atom, size)
        if used + needed > width and len(line) > 3:
            breaks = (at for at in range(len(line) - 1, 2, -1) if line[at].text in _BREAKS)
            at = len(line) if atom.text in _BREAKS else next(breaks, len(line))
            lines[-1:] = [line[:at], [_INDENT, _INDENT, *line[at:]]]
            used = sum(_width(each, size) for each in lines[-1])
        lines[-1].append(atom)
        used += needed
    return lines


def _place(lines: list[Line], body: QRectF, size: int, with_results: bool) -> Iterator[Box]:
    height = max(size * _LEADING, min(size * 1.7, body.height() / len(lines)))
    for down, line in enumerate(lines[: int(body.height() / height + 0.01)]):
        left = body.left()
        for atom in line:
            bold, width = _is_bold(atom), min(_width(atom, size), body.right() - left)
            shown = elided(atom, width + 0.01, size, bold)
            if atom.role is Role.RESULT and not with_results:
                shown = replace(atom, text="?", role=Role.ASIDE)
            yield Box(shown, QRectF(left, body.top() + down * height, width, height), size, bold)
            left += width


def _is_bold(atom: Atom) -> bool:
    return atom.role in (Role.WEIGHT, Role.RESULT)


def _width(atom: Atom, size: int) -> float:
    return text_width(atom.text, size, _is_bold(atom))


def _strip(area: QRectF, top: float, height: float) -> QRectF:
    return QRectF(area.left(), top, area.width(), height)
