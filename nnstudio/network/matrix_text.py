"""Matrices as spreadsheets and NumPy write them. NaN stands for a blank cell."""

import math
import re

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array
from nnstudio.numerals import count_of, parse_number

MOST_CELLS = 1 << 18  # text for more would hold up the window, and swamp a spreadsheet
_LONGEST_CELL = 32
# Brackets, perhaps inside a call such as `array(…, dtype=float32)`.
_PRINTOUT = re.compile(r"(?:[\w.]+\(\s*)?(\[.*\])\s*(?:,\s*\w+=[^\[\]]*|\))?", re.DOTALL)
_ROW = re.compile(r"\[([^\[\]]*)\]")


def write_matrix(values: Array) -> str:
    """Tab-separated values that read back exactly."""
    _check_count(values.size)
    lines = (
        "\t".join("" if math.isnan(each) else repr(each).removesuffix(".0") for each in line)
        for line in values.tolist()
    )
    return "\n".join(lines) + ("\n" if values.size > 1 else "")


def read_matrix(text: str) -> Array:
    """A two-dimensional array, or a one-dimensional one for a printout such as `[1. 2.]`."""
    if len(text) > MOST_CELLS * _LONGEST_CELL:
        raise StudioError(f"That text is too long. Paste up to {MOST_CELLS:,} cells at a time.")
    if not text.strip():
        raise StudioError("The clipboard holds no numbers.")
    if "..." in text or "…" in text:
        raise StudioError(
            "This printout leaves out values with “...”. Print array.tolist() to get them all."
        )
    if "[" not in text:
        return _numbers(_spreadsheet_cells(text))
    printout = _PRINTOUT.fullmatch(text.strip())
    # With each row of numbers written r, a vector is r and a matrix is [rr…].
    outline = re.sub(r"[\s,]", "", _ROW.sub("r", printout[1])) if printout else ""
    if not printout or not re.fullmatch(r"r|\[r+\]", outline):
        raise StudioError("This is not a whole printout of a matrix, such as [[1. 2.] [3. 4.]].")
    values = _numbers([line.replace(",", " ").split() for line in _ROW.findall(printout[1])])
    return values[0] if outline == "r" else values


def _spreadsheet_cells(text: str) -> list[list[str]]:
    if "\t" in text:
        return [line.split("\t") for line in text.splitlines()]
    # Without tabs, a comma parts cells only before a space: 0,5 is a half.
    return [re.split(r" ?; ?|,? ", re.sub(" +", " ", line.strip())) for line in text.splitlines()]


def _numbers(lines: list[list[str]]) -> Array:
    width = len(lines[0])
    if not width:
        raise StudioError("The clipboard holds no numbers.")
    _check_count(len(lines) * width)
    values = np.empty((len(lines), width))
    for row, line in enumerate(lines):
        if len(line) != width:
            raise StudioError(
                f"Row {row + 1} has {count_of(len(line), 'value')}, but row 1 has {width:,}."
            )
        values[row] = [_number(cell, row, column) for column, cell in enumerate(line)]
    return values


def _number(cell: str, row: int, column: int) -> float:
    try:
        if "_" not in cell and math.isfinite(value := float(cell.replace(",", "."))):
            return value
    except ValueError:
        pass  # fractions, typeset signs and mistakes take the slow way
    try:
        return parse_number(cell) if cell.strip() else math.nan
    except StudioError as error:
        raise StudioError(f"Row {row + 1}, column {column + 1}: {error}") from None


def _check_count(count: int) -> None:
    if count > MOST_CELLS:
        raise StudioError(f"That is {count:,} cells. The clipboard takes {MOST_CELLS:,} at a time.")
