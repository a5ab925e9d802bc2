"""Formulas as small trees, whose leaves know which part of the network they stand for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from nnstudio.network.parts import Part
from nnstudio.numerals import MINUS

PLUS = " + "


class Role(Enum):
    PLAIN = auto()
    ASIDE = auto()  # words about the arithmetic
    WEIGHT = auto()
    RESULT = auto()
    UNKNOWN = auto()  # not computed yet: it takes its space, but is not shown


@dataclass(frozen=True)
class Atom:
    """A symbol, or a number: then `value` is what `text` was rounded from."""

    text: str
    role: Role = Role.PLAIN
    part: Part | None = None
    value: float | None = None
    exact: bool = True


@dataclass(frozen=True)
class Product:
    factors: tuple["Term", ...]


@dataclass(frozen=True)
class Sum:
    terms: tuple["Term", ...]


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


Term = Atom | Product | Sum | Remainder | Template


@dataclass(frozen=True)
class Side:
    """One link of a chain of equalities."""

    term: Term
    exact: bool = True

    @classmethod
    def showing(cls, term: Term) -> "Side":
        return cls(term, is_exact(term))

    def atoms(self) -> list[Atom]:
        return [Atom("= " if self.exact else "≈ "), *atoms(self.term)]


@dataclass(frozen=True)
class Equation:
    subject: Atom
    sides: tuple[Side, ...]

    def atoms(self) -> list[Atom]:
        return [self.subject, *(atom for side in self.sides for atom in (Atom(" "), *side.atoms()))]


def is_exact(term: Term) -> bool:
    return all(atom.exact for atom in atoms(term))


def atoms(term: Term) -> Iterator[Atom]:
    """The term from left to right, with its operators and brackets."""
    match term:
        case Atom():
            yield term
        case Product(factors):
            yield from _joined(map(_bracketed, factors), "·")
        case Sum(terms):
            yield from _joined((*terms[:1], *map(_bracketed, terms[1:])), PLUS)
        case Remainder(count, total):
            yield from (Atom(f"[{count:,} more: ", Role.ASIDE), total, Atom("]", Role.ASIDE))
        case Template(text, gaps):
            before, *afters = text.split("{}")
            yield Atom(before)
            for gap, after in zip(gaps, afters, strict=True):
                needs_none = before.rstrip()[-1:] in ("", "(", ",") and not after.startswith("³")
                yield from atoms(gap if needs_none else _bracketed(gap))
                yield Atom(after)
                before = after


def as_text(equation: Equation) -> str:
    return "".join(atom.text for atom in equation.atoms())


def _joined(terms: Iterable[Term], operator: str) -> Iterator[Atom]:
    for at, term in enumerate(terms):
        if at:
            yield Atom(operator)
        yield from atoms(term)


def _bracketed(term: Term) -> Term:
    """A negative number needs brackets after an operator."""
    if isinstance(term, Atom) and term.text.startswith(MINUS):
        return replace(term, text=f"({term.text})")
    return term
