"""The fast path: a block in which each line is empty, or one whole row with plain numbers."""

import io
import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnstudio.data.reading import cells, separators
from nnstudio.data.reading.builder import Builder
from nnstudio.data.reading.lines import Block

_QUOTED = re.compile(rb'"[^"\n]*"')


class Parsed(NamedTuple):
    numbers: NDArray[Any]  # a row for each column of numbers
    texts: list[list[str]]
    lines: NDArray[np.intp]  # of each row


def parse(block: Block, separator: str, builder: Builder) -> Parsed | None:
    """None if any line needs a closer look. Changes nothing, so blocks can run side by side."""
    import pandas as pd

    text, mark = block.content, builder.converter.mark
    if not separator.isascii() or any(builder.converter.units.values()):
        return None
    if (mark is None and b"." in text) or mark == separator:
        return None
    gaps: Any = cells.gap_spellings()
    if builder.wordy:  # words keep their spelling: None can be a category
        gaps = dict.fromkeys(builder.numeric, gaps)
    as_words: dict[Any, Any] = dict.fromkeys(builder.wordy, object)
    try:
        frame = pd.read_csv(
            io.BytesIO(text),
            sep=r"\s+" if separator == separators.SPACES else separator,
            header=None,
            decimal=mark or ".",
            dtype=as_words or None,
            na_values=gaps,
            keep_default_na=False,
            skipinitialspace=b" " in text,  # slows pandas by a quarter
            low_memory=False,
        )
    except (ValueError, IndexError, OverflowError):
        return None
    lines = np.arange(block.lines) if len(frame) == block.lines else _filled_lines(text)
    if frame.shape != (len(lines), builder.width):
        return None
    # pandas refuses a long row, but pads a short one and keeps one of bare separators.
    ends = frame[0], frame[builder.width - 1]
    first, last = (each == "" if each.dtype == object else each.isna() for each in ends)
    if last.any() and not _has_every_cell(text, separator, *frame.shape):
        return None
    if (first & last).any() and _has_bare_row(text, separator):
        return None
    numeric = frame[builder.numeric] if builder.wordy else frame
    if any(dtype.kind not in "iuf" for dtype in numeric.dtypes):
        return None
    numbers = numeric.to_numpy().T
    if numbers.dtype.kind == "i" and numbers.size and numbers.min() >= 0:
        numbers = numbers.astype(np.min_scalar_type(numbers.max()))  # pixels wait as bytes
    elif np.isinf(numbers).any():
        return None
    return Parsed(numbers, [frame[at].tolist() for at in builder.wordy], block.first + lines)


def _filled_lines(text: bytes) -> NDArray[np.intp]:
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
    return np.flatnonzero(np.diff(ends, prepend=-1) > 1)


def _has_every_cell(text: bytes, separator: str, rows: int, width: int) -> bool:
    unquoted = _QUOTED.sub(b"", text)
    if separator == separators.SPACES or b'"' in unquoted:
        return False
    return unquoted.count(ord(separator)) == rows * (width - 1)


def _has_bare_row(text: bytes, separator: str) -> bool:
    return not all(line.strip(f'{separator} "') for line in text.decode().split("\n") if line)
