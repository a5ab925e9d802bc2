"""Edits to the batch: several cases, in the data's own units, that go through as one matrix."""

import csv
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnstudio.data.reading import parse_cell
from nnstudio.data.reading.cells import is_ambiguous
from nnstudio.data.reading.separators import split
from nnstudio.data.sheet import ColumnKind
from nnstudio.data.values import Cell
from nnstudio.document.document import Document
from nnstudio.document.file_format.schema import MAX_BATCH_ROWS
from nnstudio.document.learning.feeding import case_of, encoding_in_use
from nnstudio.document.lessons.backprop import with_target_of_row
from nnstudio.errors import StudioError, prefixed
from nnstudio.network.arrays import Seed
from nnstudio.network.matrix_text import MOST_CELLS, read_matrix
from nnstudio.network.trace import as_rows
from nnstudio.numerals import count_of

Case = tuple[Cell, ...]


def rows_of(document: Document) -> tuple[Case, ...]:
    """An empty batch stands for the current input alone."""
    return document.batch or (document.current_case,)


def with_batch(document: Document, rows: Sequence[Case]) -> Document:
    """Replace the batch. Raises `StudioError` unless the network can take every row."""
    _check_count(len(rows))
    if rows:
        as_rows(document.network, document.encode(rows))
    return document if tuple(rows) == document.batch else replace(document, batch=tuple(rows))


def add_row(document: Document) -> Document:
    """One more row, which starts as a copy of the current input."""
    return with_batch(document, (*rows_of(document), document.current_case))


def remove_row(document: Document, row: int) -> Document:
    return with_batch(document, document.batch[:row] + document.batch[row + 1 :])


def pick_row(document: Document, row: int) -> Document:
    """Make one row the current input. If the data holds it, a target that is set follows it."""
    case = rows_of(document)[row]
    if case == document.current_case:
        return document
    return with_target_of_row(replace(document, case=case))


def set_cell(document: Document, row: int, position: int, value: Cell) -> Document:
    """Change one value. Its row becomes the current input."""
    edited = pick_row(document, row).with_input(position, value)
    if not document.batch:
        return edited
    return with_batch(edited, (*document.batch[:row], edited.case, *document.batch[row + 1 :]))


def take_from_data(document: Document, count: int, seed: Seed = 0) -> Document:
    """Replace the batch with rows of the data, drawn at random and kept in the data's order."""
    encoding_in_use(document)  # refuses data that does not fit
    assert document.data is not None
    table = document.data.table
    drawn = np.random.default_rng(seed).choice(len(table), min(count, len(table)), replace=False)
    rows = [case_of(document, at) for at in sorted(drawn)]
    return pick_row(with_batch(document, rows), 0)


def paste_rows(document: Document, text: str) -> Document:
    """Add a row for each line of a table, or of a NumPy printout."""
    if text.lstrip().startswith(("[", "array(")):
        rows = [tuple(row) for row in np.atleast_2d(read_matrix(text)).tolist()]
    else:
        rows = _read_table(document, text)
    return pick_row(with_batch(document, (*document.batch, *rows)), len(document.batch))


def _read_table(document: Document, text: str) -> list[Case]:
    lines = [line for line in text.splitlines() if line.strip()]
    if not lines:
        raise StudioError("The clipboard holds no rows.")
    _check_count(len(document.batch) + len(lines))
    width = len(document.current_case)
    if len(lines) * width > MOST_CELLS:
        raise StudioError(f"Paste up to {MOST_CELLS:,} cells at a time.")
    # A comma parts cells only if nothing else does, and there are cells to part: 0,5 is a half.
    separator = next((mark for mark in "\t;," if mark in text), None) if width > 1 else "\t"
    rows = [_cells(line, separator, width) for line in lines]
    if "," in text:
        _check_commas(document, rows)
    return [_read_row(document, row, at) for at, row in enumerate(rows, 1)]


def _cells(line: str, separator: str | None, width: int) -> list[str]:
    try:
        cells = next(split([line], separator)) if separator else line.split()
    except csv.Error:
        raise StudioError("The clipboard has a cell that is too long.") from None
    return cells if any(map(str.strip, cells[width:])) else cells[:width]


def _check_commas(document: Document, rows: list[list[str]]) -> None:
    """1,250 is 1.25 only where another number shows that commas are decimal marks."""
    encoding = document.encoding
    names = encoding.input_columns if encoding else ()
    wordy = {at for at, name in enumerate(names) if encoding and name in encoding.categories}
    with_comma = [
        (row, cell.strip())
        for row, cells in enumerate(rows, 1)
        for at, cell in enumerate(cells)
        if "," in cell and at not in wordy
    ]
    if with_comma and all(is_ambiguous(cell) for _, cell in with_comma):
        row, cell = with_comma[0]
        with prefixed(f"Row {row}"):
            parse_cell(ColumnKind.NUMBER, cell)  # refuses it, with the two ways to write it


def _read_row(document: Document, cells: list[str], number: int) -> Case:
    if len(cells) != (width := len(document.current_case)):
        raise StudioError(
            f"Row {number} has {count_of(len(cells), 'value')}, but the network takes {width:,}."
        )
    with prefixed(f"Row {number}"):
        return tuple(document.read_cell(at, cell) for at, cell in enumerate(cells))


def _check_count(count: int) -> None:
    if count > MAX_BATCH_ROWS:
        raise StudioError(f"A batch holds up to {MAX_BATCH_ROWS} rows; this would be {count:,}.")
