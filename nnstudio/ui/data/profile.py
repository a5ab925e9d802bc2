"""What the preview says about one column: its gaps and its spread."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from nnstudio.data.sheet import Column, ColumnKind
from nnstudio.network.arrays import Array
from nnstudio.numerals import count_of, format_significant

BARS = 16
_MOST_COUNTED = 20_000  # of words, which are slow to count


@dataclass(frozen=True, eq=False)
class Profile:
    """`bars` run from 0 to 1: a histogram, or the commonest words first."""

    missing: int
    bars: Array
    extent: str

    @classmethod
    def of(cls, column: Column) -> "Profile":
        present = column.values[~column.missing]
        missing = len(column.values) - len(present)
        if not len(present):
            return cls(missing, np.zeros(0), "no values")
        if column.kind in (ColumnKind.CATEGORY, ColumnKind.TEXT):
            tally = Counter(present[:: 1 + len(present) // _MOST_COUNTED].tolist())
            counts = np.array([count for _, count in tally.most_common(BARS)])
            extent = count_of(len(set(present.tolist())), "value")
        else:
            counts = np.histogram(shares_of_range(present.astype(np.float64)), BARS, (0, 1))[0]
            extent = _span(present.min(), present.max())
        return cls(missing, counts / counts.max(), extent)


def shares_of_range(values: Array) -> Array:
    """From 0 for the least to 1 for the greatest. Gaps stay gaps."""
    halves = values / 2  # so that the range cannot overflow
    least, greatest = np.fmin.reduce(halves), np.fmax.reduce(halves)
    shares: Array = (halves - least) / (greatest - least or 1)
    return shares


def _span(least: Any, most: Any) -> str:
    """Dates go by the largest unit that tells them apart."""
    if not isinstance(least, np.datetime64):
        return " to ".join(format_significant(float(end)) for end in (least, most))
    first, last = least.item(), most.item()
    if first.year != last.year:
        return f"{first.year} to {last.year}"
    if first.month != last.month:
        return f"{first:%b} to {last:%b %Y}"
    days = first.day if first.day == last.day else f"{first.day} to {last.day}"
    return f"{days} {last:%b %Y}"
