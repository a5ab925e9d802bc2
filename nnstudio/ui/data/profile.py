"""What the preview says about one column: its gaps, its spread and its cells as text."""

from collections import Counter
from dataclasses import dataclass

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
            numbers = present.astype(np.float64) / 2  # halved, so that the range cannot overflow
            shares = (numbers - numbers.min()) / (np.ptp(numbers) or 1)
            counts = np.histogram(shares, BARS, (0, 1))[0]
            is_date = column.kind is ColumnKind.DATE
            extent = " to ".join(
                str(end.astype("datetime64[Y]")) if is_date else format_significant(float(end))
                for end in (present.min(), present.max())
            )
        return cls(missing, counts / counts.max(), extent)


def cell_text(column: Column, row: int) -> str:
    """Empty for a gap."""
    value = column.values[row]
    if column.kind is ColumnKind.NUMBER:
        return "" if np.isnan(value) else repr(float(value) + 0.0).removesuffix(".0")
    if column.kind is ColumnKind.DATE:
        return "" if np.isnat(value) else str(value).removesuffix("T00:00:00").replace("T", " ")
    return str(value)
