"""What one cell holds: a gap, a number as people write them, or something else."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

# Gaps among words too. Others, such as "none" and "-", can be the name of a category.
WORD_GAPS = frozenset({"", "?", "na", "n/a", "nan", "null", "<na>", "#n/a", "\\n"})
_GAPS = WORD_GAPS | {
    *("none", "missing", "n.a.", "nat", "-", "--", "–", "—", ".", ".."),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
}
CURRENCIES = "$€£¥₹₩₽"
_CURRENCY = f"[{CURRENCIES}]"
_WRITTEN = re.compile(
    rf"(?P<sign>[-+]?)(?:(?P<currency>{_CURRENCY}) ?(?P<inner>-?))?"
    r"(?P<digits>[.,]?[0-9]+(?:[.,'’ ][0-9]+)*\.?)(?P<exponent>[eE][-+]?[0-9]+)?(?P<after>-?)"
    rf"(?P<unit> ?(?:%|°[CF]?|{_CURRENCY})| [^\W\d_]{{1,4}}(?:/[^\W\d_]{{1,3}})?)?"
)
_COMMONEST = re.compile(r"-?[0-9]{1,99}(\.[0-9]{1,2}|\.[0-9]{4,})?")
_DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}([{other}'’ ])(?:[0-9]{{2,3}}\1)*[0-9]{{3}})"
        rf"(?:[{mark}][0-9]*)?"
    )
    for mark, other in (".,", ",.")
}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = {**_FULL_WIDTH, ord("−"): "-", ord("–"): "-", 0x200B: None, 0xFEFF: None}


class Number(NamedTuple):
    """The value under each decimal mark, or None where that mark makes no sense."""

    with_point: float | None
    with_comma: float | None
    unit: str

    @property
    def mark(self) -> str | None:
        """The decimal mark that this number proves."""
        return "." if self.with_comma is None else "," if self.with_point is None else None

    def value(self, mark: str) -> float | None:
        return self.with_point if mark == "." else self.with_comma


def tidy(text: str) -> str:
    if text.isascii() and text.isalnum():
        return text
    return " ".join(unicodedata.normalize("NFC", text).split())


def folded(text: str) -> str:
    """The same for all the spellings of one category."""
    return text.translate(_PLAIN).casefold().removesuffix(".")


def is_gap(text: str) -> bool:
    return text.lower() in _GAPS


def gap_spellings() -> list[str]:
    return sorted({form for gap in _GAPS for form in (gap, gap.upper(), gap.title())} | {"NaN"})


@lru_cache(maxsize=4096)  # the first rows are looked at several times
def number(text: str) -> Number | None:
    if plain := _COMMONEST.fullmatch(text):
        return Number(float(text), None if plain[1] else float(text), "")
    text = text if text.isascii() else text.translate(_PLAIN)
    bracketed = text.startswith("(") and text.endswith(")")
    parts = _WRITTEN.fullmatch(text[1:-1] if bracketed else text)
    if not parts:
        return None
    minuses = bracketed + (parts["sign"], parts["inner"], parts["after"]).count("-")
    point, comma = (_value(parts, mark, -1 if minuses else 1) for mark in ".,")
    if minuses > 1 or (point is None and comma is None):
        return None
    return Number(point, comma, (parts["currency"] or "") + (parts["unit"] or "").strip())


def is_ambiguous(text: str) -> bool:
    found = number(text)
    return found is not None and not found.mark and found.with_point != found.with_comma


def _value(parts: re.Match[str], mark: str, sign: int) -> float | None:
    grouped = _DIGITS[mark].fullmatch(parts["digits"])
    if not grouped:
        return None
    digits = parts["digits"].replace(grouped[1] or "", "").replace(mark, ".")
    value = float(digits + (parts["exponent"] or ""))
    return sign * value if math.isfinite(value) else None
