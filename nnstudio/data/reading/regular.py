"""The fast path: a block in which each line is one whole row with plain numbers."""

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


def parse(block: Block, separator: str, builder: Builder) -> Parsed | None:
    """None if any line needs a closer look. Changes nothing, so blocks can run side by side."""
    import pandas as pd

    text, mark = block.content, builder.converter.mark
    bare = _QUOTED.sub(b"", text) if b'"' in text else text
    if b'"' in bare or not separator.isascii() or any(builder.converter.units.values()):
        return None
    if (mark is None and b"." in text) or mark == separator:
        return None
    is_spaced = separator == separators.SPACES
    gaps: Any = cells.gap_spellings()
    if builder.wordy:  # words keep their spelling: None can be a category
        gaps = dict.fromkeys(builder.numeric, gaps)
    as_words: dict[Any, Any] = dict.fromkeys(builder.wordy, object)
    try:
        frame = pd.read_csv(
            io.BytesIO(text),
            sep=r"\s+" if is_spaced else separator,
            header=None,
            decimal=mark or ".",
            dtype=as_words or None,
            na_values=gaps,
            keep_default_na=False,
            skipinitialspace=b" " in text,  # slows pandas by a quarter
            skip_blank_lines=False,
            low_memory=False,
        )
    except (ValueError, IndexError, OverflowError):
        return None
    if frame.shape != (block.lines, builder.width):
        return None
    # pandas refuses a long row, but pads a short one and keeps a blank one.
    last = frame[builder.width - 1]
    if (last.isna() if builder.width - 1 in builder.numeric else last == "").any() and (
        is_spaced
        or bare.count(ord(separator)) != block.lines * (builder.width - 1)
        or not all(line.strip(f'{separator} "') for line in text[:-1].decode().split("\n"))
    ):
        return None
    numeric = frame[builder.numeric] if builder.wordy else frame
    if any(dtype.kind not in "iuf" for dtype in numeric.dtypes):
        return None
    numbers = numeric.to_numpy().T
    if numbers.dtype.kind == "i" and numbers.size and numbers.min() >= 0:
        numbers = numbers.astype(np.min_scalar_type(numbers.max()))  # pixels wait as bytes
    elif np.isinf(numbers).any():
        return None
    return Parsed(numbers, [frame[at].tolist() for at in builder.wordy])
