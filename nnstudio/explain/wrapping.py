"""Breaks a formula into lines. The caller says how wide a piece is, in its own units."""

import itertools
import math
import re
from collections.abc import Callable
from dataclasses import replace

from nnstudio.explain.formula import Atom, Fraction, Piece, flattened

Line = list[Piece]
Measure = Callable[[Piece], float]
INDENT = Atom("   ")
# Before a plus or a minus, a factor in brackets, or the next formula of a list.
_BREAK = re.compile(r"(?= [+−] |·[(√]| {3}\S)")


def with_slashes(line: Line, widest: float, measure: Measure) -> Line:
    """A fraction that is too wide is written with a slash, so that it can wrap."""
    written: Line = []
    for piece in line:
        if isinstance(piece, Fraction) and measure(piece) > widest:
            written += flattened([piece])
        else:
            written.append(piece)
    return written


def wrapped(line: Line, width: float, measure: Measure) -> list[Line]:
    if all(used <= width for used in itertools.accumulate(map(measure, line))):
        return [line]
    lines: list[Line] = []
    rest: Line = []
    for piece in line:
        if isinstance(piece, Atom) and piece.part is None and _BREAK.search(piece.text, 1):
            rest += _divided(piece)
        else:
            rest.append(piece)
    while (end := _line_end(rest, width, measure)) < len(rest):
        lines.append(rest[:end])
        rest = [INDENT, INDENT, *rest[end:]]
    return [*lines, rest]


def _divided(written: Atom) -> list[Atom]:
    """Written mathematics comes apart wherever a line may end. Scripts stay with its last part."""
    *firsts, last = filter(None, _BREAK.split(written.text))
    return [*(Atom(text, written.role) for text in firsts), replace(written, text=last)]


def _line_end(line: Line, width: float, measure: Measure) -> int:
    """The last break that fits; but in the line's second half, the one in the fewest brackets."""
    used, depth = 0.0, 0
    shortest = 3 if line[0] == INDENT else 2  # a continued line keeps more than its two indents
    end, least_depth = None, math.inf
    for at, piece in enumerate(line):
        if at >= shortest and _is_break(piece) and depth <= least_depth:
            end = at
            if used > width / 2:
                least_depth = depth
        used += measure(piece)
        if used > width and at >= shortest:
            return end or at
        if isinstance(piece, Atom):
            depth += piece.text.count("(") - piece.text.count(")")
    return len(line)


def _is_break(piece: Piece) -> bool:
    """A lone space is the one before an equals sign."""
    return isinstance(piece, Atom) and (piece.text == " " or _BREAK.match(piece.text) is not None)
