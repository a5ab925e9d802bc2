"""Text with separators. Blocks of regular lines go to pandas, and the rest cell by cell."""

import csv
import io
import re

import numpy as np
from msgspec.structs import replace

from nnstudio.data.reading import cells, layout, separators
from nnstudio.data.reading.builder import Builder, first_rows
from nnstudio.data.reading.layout import Row
from nnstudio.data.reading.lines import Lines
from nnstudio.data.reading.problems import ReadingError
from nnstudio.data.sheet import ReadOptions, Sheet

_BLOCK_CHARACTERS = 8_000_000
_BLOCK_LINES = 8000
_CAREFUL_CELLS = 50_000
_QUOTED = re.compile(r'"[^"\n]*"')


def read(lines: Lines, options: ReadOptions) -> Sheet:
    top = lines.peek(layout.TOP_ROWS, _BLOCK_CHARACTERS)
    separator = options.separator
    if top and (hint := re.fullmatch(r'"?sep=(.)"?', top[0].strip(" "))):  # written for Excel
        lines.skip(1)
        separator = separator or hint[1]
    separator = separator or separators.guess(top, options)
    if len(separator) != 1 or separator in '"\r\n':
        raise ReadingError("The separator is one character, and not a quote or a line end.")
    width = max((line.count(separator) for line in top), default=0) + 1
    head, is_last = _rows(lines, separator, first_rows(width))
    usual_mark = "." if separator in (",", separators.SPACES) else None
    builder = Builder(head, options, usual_mark, lines.pulse, is_last)
    while not is_last:
        block = lines.peek(_BLOCK_LINES, _BLOCK_CHARACTERS)[: -2 * layout.FOOT_ROWS]
        end = lines.number + len(block)
        if block and _add_regular(builder, block, lines.number + 1, separator):
            lines.skip(len(block))
            continue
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
    near_end = 2 * layout.FOOT_ROWS + 1
    try:
        for texts in separators.split(lines, separator):
            if lines.number > start and sum(text.count("\n") for text in texts) > 50:
                raise csv.Error
            if lines.is_spent and texts and texts[-1].endswith("\n"):
                raise csv.Error
            if "".join(texts).strip():
                rows.append(Row(start, texts))
            start = lines.number + 1
            if len(rows) >= count and len(lines.peek(near_end, 1 << 30)) == near_end:
                return rows, False
    except csv.Error:
        raise ReadingError(
            f"Line {start} opens a quote that is not closed, or has a cell that is too long."
        ) from None
    return rows, True


def _add_regular(builder: Builder, block: list[str], first_line: int, separator: str) -> bool:
    """Add the block if each line is one whole row with plain numbers. Otherwise add nothing."""
    import pandas as pd

    text, mark = "\n".join(block), builder.converter.mark
    bare = _QUOTED.sub("", text) if '"' in text else text
    if '"' in bare or not separator.isascii() or any(builder.converter.units.values()):
        return False
    if (mark is None and "." in text) or mark == separator:
        return False
    is_spaced = separator == separators.SPACES
    try:
        frame = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=r"\s+" if is_spaced else separator,
            header=None,
            decimal=mark or ".",
            converters=dict.fromkeys(builder.wordy, str),
            na_values=cells.gap_spellings(),
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )
    except (ValueError, IndexError, OverflowError):
        return False
    if frame.shape != (len(block), builder.width):
        return False
    # pandas refuses a long row, but pads a short one.
    last = frame[builder.width - 1]
    if (last.isna() | (last == "")).any() and (
        is_spaced
        or bare.count(separator) != len(block) * (builder.width - 1)
        or not all(line.strip(f'{separator} "') for line in block)
    ):
        return False
    numeric = frame[builder.numeric]
    if any(dtype.kind not in "iuf" for dtype in numeric.dtypes):
        return False
    numbers = numeric.to_numpy(float).T
    if np.isinf(numbers).any():
        return False
    texts = [frame[at].tolist() for at in builder.wordy]
    builder.add_block(numbers, texts, range(first_line, first_line + len(block)))
    return True
