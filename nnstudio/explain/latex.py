"""Formulas as LaTeX mathematics (with amsmath). Every character that TeX acts on is escaped."""

import re
import unicodedata
from collections.abc import Iterable

from nnstudio.explain.formula import Formula, Fraction, Piece, Role, Run, as_text, pieces
from nnstudio.explain.wrapping import with_slashes, wrapped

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
# LaTeX's default font encoding prints ¡, ¿ and a dash for these.
_UNSAFE_IN_TEXT = str.maketrans({"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"})
_GREEK = "αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΦΨΩ"
_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Phi Psi Omega"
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
    "˒": "{}^{,}",
    **{letter: f"\\{name} " for letter, name in zip(_GREEK, _GREEK_NAMES.split(), strict=True)},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEZHIKMNOPTYXo", strict=True)),  # TeX has only the Latin twins
}
_FUNCTIONS = ("max", "exp", "ln", "log", "tanh", "sin", "cos")
_LOWERED, _RAISED = "[₀-₉]+", "[⁰¹²³⁴-⁹]+"
_WORD, _OPERATOR = "[A-Za-zÀ-ÖØ-öø-ž]{2,}", "[=≈+−/]"
_TOKEN = re.compile(
    rf"(?P<digits>[\d.]+)e(?P<power>−?\d+)|(?P<lowered>{_LOWERED})|(?P<raised>{_RAISED})"
    # Math mode drops spaces, so words take theirs along, except beside an operator.
    rf"| {{2,}}|(?:(?<!{_OPERATOR}) )?{_WORD}(?: {_WORD})*(?: (?!{_OPERATOR}))?|.",
    re.DOTALL,
)
_MATHS_IN_WORDS = re.compile(f"((?:{_LOWERED}|{_RAISED}|[{''.join(_SIGNS)}])+)")
_LINE_LENGTH = 64  # characters of the formula as text, which fit the page of an article
_WIDEST_FRACTION = 52
_MOST_UNBROKEN_ROWS = 12


def as_latex(formula: Formula) -> str:
    """For math mode."""
    return "".join(map(_piece, pieces(formula))).strip()


def display_as_latex(formulas: Iterable[Formula]) -> str:
    """An `align*` whose lines fit a page. Without formulas, nothing."""
    rows = [
        f"  & {as_latex(Run(tuple(line)))}"
        for formula in formulas
        if (whole := with_slashes(list(pieces(formula)), _WIDEST_FRACTION, _length))
        for line in wrapped(whole, _LINE_LENGTH, _length)
    ]
    if not rows:
        return ""
    display = "\n".join((r"\begin{align*}", " \\\\\n".join(rows), r"\end{align*}"))
    return display if len(rows) <= _MOST_UNBROKEN_ROWS else f"{{\\allowdisplaybreaks\n{display}}}"


def words_as_latex(text: str) -> str:
    """For text mode, in a document that has chosen its fonts."""
    runs = _MATHS_IN_WORDS.split(" ".join(text.split()))
    return "".join(
        f"${_maths(run).strip()}$" if at % 2 else run.translate(_ESCAPES)
        for at, run in enumerate(runs)
    )


def prose_as_latex(text: str) -> str:
    """For text mode in any document."""
    return words_as_latex(text).translate(_UNSAFE_IN_TEXT)


def _length(piece: Piece) -> int:
    if isinstance(piece, Fraction):
        return max(len(as_text(piece.numerator)), len(as_text(piece.denominator)))
    return len(str(piece))


def _piece(piece: Piece) -> str:
    if isinstance(piece, Fraction):
        return rf"\frac{{{as_latex(piece.numerator)}}}{{{as_latex(piece.denominator)}}}"
    if piece.role is Role.ASIDE and not (piece.sub or piece.sup):
        before = " " if piece.text.startswith(" ") else ""
        after = " " if piece.text.endswith(" ") else ""
        return rf"\text{{{before}{prose_as_latex(piece.text)}{after}}}"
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
    if text.strip() in _FUNCTIONS:
        return f"\\{text.strip()} "
    if text in _SIGNS:
        return _SIGNS[text]
    if text.isspace():
        return " " if len(text) == 1 else r"\quad "
    is_maths = len(text) == 1 and text.isascii() and ord(text) not in _ESCAPES and text != "'"
    return text if is_maths else rf"\text{{{text.translate(_ESCAPES)}}}"
