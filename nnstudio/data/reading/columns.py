"""Cells into columns of one kind."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any, NoReturn

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from nnstudio.data.problems import ReadingError, quoted
from nnstudio.data.reading import cells, dates
from nnstudio.data.sheet import ColumnKind, ReadOptions
from nnstudio.numerals import count_of, format_exact

_CODE = re.compile(r"0[0-9]+|[0-9]{17,}")  # 007, or more digits than a float keeps
_INFINITE = re.compile(r"[-+]?(inf|infinity|∞)", re.IGNORECASE)
_MOST_CATEGORIES = 50  # past this, words that mostly differ are text
_BETWEEN_REPORTS = 2000


def kind_of(counts: Mapping[str, int]) -> ColumnKind | None:
    """What most cells are, if that is numbers or dates. The few others are then mistakes."""
    written = list(islice((each for each in counts.items() if not cells.is_gap(each[0])), 1000))
    total = sum(count for _, count in written)
    coded = sum(count for text, count in written if _CODE.fullmatch(text))
    lengths = {len(text) if text.isdecimal() else 0 for text, _ in written}
    is_padded = coded > 0 and len(lengths) == 1 and min(lengths) > 2  # 02134 beside 90210
    if not total or is_padded or 5 * coded > 4 * total:
        return None
    for kind, fits in ((ColumnKind.NUMBER, cells.number), (ColumnKind.DATE, dates.is_date)):
        others = sum(count for text, count in written if not fits(text))
        if 5 * others <= total or (others <= 2 and 2 * others <= total):
            return kind
    return None


class Converter:
    """Turns a table's texts into values, and remembers how the table spells them.

    Each method takes a column's distinct texts, and the line on which each first appears.
    """

    def __init__(self, options: ReadOptions, notes: list[str], pulse: Callable[[], object]) -> None:
        self.options = options
        self.marks: set[str] = set()  # the decimal marks that the table has proved
        self.usual_mark: str | None = None  # assumed until one is proved
        self.gaps = {""}  # as the table has spelled them among numbers
        self.units: dict[str, str] = {}
        self.day_first: set[bool] = set()
        self.dropped: Counter[str] = Counter()
        self._notes = notes
        self._pulse = pulse

    @property
    def mark(self) -> str | None:
        proved = next(iter(self.marks)) if len(self.marks) == 1 else None
        return self.options.decimal or (proved if self.marks else self.usual_mark)

    def numbers(self, name: str, texts: Sequence[str], lines: Sequence[int]) -> NDArray[Any]:
        found = list(map(cells.number, texts))
        proofs = Counter(each.mark for each in found if each and each.mark)
        self.marks.update(mark for mark, _ in proofs.most_common(1))
        mark = self.options.decimal or max(proofs, key=proofs.__getitem__, default=self.mark)
        unit = self.units.get(name) or next((each.unit for each in found if each and each.unit), "")
        is_bare = any(each and not each.unit for each in found)
        is_money = set(unit) <= set(cells.CURRENCIES)
        if not is_money:  # 5% beside 0.05, or 5 kg beside 5000, may be on another scale
            unit = self.units.get(name, "" if is_bare else unit)
        if any(found):
            self.units[name] = unit
        accepted = ("", unit) if is_money else (unit,)
        is_assumed = not (self.options.decimal or self.marks)
        values = np.full(len(texts), np.nan)
        for at, (text, number) in enumerate(zip(texts, found, strict=True)):
            if number and (not mark or (is_assumed and "," in text)) and cells.is_ambiguous(text):
                self._ask_for_mark(_place(name, lines[at], text), number)
            value = number.value(mark or ".") if number and number.unit in accepted else None
            if value is not None:
                values[at] = value
            elif cells.is_gap(text):
                self.gaps.add(text)
            else:
                what = "a finite number" if _INFINITE.fullmatch(text) else "a number"
                what = "written like the column's other numbers" if number else what
                self._reject(name, lines[at], text, ColumnKind.NUMBER, what)
        return values

    def dates(self, name: str, texts: Sequence[str], lines: Sequence[int]) -> NDArray[Any]:
        if (plain := dates.parse_plain(texts)) is not None:
            return plain
        readings = {}
        for order in (True, False) if self.options.day_first is None else (self.options.day_first,):
            moments = []
            for start in range(0, len(texts), _BETWEEN_REPORTS):
                self._pulse()
                some = [
                    dates.parse(text, order) for text in texts[start : start + _BETWEEN_REPORTS]
                ]
                moments.append(np.array(some, "datetime64[s]"))
            readings[order] = np.concatenate(moments)
        failures = {order: np.isnat(values).sum() for order, values in readings.items()}
        order = min(failures, key=failures.__getitem__)
        values, other = readings[order], readings.get(not order, readings[order])
        differing = np.flatnonzero(values.view(np.int64) != other.view(np.int64))
        if len(differing):
            if failures[True] == failures[False]:
                at = differing[0]
                place = _place(name, lines[at], texts[at])
                self._ask_for_order(place, readings[True][at], readings[False][at])
            self.day_first.add(order)
        for at in np.flatnonzero(np.isnat(values)).tolist():
            if not cells.is_gap(texts[at]):
                self._reject(name, lines[at], texts[at], ColumnKind.DATE, "a date")
        return values

    def words(self, name: str, counts: Mapping[str, int]) -> tuple[ColumnKind, dict[str, str]]:
        """Whether they are categories or text, and the spelling that stands for each."""
        gaps = {text for text in counts if text.lower() in cells.WORD_GAPS}
        others = [text for text in counts if text not in gaps]
        if len(others) > 1 and all(re.fullmatch("[A-Z]{2,4}", text) for text in others):
            gaps -= {"NA"} if any(len(text) == 2 for text in others) else set()  # EU, AS, NA
        spelling = dict.fromkeys(gaps, "")
        written = sum(counts.values()) - sum(counts[text] for text in gaps)
        is_text = len(others) > _MOST_CATEGORIES and 2 * len(others) > written
        guess = ColumnKind.TEXT if is_text else ColumnKind.CATEGORY
        kind = self.options.kinds.get(name, guess)
        if kind is ColumnKind.TEXT:
            return kind, spelling
        usual: dict[str, str] = {}
        for text in sorted(counts, key=counts.__getitem__, reverse=True):
            key = cells.folded(text)
            if text not in gaps and usual.setdefault(key, text) != text:
                spelling[text] = usual[key]
        merged = [f"{quoted(old)} as {quoted(new)}" for old, new in spelling.items() if new]
        if merged:
            more = f" and {len(merged) - 3:,} more" if len(merged) > 3 else ""
            self._notes.append(f"In {quoted(name)}, read {', '.join(merged[:3])}{more}.")
        numeric = sum(counts[text] for text in others[:1000] if cells.number(text))
        if name not in self.options.kinds and 2 * numeric > written:
            self._notes.append(f"{quoted(name)} holds codes or mixed cells, and is read as words.")
        return kind, spelling

    def remarks(self) -> list[str]:
        units = [
            f"Read {quoted(name)} as written, without its {quoted(unit)}."
            for name, unit in self.units.items()
            if unit
        ]
        return units + [
            f"In {quoted(name)}, left a gap for {count_of(count, 'unreadable value')}."
            for name, count in self.dropped.items()
        ]

    def _reject(self, name: str, line: int, text: str, kind: ColumnKind, what: str) -> None:
        if self.options.kinds.get(name) is kind:
            self.dropped[name] += 1
            return
        gaps, words = (
            replace(self.options, kinds={**self.options.kinds, name: each})
            for each in (kind, ColumnKind.CATEGORY)
        )
        raise ReadingError(
            f"{_place(name, line, text)} is not {what}.",
            [
                "Correct it, or give the column's kind: with ",
                ReadOptions(kinds={name: kind}),
                " such cells are gaps, and with ",
                ReadOptions(kinds={name: ColumnKind.CATEGORY}),
                " all are categories.",
            ],
            [("Treat such cells as gaps", gaps), ("Read the column as categories", words)],
        )

    def _ask_for_mark(self, place: str, number: cells.Number) -> NoReturn:
        point, comma = (format_exact(number.value(mark) or 0) for mark in ".,")
        raise ReadingError(
            f"{place} could have decimals or thousands: "
            f"it is {point} with a decimal point, and {comma} with a decimal comma.",
            [
                "Give the decimal mark with ",
                ReadOptions(decimal="."),
                " or ",
                ReadOptions(decimal=","),
            ],
            [
                ("Decimal point: 1,234.5", replace(self.options, decimal=".")),
                ("Decimal comma: 1.234,5", replace(self.options, decimal=",")),
            ],
        )

    def _ask_for_order(self, place: str, *readings: np.datetime64) -> NoReturn:
        either = " or ".join(map(dates.in_words, readings))
        raise ReadingError(
            f"{place} could start with the day or the month: {either}.",
            [
                "Say which with ",
                ReadOptions(day_first=True),
                " or ",
                ReadOptions(day_first=False),
                ".",
            ],
            [
                ("Day first", replace(self.options, day_first=True)),
                ("Month first", replace(self.options, day_first=False)),
            ],
        )


def _place(name: str, line: int, text: str) -> str:
    return f"On line {line}, in column {quoted(name)}, {quoted(text)}"
