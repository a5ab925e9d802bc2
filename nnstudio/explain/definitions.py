"""The written definitions of activations and losses, with symbols or numbers put in."""

import re
from collections.abc import Mapping

from nnstudio.explain.formula import Atom, Template, Term
from nnstudio.numerals import format_exact

STRAIGHT = ("linear", "relu", "leaky_relu", "step")  # they keep a round number round
_LETTER = re.compile(r"(?<![a-z])[zaytnαΣ](?![a-z])")
_BRANCHES = re.compile(r"(?P<above>.+) if z (?P<test>[>≥]) 0, else (?P<below>.+)")


def filled(text: str, letters: Mapping[str, Term]) -> Term:
    """Written mathematics, with a term in the place of each of its letters."""
    gaps = tuple(letters[name] for name in _LETTER.findall(text))
    return Template(_LETTER.sub("{}", text), gaps)


def has_branches(text: str) -> bool:
    return _BRANCHES.fullmatch(text) is not None


def branch_at(text: str, z: float) -> str:
    """The side of `… if z > 0, else …` that applies. Any other text is returned whole."""
    branches = _BRANCHES.fullmatch(text)
    if branches is None:
        return text
    is_above = z > 0 or (z == 0 and branches["test"] == "≥")
    return branches["above" if is_above else "below"]


def constant(value: float) -> Atom:
    """A setting or a count, which is never rounded."""
    return Atom(format_exact(value), value=value)
