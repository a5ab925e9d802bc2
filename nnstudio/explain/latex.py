"""Formulas as LaTeX mathematics (with amsmath). Every character that TeX acts on is escaped."""

import re
import unicodedata

from nnstudio.explain.formula import Atom, Formula, Fraction, Role, pieces

_ESCAPES = str.maketrans(
    {
        **{special: "\\" + special for special in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "“": "``",
        "”": "''",
        "’": "'",
    }
)
_SIGNS = {
    "−": "-",
    "·": r"\cdot ",
    "×": r"\times ",
    "≈": r"\approx ",
    "≥": r"\ge ",
    "≤": r"\le ",
    "→": r"\to ",
    "←": r"\leftarrow ",
    "Σ": r"\sum ",
    "∂": r"\partial ",
    "√": r"\surd ",
    "½": r"\tfrac{1}{2}",
    "⊙": r"\odot ",
    "′": "{}'",
    "…": r"\dots ",
    "⋯": r"\cdots ",
    "⋮": r"\vdots ",
    "⋱": r"\ddots ",
    "ᵀ": r"{}^{\top}",
    "α": r"\alpha ",
    "δ": r"\delta ",
    "η": r"\eta ",
    "π": r"\pi ",
}
_FUNCTIONS = ("max", "exp", "ln", "log", "tanh", "sin", "cos")
_LOWERED, _RAISED = "[₀-₉]+", "[⁰¹²³⁴-⁹]+"
_TOKEN = re.compile(
    rf"(?P<digits>[\d.]+)e(?P<power>−?\d+)|(?P<lowered>{_LOWERED})|(?P<raised>{_RAISED})"
    r"|(?P<word>[A-Za-z]{2,}(?: [A-Za-z]{2,})*)|.",
    re.DOTALL,
)
_MATHS_IN_WORDS = re.compile(f"({_LOWERED}|{_RAISED}|[{''.join(_SIGNS)}])")


def as_latex(formula: Formula) -> str:
    """For math mode."""
    return "".join(map(_piece, pieces(formula))).strip()


def words_as_latex(text: str) -> str:
    """For text mode."""
    runs = _MATHS_IN_WORDS.split(" ".join(text.split()))
    return "".join(
        f"${_maths(run).strip()}$" if at % 2 else run.translate(_ESCAPES)
        for at, run in enumerate(runs)
    )


def _piece(piece: Atom | Fraction) -> str:
    if isinstance(piece, Fraction):
        return rf"\frac{{{as_latex(piece.numerator)}}}{{{as_latex(piece.denominator)}}}"
    if piece.role is Role.ASIDE and not (piece.sub or piece.sup):
        before, after = (" " * (piece.text[end] == " ") if piece.text else "" for end in (0, -1))
        return rf"\text{{{before}{words_as_latex(piece.text)}{after}}}"
    scripts = (("_", piece.sub), ("^", piece.sup))
    return _maths(piece.text) + "".join(f"{at}{{{_maths(text)}}}" for at, text in scripts if text)


def _maths(text: str) -> str:
    return _TOKEN.sub(_token, text)


def _token(match: re.Match[str]) -> str:
    text = match[0]
    if match["power"]:
        return rf"({match['digits']}\times 10^{{{_maths(match['power'])}}})"
    if match["lowered"] or match["raised"]:
        return f"{{}}{'_' if match['lowered'] else '^'}{{{unicodedata.normalize('NFKC', text)}}}"
    if text in _FUNCTIONS:
        return f"\\{text} "
    if text in _SIGNS:
        return _SIGNS[text]
    if text.isspace():
        return " "
    is_maths = len(text) == 1 and text.isascii() and ord(text) not in _ESCAPES and text != "'"
    return text if is_maths else rf"\text{{{text.translate(_ESCAPES)}}}"
