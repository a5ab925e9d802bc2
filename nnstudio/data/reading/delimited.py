"""Text with separators. Blocks of regular lines go to pandas, and the rest cell by cell."""

import csv
import os
import re
import sys
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor

from msgspec.structs import replace

from nnstudio.allocator import reuse_buffers
from nnstudio.data.problems import ReadingError
from nnstudio.data.reading import layout, regular, separators
from nnstudio.data.reading.builder import Builder
from nnstudio.data.reading.layout import Row
from nnstudio.data.reading.lines import Block, Lines
from nnstudio.data.sheet import ReadOptions, Sheet

_TOP_CHARACTERS = 4_000_000
_CAREFUL_CELLS = 20_000  # read cell by cell between two reports
_LINES_IN_A_CELL = 50  # more are taken for a quote left open
_SPARE_ROOM = 1.05  # for later lines that are shorter than the first ones
_NEAR_END = 2 * layout.FOOT_ROWS
_THREADS = min(4, os.cpu_count() or 1)


def read(lines: Lines, options: ReadOptions, *, assume_point: bool = True) -> Sheet:
    top = lines.peek(layout.TOP_ROWS, _TOP_CHARACTERS)
    separator = options.separator
    if top and (hint := re.fullmatch(r'"?sep=(.)"?', top[0].strip(" "))):  # written for Excel
        next(lines)
        separator = separator or hint[1]
    separator = separator or separators.guess(top, options)
    if len(separator) != 1 or separator in '"\r\n':
        raise ReadingError("The separator is one character, and not a quote or a line end.")
    head, is_last = _rows(lines, separator, layout.TOP_ROWS)
    usual_mark = "." if assume_point and separator in (",", separators.SPACES) else None
    builder = Builder(head, options, usual_mark, lines.pulse, is_last)
    while not is_last:
        end = _add_regular(builder, lines, separator)
        while not is_last and lines.number <= end:
            count = min(end - lines.number, _CAREFUL_CELLS // builder.width) + 1
            rows, is_last = _rows(lines, separator, count)
            builder.add_rows(rows, is_last)
    sheet = builder.finish()
    return Sheet(sheet.columns, replace(sheet.options, separator=separator), notes=sheet.notes)


def _rows(lines: Lines, separator: str, count: int) -> tuple[list[Row], bool]:
    """About `count` rows that are not blank, and whether they are the last, with any footnotes."""
    rows = []
    start = lines.number + 1
    try:
        for texts in separators.split(lines, separator):
            if lines.number > start and sum(text.count("\n") for text in texts) > _LINES_IN_A_CELL:
                raise csv.Error
            if lines.is_spent and texts and texts[-1].endswith("\n"):
                raise csv.Error
            if "".join(texts).strip():
                rows.append(Row(start, texts))
            start = lines.number + 1
            if len(rows) >= count and len(lines.peek(_NEAR_END, sys.maxsize)) == _NEAR_END:
                return rows, False
    except csv.Error:
        raise ReadingError(
            f"Line {start} opens a quote that is not closed, or has a cell that is too long."
        ) from None
    return rows, True


def _add_regular(builder: Builder, lines: Lines, separator: str) -> int:
    """Add blocks until one is irregular or the end is near. Returns the last line to go slowly."""
    # pandas has a cost for each column of each block, so wide tables get larger blocks.
    size = min(max(600_000, 5000 * builder.width), 4_000_000)
    reuse_buffers()  # fresh pages for each block would take a sixth longer
    pending: deque[tuple[Block, Future[regular.Parsed | None]]] = deque()
    has_more, has_room = True, False
    with ThreadPoolExecutor(_THREADS) as pool:
        while has_more or pending:
            if has_more and len(pending) <= 2 * _THREADS:
                block = lines.take_block(size, _NEAR_END)
                has_more = block is not None
                if block:
                    pending.append((block, pool.submit(regular.parse, block, separator, builder)))
                continue
            block, parsing = pending[0]
            if (parsed := parsing.result()) is None:
                for later, _ in reversed(pending):
                    lines.put_back(later)
                return block.first + block.lines
            if not has_room:
                builder.make_room(round(_SPARE_ROOM * lines.number / lines.pulse()))
                has_room = True
            builder.add_block(*parsed)
            pending.popleft()
    return sys.maxsize
