"""A sheet, gathered a block of rows at a time."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from nnstudio.data.problems import ReadingError, quoted
from nnstudio.data.reading import cells, layout, limits
from nnstudio.data.reading.columns import Converter, kind_of
from nnstudio.data.reading.layout import Row
from nnstudio.data.reading.words import Words
from nnstudio.data.sheet import Column, ColumnKind, ReadOptions, Sheet
from nnstudio.numerals import count_of


class Builder:
    """Columns that start as numbers are converted as they come; the others, once all is seen."""

    def __init__(
        self,
        head: list[Row],
        options: ReadOptions,
        usual_mark: str | None,
        pulse: Callable[[], object],
        is_whole: bool,
    ) -> None:
        if options.decimal not in (None, ".", ","):
            raise ReadingError("The decimal mark is a point or a comma.")
        self._notes: list[str] = []
        self._pulse = pulse
        self._layout = layout.find(head, options.header, self._notes)
        self._names = layout.names_of(self._layout, self._notes)
        self.width = len(self._names)
        written = self._layout.header or []
        self._least = max((at for at, name in enumerate(written, 1) if name), default=self.width)
        self._options = replace(options, kinds=self._declared(options))
        self.converter = Converter(self._options, self._notes, pulse)
        self.converter.usual_mark = usual_mark
        self._lines: list[NDArray[np.intp]] = []  # of each row, in blocks
        self._rows = 0
        rows = self._squared(head[self._layout.start :], is_whole)
        self.numeric = [at for at in range(self.width) if self._starts_as_numbers(at, rows)]
        self.wordy = sorted(set(range(self.width)) - set(self.numeric))
        self._numbers = np.empty((len(self.numeric), 0))  # its first `_rows` columns are filled
        self._words = {at: Words() for at in self.wordy}
        self.add_rows(rows, is_last=False)

    def add_rows(self, rows: list[Row], is_last: bool) -> None:
        rows = self._squared(rows, is_last)
        if not rows:
            return
        lines = np.array([row.line for row in rows])
        texts = list(zip(*(row.cells for row in rows), strict=True))
        numbers = np.empty((len(self.numeric), len(rows)))
        self._pulse()
        for values, at in zip(numbers, self.numeric, strict=True):
            words = Words()
            words.add(texts[at])
            distinct, firsts, codes = words.distinct(lines)
            values[:] = self.converter.numbers(self._names[at], distinct, firsts)[codes]
        self.add_block(numbers, [texts[at] for at in self.wordy], lines)

    def add_block(
        self, numbers: NDArray[Any], texts: Sequence[Sequence[str]], lines: NDArray[np.intp]
    ) -> None:
        """Add the `numeric` columns, already converted, and the `wordy` ones."""
        end = self._rows + len(lines)
        limits.check(end * self.width, limits.CELLS, "cells")
        if end > self._numbers.shape[1]:
            self.make_room(end + self._rows // 2)
        self._numbers[:, self._rows : end] = numbers
        self._rows = end
        self._lines.append(lines)
        for at, column in zip(self.wordy, texts, strict=True):
            self._words[at].add(column)

    def make_room(self, rows: int) -> None:
        """With a good guess at the number of rows, each number is copied only once."""
        rows = min(rows, limits.CELLS // self.width)
        if rows > self._numbers.shape[1]:
            filled, self._numbers = self._filled, np.empty((len(self.numeric), rows))
            self._filled[:] = filled

    @property
    def _filled(self) -> NDArray[Any]:
        return self._numbers[:, : self._rows]

    def finish(self) -> Sheet:
        if not self._rows:
            raise ReadingError("The table has column names, but no rows.")
        lines = np.concatenate(self._lines)
        columns = {at: self._from_words(at, lines) for at in self.wordy}
        for at, values in zip(self.numeric, self._filled, strict=True):
            columns[at] = Column(self._names[at], ColumnKind.NUMBER, values)
        header, converter = self._layout.header, self.converter
        kept = tuple(
            column
            for at, column in sorted(columns.items())
            if (header and header[at]) or not column.missing.all()
        )
        if not kept:
            raise ReadingError("The table is empty.")
        orders = list(converter.day_first)
        options = replace(
            self._options,
            header=header is not None,
            decimal=converter.mark,
            day_first=orders[0] if len(orders) == 1 else self._options.day_first,
        )
        return Sheet(kept, options, notes=(*self._notes, *converter.remarks()))

    def _declared(self, options: ReadOptions) -> dict[str, ColumnKind]:
        """The declared kinds under the table's own spelling of each name."""
        spelled = {name.casefold(): name for name in self._names}
        kinds = {}
        for name, kind in options.kinds.items():
            if name.casefold() not in spelled:
                self._notes.append(f"There is no column {quoted(name)} to read as {kind}.")
            kinds[name if name in self._names else spelled.get(name.casefold(), name)] = kind
        return kinds

    def _starts_as_numbers(self, at: int, rows: Sequence[Row]) -> bool:
        counts = Counter(row.cells[at].strip() for row in rows)
        if (self._options.kinds.get(self._names[at]) or kind_of(counts)) is not ColumnKind.NUMBER:
            return False
        marks = Counter(each.mark for each in map(cells.number, counts) if each and each.mark)
        self.converter.marks.update(mark for mark, _ in marks.most_common(1))
        return True

    def _squared(self, rows: list[Row], is_last: bool) -> list[Row]:
        """Rows of one width. Only empty cells and columns without a name may be left off."""
        header = self._layout.header
        squared = []
        for row in layout.without_foot(rows, self._notes) if is_last else rows:
            line, texts = row
            if len(texts) < self._least or "".join(texts[self.width :]).strip():
                raise ReadingError(
                    f"Line {line}, from {quoted(row.filled[0])}, has "
                    f"{count_of(len(texts), 'cell')} where the table has {self._least}.",
                    [
                        "Correct the line, or give the separator, as in ",
                        ReadOptions(separator=";"),
                        ".",
                    ],
                )
            if texts == header:
                self._notes.append(f"Skipped line {line}, which repeats the header.")
            else:
                squared.append(Row(line, texts[: self.width] + [""] * (self.width - len(texts))))
        return squared

    def _from_words(self, at: int, lines: NDArray[np.intp]) -> Column:
        self._pulse()
        name = self._names[at]
        texts, firsts, codes = self._words.pop(at).distinct(lines)
        counts = dict(zip(texts, np.bincount(codes).tolist(), strict=True))
        kind = self._options.kinds.get(name) or kind_of(counts)
        if kind is ColumnKind.NUMBER:
            values = self.converter.numbers(name, texts, firsts)
        elif kind is ColumnKind.DATE:
            values = self.converter.dates(name, texts, firsts)
        else:
            kind, spelling = self.converter.words(name, counts)
            values = np.array(list(map(spelling.get, texts, texts)), object)
        return Column(name, kind, values[codes])
