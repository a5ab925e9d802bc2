"""Formulas as small trees, whose leaves know which part of the network they stand for."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from nnstudio.explain.quantities import Quantity
from nnstudio.network.parts import Part
from nnstudio.numerals import MINUS, superscript

_INDICES = "0123456789ijk"
_LOWERED = str.maketrans(_INDICES, "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ")


class Role(Enum):
    PLAIN = auto()
    ASIDE = auto()  # words about the arithmetic
    WEIGHT = auto()
    RESULT = auto()
    UNKNOWN = auto()  # not computed yet: it takes its space, but is not shown
    BLANK = auto()  # hidden by an exercise: it has no value, and reads "?"


@dataclass(frozen=True, slots=True)
class Atom:
    """A symbol, or a number: then `value` is what `text` was rounded from."""

    text: str
    role: Role = Role.PLAIN
    part: Part | None = None
    value: float | None = None
    exact: bool = True
    quantity: Quantity | None = None
    sub: str = ""
    sup: str = ""

    def __str__(self) -> str:
        """On one line: `a¹₂` where Unicode has the characters, else `z(o₁)` or `w₁₂[1]`."""
        sub, sup = self.sub, self.sup
        lowered = sub.translate(_LOWERED) if set(sub) <= set(_INDICES) else f"({sub})"
        if sup.isdecimal() and sup.isascii():
            return self.text + superscript(int(sup)) + lowered
        return self.text + lowered + (sup if sup[:1] in ("", "[") else f"^({sup})")


@dataclass(frozen=True)
class Product:
    factors: tuple["Term", ...]


@dataclass(frozen=True)
class Sum:
    terms: tuple["Term", ...]


@dataclass(frozen=True)
class Difference:
    left: "Term"
    right: "Term"


@dataclass(frozen=True)
class Fraction:
    numerator: "Term"
    denominator: "Term"


@dataclass(frozen=True)
class Remainder:
    """The terms that a long sum has no room for, as their number and their total."""

    count: int
    total: Atom


@dataclass(frozen=True)
class Template:
    """Written mathematics, such as `max(0, {})`, with a term for each gap."""

    text: str
    gaps: tuple["Term", ...]


@dataclass(frozen=True)
class Run:
    """Terms side by side, with nothing put between them."""

    terms: tuple["Term", ...]

    @classmethod
    def of(cls, *terms: "Term | str", role: Role = Role.PLAIN) -> "Run":
        return cls(tuple(Atom(each, role) if isinstance(each, str) else each for each in terms))


Term = Atom | Product | Sum | Difference | Fraction | Remainder | Template | Run
Piece = Atom | Fraction  # what stands in a typeset line
_TIMES, _PLUS, _MINUS = Atom("·"), Atom(" + "), Atom(f" {MINUS} ")
_OPEN, _CLOSE, _SPACE = Atom("("), Atom(")"), Atom(" ")
_EQUALS, _NEARLY = Atom("= "), Atom("≈ ")


@dataclass(frozen=True)
class Side:
    """One link of a chain of equalities."""

    term: Term
    exact: bool = True

    @classmethod
    def showing(cls, term: Term) -> "Side":
        return cls(term, is_exact(term))

    def pieces(self) -> list[Piece]:
        return [_EQUALS if self.exact else _NEARLY, *pieces(self.term)]

    def atoms(self) -> list[Atom]:
        return list(flattened(self.pieces()))


@dataclass(frozen=True)
class Equation:
    subject: Term
    sides: tuple[Side, ...]
    reason: Term | str = ""  # follows the last side

    def pieces(self) -> list[Piece]:
        chain = (piece for side in self.sides for piece in (_SPACE, *side.pieces()))
        return [*pieces(self.subject), *chain, *pieces(self.reason)]

    def outcome(self) -> "Equation":
        """Without the way there."""
        return Equation(self.subject, self.sides[-1:])

    def atoms(self) -> list[Atom]:
        return list(flattened(self.pieces()))


Formula = Equation | Term | str


def chain(*terms: Term) -> tuple[Side, ...]:
    """`= t₁ = t₂ …`, with ≈ on both sides of whatever holds a rounded number."""
    exact = [True, *map(is_exact, terms)]
    return tuple(Side(term, exact[at] and exact[at + 1]) for at, term in enumerate(terms))


def abridged(
    terms: Iterable[Term], count: int, room: int, total_from: Callable[[int], Atom]
) -> tuple[Term, ...]:
    """The `count` terms of a sum. Those that find no room are given as their total."""
    if count <= room:
        return tuple(terms)
    shown = room - 1  # the remainder takes the room of one
    return *itertools.islice(terms, shown), Remainder(count - shown, total_from(shown))


def is_exact(term: Term) -> bool:
    if isinstance(term, Product | Sum):  # the long ones, which need not be written out for this
        return all(map(is_exact, term.factors if isinstance(term, Product) else term.terms))
    return term.exact if isinstance(term, Atom) else all(atom.exact for atom in atoms(term))


def pieces(formula: Formula) -> Iterator[Piece]:
    """The formula from left to right, with its operators and brackets."""
    match formula:
        case Atom() | Fraction():
            yield formula
        case Product(factors):
            yield from _joined(map(_as_factor, factors), _TIMES)
        case Sum(terms):
            yield from _joined((*terms[:1], *map(_bracketed, terms[1:])), _PLUS)
        case Difference(left, right):
            yield from _joined((left, _as_factor(right)), _MINUS)
        case Remainder(count, total):
            yield from (Atom(f"[{count:,} more: ", Role.ASIDE), total, Atom("]", Role.ASIDE))
        case Template(text, gaps):
            before, *afters = text.split("{}")
            yield Atom(before)
            for gap, after in zip(gaps, afters, strict=True):
                needs_none = before.rstrip()[-1:] in ("", "(", ",") and after[:1] not in ("²", "³")
                yield from pieces(gap if needs_none else _bracketed(gap))
                yield Atom(after)
                before = after
        case Run(terms):
            for term in terms:
                yield from pieces(term)
        case Equation():
            yield from formula.pieces()
        case str() if formula:
            yield Atom(formula)


def atoms(formula: Formula) -> Iterator[Atom]:
    """The formula on one line: fractions are written with a slash."""
    return flattened(pieces(formula))


def flattened(line: Iterable[Piece]) -> Iterator[Atom]:
    for piece in line:
        if isinstance(piece, Atom):
            yield piece
            continue
        above, below = piece.numerator, piece.denominator
        yield from atoms(_enclosed(above) if _is_compound(above) else above)
        yield Atom("/" if isinstance(above, Run) else " / ")
        yield from atoms(_enclosed(below) if isinstance(below, Product) else _as_factor(below))


def as_text(formula: Formula) -> str:
    return "".join(map(str, atoms(formula)))


def _joined(terms: Iterable[Term], operator: Atom) -> Iterator[Piece]:
    for at, term in enumerate(terms):
        if at:
            yield operator
        if isinstance(term, Atom):
            yield term
        else:
            yield from pieces(term)


def _is_compound(term: Term) -> bool:
    return isinstance(term, Difference) or (isinstance(term, Sum) and len(term.terms) > 1)


def _enclosed(term: Term) -> Term:
    return Run((_OPEN, term, _CLOSE))


def _as_factor(term: Term) -> Term:
    if isinstance(term, Sum) and len(term.terms) == 1:
        return _as_factor(term.terms[0])
    return _enclosed(term) if _is_compound(term) else _bracketed(term)


def _bracketed(term: Term) -> Term:
    """A negative number needs brackets after an operator."""
    if isinstance(term, Atom) and term.text.startswith(MINUS):
        return replace(term, text=f"({term.text})")
    return term
