"""The fast path: a block in which each line is empty, or one whole row with plain numbers."""

import io
import re
from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnstudio.data.reading import cells, separators
from nnstudio.data.reading.builder import Builder
from nnstudio.data.reading.lines import Block

if TYPE_CHECKING:
    import pandas as pd

_QUOTED = re.compile(rb'"[^"\n]*"')


class Parsed(NamedTuple):
    numbers: NDArray[Any]  # a row for each column of numbers
    texts: list[list[str]]
    lines: NDArray[np.intp]  # of each row


def parse(block: Block, separator: str, builder: Builder) -> Parsed | None:
    """None if any line needs a closer look. Changes nothing, so blocks can run side by side."""
    text, mark = block.content, builder.converter.mark
    if not separator.isascii() or any(builder.converter.units.values()):
        return None
    if (mark is None and b"." in text) or mark == separator:
        return None
    # pandas takes time over each spelling of a gap, so those already met are tried first.
    frame = _frame(text, separator, builder, builder.converter.gaps)
    if frame is None:
        frame = _frame(text, separator, builder, cells.gap_spellings())
    if frame is None:
        return None
    lines = np.arange(block.lines) if len(frame) == block.lines else _filled_lines(text)
    if len(frame) != len(lines):
        return None
    numbers = (frame[builder.numeric] if builder.wordy else frame).to_numpy().T
    texts = {at: frame[at].to_numpy() for at in builder.wordy}
    if np.isinf(numbers).any():
        return None
    # pandas refuses a long row, but pads a short one and keeps one of bare separators.
    lacks_first, lacks_last = (
        texts[at] == "" if at in texts else np.isnan(numbers[end])
        for at, end in ((0, 0), (builder.width - 1, -1))
    )
    if lacks_last.any() and not _has_every_cell(text, separator, *frame.shape):
        return None
    if (lacks_first & lacks_last).any() and _has_bare_row(text, separator):
        return None
    return Parsed(numbers, [each.tolist() for each in texts.values()], block.first + lines)


def _frame(
    text: bytes, separator: str, builder: Builder, gaps: Collection[str]
) -> "pd.DataFrame | None":
    """None unless the columns are all there, and those of numbers hold nothing else."""
    import pandas as pd

    # Words keep their spelling: None can be a category.
    na_values: Any = dict.fromkeys(builder.numeric, gaps) if builder.wordy else gaps
    as_words: dict[Any, Any] = dict.fromkeys(builder.wordy, object)
    try:
        frame = pd.read_csv(
            io.BytesIO(text),
            sep=r"\s+" if separator == separators.SPACES else separator,
            header=None,
            decimal=builder.converter.mark or ".",
            dtype=as_words or None,
            na_values=na_values,
            keep_default_na=False,
            skipinitialspace=b" " in text,  # slows pandas by a quarter
            low_memory=False,
        )
    except (ValueError, IndexError, OverflowError):
        return None
    kinds = [dtype.kind for dtype in frame.dtypes]
    is_regular = len(kinds) == builder.width and all(kinds[at] in "iuf" for at in builder.numeric)
    return frame if is_regular else None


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
