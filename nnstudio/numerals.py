"""Numbers as a teacher writes them, and as people type them."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from nnstudio.errors import StudioError

MINUS = "−"
OVERFLOW = "overflow"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_DECIMAL = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_ENCLOSED = re.compile(r"“[^“”]*”|\([^()]*\)")
_GROUPED = re.compile(r"[+−-]?[1-9]\d*([, ]\d{3})+")


@lru_cache(maxsize=4096)  # the same few hundred numbers are drawn frame after frame
def format_number(value: float, decimals: int = 2) -> str:
    """Round for display: `3`, `−0.25`, `4e−7`. Only a true zero is written `0`."""
    if not math.isfinite(value):
        return OVERFLOW
    size = abs(value)
    if size == 0:
        return "0"
    if size >= 1e7:
        text = f"{value:.3g}"
    elif round(size, decimals) == 0:
        text = f"{value:.2g}"
    else:
        text = f"{value:.{decimals}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    return typeset_number(text)


def format_brief(value: float, decimals: int = 2) -> str:
    """For tight places: what would round to nothing is `≈0`, not `4e−7`."""
    return "≈0" if value and round(value, decimals) == 0 else format_number(value, decimals)


def format_significant(value: float, decimals: int = 2) -> str:
    """With more decimals where a small number needs them to keep two significant digits."""
    if 1e-5 <= abs(value) < 10:
        decimals = max(decimals, 1 - math.floor(math.log10(abs(value))))
    return format_number(value, decimals)


def format_exact(value: float) -> str:
    """The shortest text that reads back as exactly this value."""
    if not math.isfinite(value):
        return OVERFLOW
    return typeset_number(repr(float(value) + 0.0).removesuffix(".0"))


def shown_value(value: float, decimals: int = 2) -> float:
    """The number that a reader of `format_number` sees."""
    text = format_number(value, decimals)
    return value if text == OVERFLOW else float(text.replace(MINUS, "-"))


@lru_cache(maxsize=4096)
def is_shown_exactly(value: float, decimals: int = 2) -> bool:
    """Whether display loses nothing but floating-point noise, so that `=` is honest."""
    return math.isclose(shown_value(value, decimals), value, rel_tol=1e-12)


def parse_number(text: str) -> float:
    """Read `0.5`, `0,5`, `1e-3`, `1/3` or `−2`. Only finite values are accepted."""
    cleaned = text.replace(MINUS, "-").replace("–", "-").replace(",", ".")
    terms = [re.sub(r"^([+-])\s+", r"\1", term.strip()) for term in cleaned.split("/")]
    if len(terms) > 2 or not all(_DECIMAL.fullmatch(term) for term in terms):
        raise _refusal(text, "is not a number. Try 0.5, 1e-3 or 1/3.")
    numerator = float(terms[0])
    denominator = float(terms[1]) if len(terms) == 2 else 1.0
    if denominator == 0:
        raise _refusal(text, "divides by zero.")
    if math.isinf(denominator) or math.isinf(numerator / denominator):
        raise _refusal(text, "is too large; the limit is 1.8e308.")
    return numerator / denominator + 0.0  # never −0


def parse_whole_number(text: str) -> int:
    """Read a count, in which commas or spaces may group thousands: `4,096`."""
    value = parse_number(re.sub("[, ]", "", text) if _GROUPED.fullmatch(text.strip()) else text)
    if not value.is_integer() or abs(value) > 1e15:
        raise _refusal(text, "is not a whole number of up to 15 digits.")
    return int(value)


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def count_of(count: int, singular: str, plural: str = "") -> str:
    """`1 weight`, `1,024 weights`."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def listed(names: Sequence[str], most: int = 12) -> str:
    """Names between commas. One that has a comma of its own is put in quotes."""
    shown = (f"“{name}”" if "," in _ENCLOSED.sub("", name) else name for name in names[:most])
    return ", ".join(shown) + (", …" if len(names) > most else "")


def _refusal(text: str, reason: str) -> StudioError:
    return StudioError(f"“{text.strip()[:40]}” {reason}")


def typeset_number(text: str) -> str:
    digits, _, exponent = text.partition("e")
    return (f"{digits}e{int(exponent)}" if exponent else digits).replace("-", MINUS)
