"""Sets formulas in lines: measuring, wrapping, and fractions one part above the other."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TypeGuard

from PySide6.QtCore import QRectF

from nnstudio.explain.formula import (
    Atom,
    Formula,
    Fraction,
    Piece,
    Role,
    Run,
    atoms,
    flattened,
    pieces,
)
from nnstudio.explain.steps import Explanation
from nnstudio.explain.wrapping import INDENT, Line, with_slashes, wrapped
from nnstudio.ui.math.boxes import Box, atom_width, elided
from nnstudio.ui.text import text_width

LEADING, _SCRIPTED_LEADING = 1.4, 1.8
_SHARED = 0.1  # of their leading, by the two parts of a fraction
_MARGIN = 3  # beside a fraction's bar
_LEGIBLE = 6  # times the text's size: a name that is cut shorter says little
_LONGEST_SIGN = 5  # characters
_BOLD = (Role.WEIGHT, Role.RESULT, Role.BLANK)


def set_lines(
    explanation: Explanation, width: float, size: int, *, stacked: bool, tall: bool
) -> list[Line]:
    """`stacked` gives each side of an equation a line; `tall` builds fractions upward."""
    widest = width - 4 * size if tall else 0
    measure = partial(_width, size=size)
    rule = list(map(_muted, with_slashes(list(pieces(explanation.rule)), widest, measure)))
    runs: list[Line] = [rule] if rule else []
    for equation in explanation.equations:
        if not (stacked and equation.sides):
            runs.append(equation.pieces())
            continue
        subject = list(pieces(equation.subject))
        is_named = [str(atom) for atom in flattened(rule[:2])] == [*map(str, subject), " = "]
        for at, side in enumerate(equation.sides):
            lead = [INDENT] if at or is_named else [*subject, Atom(" ")]
            runs.append([*lead, *side.pieces()])
        runs[-1] += pieces(equation.reason)
    if explanation.omitted:
        runs.append([Atom(explanation.omission, Role.ASIDE)])
    slashed = (with_slashes(run, widest, measure) for run in runs)
    return [line for run in slashed for line in wrapped(run, width, measure)]


def line_height(line: Line, size: int) -> float:
    return size * max(map(_leading, line), default=LEADING)


def line_width(line: Iterable[Piece], size: int) -> float:
    return sum([_width(piece, size) for piece in line])


def fullest(wordings: Sequence[Formula], width: float, size: int) -> Line:
    """The first that fits on a line with its names still legible, or else the last."""
    lines: list[Line] = [list(atoms(each)) for each in wordings]
    fitting = (line for line in lines if _room_for_words(line, width, size) >= _LEGIBLE * size)
    return next(fitting, lines[-1])


def _room_for_words(line: Sequence[Piece], width: float, size: int) -> float:
    """How wide any one piece of words may be, so that the line fits and its numbers stay whole."""
    spare = width - line_width(line, size)
    if spare >= -0.01:
        return math.inf
    widths = sorted(_width(piece, size) for piece in line if _is_words(piece))
    spare += sum(widths)
    for at, each in enumerate(widths):
        if each > (share := spare / (len(widths) - at)):
            return max(0, share)
        spare -= each
    return 0


def _is_words(piece: Piece) -> TypeGuard[Atom]:
    """Rather than a number, a fraction or a sign."""
    return isinstance(piece, Atom) and piece.value is None and len(str(piece)) > _LONGEST_SIGN


def place_line(line: Sequence[Piece], strip: QRectF, size: int) -> Iterator[Box]:
    """In a strip that is too narrow, the longest words give way."""
    left, middle, height = strip.left(), strip.center().y(), size * LEADING
    room = _room_for_words(line, strip.width(), size)
    if room < math.inf:
        line = [elided(p, room, size, p.role in _BOLD) if _is_words(p) else p for p in line]
    for piece in line:
        width = _width(piece, size)
        if isinstance(piece, Fraction):
            yield from _place_fraction(piece, left, middle, width, size)
        elif piece.text:
            bold, rect = piece.role in _BOLD, QRectF(left, middle - height / 2, width, height)
            yield Box(piece, rect, size, bold)
        left += width


def _place_fraction(
    fraction: Fraction, left: float, middle: float, width: float, size: int
) -> Iterator[Box]:
    for term, side in ((fraction.numerator, -1), (fraction.denominator, 1)):
        line = list(atoms(term))
        inset = (width - line_width(line, size)) / 2
        centre = middle + side * size * _part_leading(fraction) / 2
        yield from place_line(line, QRectF(left + inset, centre, width - inset, 0), size)
    ink = Atom("", Role.ASIDE if line[0].role is Role.ASIDE else Role.PLAIN)
    yield Box(ink, QRectF(left + 1, round(middle), width - 2, 0), size, is_bar=True)


def _leading(piece: Piece) -> float:
    if isinstance(piece, Fraction):
        return 2 * _part_leading(piece) - _SHARED
    return _SCRIPTED_LEADING if piece.sub and piece.sup else LEADING


def _part_leading(fraction: Fraction) -> float:
    return max(map(_leading, (*atoms(fraction.numerator), *atoms(fraction.denominator))))


def _muted(piece: Piece) -> Piece:
    if isinstance(piece, Atom):
        if piece.role is not Role.PLAIN:
            return piece
        return Atom(piece.text, Role.ASIDE, piece.part, sub=piece.sub, sup=piece.sup)
    parts = (piece.numerator, piece.denominator)
    return Fraction(*(Run(tuple(map(_muted, atoms(term)))) for term in parts))


def _width(piece: Piece, size: int) -> float:
    if isinstance(piece, Atom):
        bold = piece.role in _BOLD
        is_plain = not (piece.sub or piece.sup)
        return text_width(piece.text, size, bold) if is_plain else atom_width(piece, size, bold)
    parts = (piece.numerator, piece.denominator)
    return max(line_width(atoms(term), size) for term in parts) + 2 * _MARGIN
