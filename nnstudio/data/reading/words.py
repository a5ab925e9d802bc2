"""A column's cells as codes, so that each distinct text is kept, and later converted, once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnstudio.data.reading import cells


class Distinct(NamedTuple):
    texts: list[str]  # tidied, in the order in which they first appear
    lines: list[int]  # where each first appears
    codes: NDArray[np.int32]  # for each cell, its place in `texts`


class Words:
    def __init__(self) -> None:
        self._places: defaultdict[str, int] = defaultdict(count().__next__)
        self._codes: list[NDArray[np.int32]] = []

    def add(self, texts: Sequence[str]) -> NDArray[np.int32]:
        codes = np.fromiter(map(self._places.__getitem__, texts), np.int32, len(texts))
        self._codes.append(codes)
        return codes

    def distinct(self, lines: NDArray[np.intp]) -> Distinct:
        """`lines` has the line of each cell that was added."""
        texts, codes = list(self._places), np.concatenate(self._codes)
        together = " ".join(filter(None, texts))
        if cells.tidy(together) != together:
            tidied = Words()
            codes = tidied.add(list(map(cells.tidy, texts)))[codes]
            texts = list(tidied._places)
        # Codes are handed out in order, so a text is new where the highest code so far rises.
        firsts = np.maximum.accumulate(codes).searchsorted(np.arange(len(texts), dtype=np.int32))
        return Distinct(texts, lines[firsts].tolist(), codes)
