"""Rounding for the backward pass, whose numbers are often too small for the usual decimals."""

import math

_DIGITS = 3
_MOST_DECIMALS = 10


def decimals_for(value: float, decimals: int) -> int:
    """At least `decimals`, and enough for three digits: 0.00731 is not written 0.01."""
    if value == 0 or not math.isfinite(value):
        return decimals
    needed = _DIGITS - 1 - math.floor(math.log10(abs(value)))
    return max(decimals, needed) if needed <= _MOST_DECIMALS else decimals


def decimals_apart(old: float, new: float, decimals: int) -> int:
    """At least `decimals`, and enough for two digits of the change from `old` to `new`."""
    return max(decimals, decimals_for(new - old, 0) - 1)
