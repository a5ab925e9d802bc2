"""Shortens a text that has too little room. A number stays whole, or goes altogether."""

import re
from bisect import bisect_left
from collections.abc import Callable

_LONGEST_NAME = 16  # characters, in a formula
# A number, or a letter with its accents.
_UNIT = re.compile(r"[−-]?\d+(?:[.,]\d+)*(?:e[−+-]?\d+)?|[₀-₉]+|.[\u0300-\u036f]*", re.DOTALL)


def shortened(text: str, fits: Callable[[str], bool], *, keeps_end: bool) -> str:
    """As much as `fits`, with … in the middle or at the end. Empty if not even that does."""
    if fits(text):
        return text
    units = _UNIT.findall(text)

    def keeping(count: int) -> str:
        head = count // 2 if keeps_end else count
        return "".join((*units[:head], "…", *units[len(units) - count + head :]))

    too_many = bisect_left(range(len(units)), True, key=lambda count: not fits(keeping(count)))
    return keeping(too_many - 1) if too_many else ""


def short_name(name: str) -> str:
    """For a formula. It keeps its end, because names often differ only there."""
    return shortened(name, lambda text: len(text) <= _LONGEST_NAME, keeps_end=True)
