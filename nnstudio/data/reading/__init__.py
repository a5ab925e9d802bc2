"""Files and pasted text as sheets."""

import io
from pathlib import Path

import numpy as np

from nnstudio.data.reading.problems import ReadingError
from nnstudio.data.sheet import Column, ColumnKind, ReadOptions, Report, Sheet
from nnstudio.numerals import parse_number

__all__ = ["TABLE_SUFFIXES", "ReadingError", "parse_cell", "read_table", "read_text"]

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".gz", ".xlsx", ".xls", ".ods")
_GUESS = ReadOptions()


def read_table(path: Path, options: ReadOptions = _GUESS, report: Report | None = None) -> Sheet:
    return read_text(path.read_text(), options)


def read_text(text: str, options: ReadOptions = _GUESS) -> Sheet:
    import pandas as pd

    header = options.header if options.header is not None else not text[:1].isdigit()
    frame = pd.read_csv(io.StringIO(text), sep=None, engine="python", header=0 if header else None)
    columns = []
    for at, (label, cells) in enumerate(frame.items(), 1):
        name = str(label) if header else f"column {at}"
        if cells.dtype.kind in "if":
            columns.append(Column(name, ColumnKind.NUMBER, cells.to_numpy(float)))
        else:
            columns.append(Column(name, ColumnKind.CATEGORY, cells.fillna("").to_numpy(object)))
    return Sheet(tuple(columns), ReadOptions(header=header))


def parse_cell(kind: ColumnKind, text: str) -> float | np.datetime64 | str:
    text = text.strip()
    if kind is ColumnKind.NUMBER:
        return parse_number(text) if text else np.nan
    return np.datetime64(text, "s") if kind is ColumnKind.DATE else text
