"""Values in the data's own units: numbers, categories, dates and gaps."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnstudio.network.arrays import Array

Cell = float | str  # a date is an ISO string
Columns = Mapping[str, NDArray[Any]]  # by name: floats, strings for categories, or datetime64
GAP = ""  # a cell of any kind that has no value
OTHER = "(other)"  # in a case, a category that no training row had
_DAY = np.timedelta64(1, "D")
_EPOCH = np.datetime64("1970-01-01")


def date_text(date: np.datetime64) -> str:
    """In ISO form, without a time of midnight."""
    return GAP if np.isnat(date) else str(date).removesuffix("T00:00:00")


def days_of(dates: NDArray[Any]) -> Array:
    """Days since the start of 1970, with NaN for a gap."""
    days: Array = (np.asarray(dates, "datetime64[s]") - _EPOCH) / _DAY
    return days


def dates_of(cells: Iterable[Any]) -> NDArray[Any]:
    """From ISO strings. NumPy alone would take 7 for a year, and “today” for a date."""
    moments = [
        datetime.fromisoformat(cell).replace(tzinfo=None) if cell != GAP else None for cell in cells
    ]
    return np.array(moments, "datetime64[s]")
