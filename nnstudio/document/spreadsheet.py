"""Writing CSV that a spreadsheet can open safely."""

import csv
import io
import math
import re
from collections.abc import Iterable

# Where a spreadsheet would see a formula begin, whichever delimiter it expects.
_FORMULA_START = re.compile(r"(^|[,;\t\r\n])(?=[\s\"]*[=+\-@])")


def csv_bytes(rows: Iterable[Iterable[float | str]]) -> bytes:
    """No text can act as a formula. Numbers stay numbers, and NaN is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # the mark tells Excel that it is UTF-8


def _inert(cell: float | str) -> float | str:
    if isinstance(cell, str):
        return _FORMULA_START.sub(r"\1'", cell)
    return "" if math.isnan(cell) else cell
