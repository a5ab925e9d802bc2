"""Dates as people write them."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_PLAIN = re.compile(r"(?:[1-9]\d{3}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?)?", re.ASCII)
_WRITTEN = re.compile(
    r"(\d{1,4}|[a-z]{3,9})(?:\. |[-/. ])(\d{1,2}|[a-z]{3,9})(?:[.,] |[-/. ])(\d{1,4})"
    r"(?:(?:,? |t)(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)?)?",
    re.ASCII,
)
_YEAR_MONTH = re.compile(r"(19|20)\d\d-\d\d")


def parse(text: str, day_first: bool) -> datetime | None:
    """Times with a zone become UTC. `day_first` matters only to the likes of 01/02/2024."""
    try:
        if _YEAR_MONTH.fullmatch(text):
            text += "-01"
        if _ISO.match(text) and not text.lower().endswith("m"):
            moment = datetime.fromisoformat(text.replace(" UTC", "Z"))
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        pass  # 2024-01-31 9:05 is not ISO, but is a date
    parts = _WRITTEN.fullmatch(text.lower())
    try:
        return _written(parts, day_first) if parts else None
    except ValueError:
        return None


def parse_plain(texts: Sequence[str]) -> NDArray[np.datetime64] | None:
    """A whole column at once, if every cell is empty or like 2024-01-31 or 2024-01-31 09:05:00."""
    try:
        return np.array(texts, "datetime64[s]") if all(map(_PLAIN.fullmatch, texts)) else None
    except ValueError:  # such as a 13th month
        return None


def is_date(text: str) -> bool:
    return bool(parse(text, True) or parse(text, False))


def in_words(moment: np.datetime64) -> str:
    day = datetime.fromisoformat(str(moment))
    return f"{day.day} {_MONTHS[day.month - 1].title()} {day.year}"


def _written(parts: re.Match[str], day_first: bool) -> datetime | None:
    first, second, year, hour, minute, seconds, half = parts.groups()
    if first.isdigit() and len(first) == 4:
        year, month, day = first, second, year
    elif second.isalpha() or (day_first and first.isdigit()):
        day, month = first, second
    else:
        month, day = first, second
    if len(year) not in (2, 4):
        return None
    if month.isalpha():
        month = [name.startswith(month) for name in _MONTHS].index(True) + 1
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour or 0)
    time = hours, int(minute or 0), int(seconds or 0)
    return datetime(century + int(year), int(month), int(day), *time)
