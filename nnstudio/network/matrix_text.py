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
_CSV_CELL = re.compile(r',("[^"]*+"(?=,|$)|[^,]*+)')
_SEVERAL_MARKS = re.compile(r",[^\s,.]*+[,.]|\.[^\s,.]*+,\S")
_GROUPED = re.compile(r"\S?\d{1,3}(?:(?:,\d{3})++(?:\.\d*+)?|(?:\.\d{3})++,\d*+)")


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
        lines = _spreadsheet_cells(text)
        if "," in text and "." in text:
            _check_one_mark(lines)
        return _numbers(lines)
    printout = _PRINTOUT.fullmatch(text.strip())
    # With each row of numbers written r, a vector is r and a matrix is [rr…].
    outline = re.sub(r"[\s,]", "", _ROW.sub("r", printout[1])) if printout else ""
    if not printout or not re.fullmatch(r"r|\[r+\]", outline):
        raise StudioError("This is not a whole printout of a matrix, such as [[1. 2.] [3. 4.]].")
    values = _numbers([line.replace(",", " ").split() for line in _ROW.findall(printout[1])])
    return values[0] if outline == "r" else values


def _spreadsheet_cells(text: str) -> list[list[str]]:
    lines = text.splitlines()
    if "\t" in text:
        rows = [line.split("\t") for line in lines]
    elif ";" not in text and any(map(_is_comma_separated, lines)):
        rows = [_CSV_CELL.findall(f",{line}") for line in lines]
    else:  # a comma parts cells only before a space: 0,5 is a half
        rows = [re.split(r" ?; ?|,? ", re.sub(" +", " ", line.strip())) for line in lines]
    if '"' in text:  # only after splitting, so that "0,5" stays one cell
        rows = [[cell.strip('"') for cell in row] for row in rows]
    if all(len(row) == 1 for row in rows):
        return rows  # in one column, an empty line is a blank cell
    return [row for row in rows if len(row) > 1 or row[0].strip()]


def _is_comma_separated(line: str) -> bool:
    """Whether its commas can be neither decimal marks nor those of 1,200.5."""
    if "," not in line or len(words := line.split()) != 1:
        return False
    return bool(_SEVERAL_MARKS.search(words[0])) and not _GROUPED.fullmatch(words[0])


def _check_one_mark(lines: list[list[str]]) -> None:
    """Beside 0.5, the comma of 1,200 is hardly a decimal mark."""
    for row, line in enumerate(lines, 1):
        for column, cell in enumerate(line, 1):
            if "," in cell:
                raise StudioError(
                    f"Row {row}, column {column}: “{cell[:40]}” has a comma, and points are used "
                    "too. Use one decimal mark, and no thousands separators."
                )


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
