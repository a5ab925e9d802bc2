"""Where the table is among the rows: titles and header above it, totals and notes below."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from nnstudio.data.problems import ReadingError, quoted
from nnstudio.data.reading import cells, dates, limits
from nnstudio.numerals import count_of

TOP_ROWS = 80
FOOT_ROWS = 20
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    width: int
    start: int  # the index of the first row of data


def find(rows: Sequence[Row], header: bool | None, notes: list[str]) -> Layout:
    """Lay out the first rows of a table, none of them blank."""
    if not rows:
        raise ReadingError("The table is empty.")
    limits.check(max(len(row.cells) for row in rows), limits.COLUMNS, "columns")
    top = [Row(line, list(map(cells.tidy, texts))) for line, texts in rows[:TOP_ROWS]]
    body = top[len(top) // 2 :]
    width = usual_width([row.cells for row in top])
    used = max(len(row.filled) for row in top if len(row.cells) == width)
    valued = list(islice((at for at in range(width) if _holds_values(body, at)), 50))
    first = next((at for at, row in enumerate(top) if not _is_title(row, used)), 0)
    data = next((at for at in range(first, len(top)) if _is_data(top[at], valued, used)), first)
    named = max(range(first, data), key=lambda at: _naming(top[at], width), default=first)
    if header is None:
        header = _is_header(top[named], top[named + 1 :], valued)
    start = named if header else first
    if start:
        skipped = count_of(start, "line")
        notes.append(f"Skipped {skipped} above the table, from {quoted(top[0].filled[0])}.")
    if not header:
        return Layout(None, width, start)
    names, start = top[start].cells, start + 1
    if names[0] == "#" and len(names) == width + 1:  # as numpy.savetxt writes it
        names = names[1:]
    if start < data and _is_units(top[start], valued):
        notes.append(f"Skipped line {top[start].line}, which holds units or more names.")
        start += 1
    return Layout(names, len(names), start)


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width))


def names_of(layout: Layout, notes: list[str]) -> list[str]:
    """A different name for every column."""
    written = layout.header or [""] * layout.width
    names: dict[str, None] = {}
    taken = set(written)
    for at, text in enumerate(written, 1):
        name = stem = text or f"column {at}"
        copy = 1
        while name in names or (name != text and name in taken):
            copy = at if copy == 1 and f"{stem} 2" in names else copy + 1
            name = f"{stem} {copy}"
        if text and name != text:
            notes.append(f"Column {at} repeats the name {quoted(text)}, and is now {quoted(name)}.")
        names[name] = None
    return list(names)


def without_foot(rows: list[Row], notes: list[str]) -> list[Row]:
    """The last rows of a table, less its totals and footnotes."""
    end = len(rows)
    while end > max(1, len(rows) - FOOT_ROWS) and _is_foot(rows[end - 1], rows[: end - 1]):
        end -= 1
    notes.extend(
        f"Skipped line {row.line}, {quoted(row.filled[0])}, below the table." for row in rows[end:]
    )
    return rows[:end]


def _is_value(text: str) -> bool:
    return cells.number(text) is not None or dates.is_date(text)


def _written(row: Row, columns: Sequence[int]) -> list[str]:
    texts = (row.cells[at] for at in columns if at < len(row.cells))
    return [text for text in texts if not cells.is_gap(text)]


def _holds_values(rows: Sequence[Row], at: int) -> bool:
    texts = [text for row in rows[-12:] for text in _written(row, [at])]
    return 2 * sum(map(_is_value, texts)) > len(texts)


def _is_title(row: Row, used: int) -> bool:
    opening = row.cells[0]
    if opening.startswith("```") or (opening.startswith("# ") and len(row.filled) != used):
        return True
    alone = len(row.filled) == 1 and used > 1
    return alone and not cells.is_gap(opening) and not _is_value(opening)


def _naming(row: Row, width: int) -> tuple[bool, int]:
    """How likely a row is to be the header: it fits the table, and its cells differ."""
    return len(row.filled) <= width, len(set(row.filled))


def _is_data(row: Row, valued: Sequence[int], used: int) -> bool:
    texts = _written(row, valued)
    is_detail = 2 * len(row.filled) <= used and not _is_value(row.cells[0])  # Exported, 2024-01-31
    return not is_detail and 2 * sum(map(_is_value, texts)) > len(texts)


def _is_header(row: Row, below: Sequence[Row], valued: Sequence[int]) -> bool:
    texts = _written(row, valued)
    words = [text for text in texts if not _is_value(text)]
    if words and (len(words) == len(texts) > 1 or any(not word[0].isdigit() for word in words)):
        return True
    if texts:
        return _counts_up(texts) and not any(_counts_up(_written(each, valued)) for each in below)
    recurs = any(
        name and name.casefold() == text.casefold()
        for each in below
        for name, text in zip(row.cells, each.cells, strict=False)
    )
    return not valued and not recurs and not all(map(_is_value, row.filled))


def _counts_up(texts: Sequence[str]) -> bool:
    """Whether these are years, or the 0, 1, 2, 3 that pandas writes for names."""
    if len(texts) < 2 or not all(text.isdecimal() and len(text) < 5 for text in texts):
        return False
    numbers = list(map(int, texts))
    is_start = 1900 <= numbers[0] <= 2100 or (numbers[0] == 0 and len(numbers) > 3)
    return is_start and all(after == before + 1 for before, after in pairwise(numbers))


def _is_units(row: Row, valued: Sequence[int]) -> bool:
    if set(row.filled) == {"-"} and len(row.filled) > 1:  # nothing has a unit
        return True
    texts = _written(row, valued)
    is_wordless = not any(text for at, text in enumerate(row.cells) if at not in valued)
    is_marked = len(texts) > 1 or is_wordless or row.filled[0][0] in "(["
    return bool(texts) and is_marked and not any(text[0].isdigit() for text in texts)


def _is_foot(row: Row, above: Sequence[Row]) -> bool:
    opening = row.filled[0]
    recent = above[-TOP_ROWS:]
    if any(each.filled[0] == opening for each in recent):
        return False
    if _TOTAL.fullmatch(opening) or opening.startswith("```"):
        return True
    if len(row.filled) > 1 or len(recent[0].filled) < 2 or cells.is_gap(opening):
        return False
    is_apart = row.line > above[-1].line + 1 or _holds_values(recent, 0)
    is_prose = opening[0] in "*#†" or ": " in opening
    return bool(row.cells[0]) and not _is_value(opening) and (is_apart or is_prose)
