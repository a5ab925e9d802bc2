"""Sets formulas in lines: measuring, wrapping, and fractions one part above the other."""

from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtCore import QRectF

from nnstudio.explain.formula import (
    Atom,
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


def place_line(line: Iterable[Piece], strip: QRectF, size: int) -> Iterator[Box]:
    left, right, middle = strip.left(), strip.right(), strip.center().y()
    height = size * LEADING
    for piece in line:
        natural = _width(piece, size)
        width = natural if left + natural <= right else max(0, right - left)
        if isinstance(piece, Fraction):
            yield from _place_fraction(piece, left, middle, width, size)
        elif piece.text:
            bold, rect = piece.role in _BOLD, QRectF(left, middle - height / 2, width, height)
            shown = piece if width == natural else elided(piece, width + 0.01, size, bold)
            yield Box(shown, rect, size, bold)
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
