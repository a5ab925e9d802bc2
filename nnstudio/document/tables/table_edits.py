"""Edits to the document's table. Rows and columns are those of its sheet, counted from 0."""

import csv
import io
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from itertools import count, product

import msgspec
import numpy as np

from nnstudio.data.column_edits import typed_into, with_gaps
from nnstudio.data.own import OwnTable
from nnstudio.data.reading import read_text
from nnstudio.data.reading.cells import tidy
from nnstudio.data.roles import Role, guess_roles
from nnstudio.data.sheet import Column, ColumnKind, Sheet
from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.learning.feeding import plain_names, with_sample
from nnstudio.document.learning.fitting import with_data
from nnstudio.document.learning.jobs import progress_of
from nnstudio.document.tables.refitting import with_table
from nnstudio.document.tables.table_view import as_own, check_cell_count
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Indices
from nnstudio.network.edits import with_layer
from nnstudio.numerals import count_of

MOST_TRUTH_INPUTS = 10
_Moving = Callable[[Indices], Indices]  # where rows of the sheet are after an edit, if they stay


def new_table(document: Document) -> Document:
    """No rows, and a column for each input and output neuron, which gets its numbers as typed."""
    has_ends = len(document.network.layers) > 1
    inputs, targets = plain_names(document) if has_ends else (["a", "b"], ["y"])
    roles = dict.fromkeys(inputs, Role.INPUT) | dict.fromkeys(targets, Role.TARGET)
    sheet = Sheet(tuple(Column(name, ColumnKind.NUMBER, np.empty(0)) for name in roles))
    if document.encoding:
        document = replace(document, encoding=None, case=(), batch=())
    own = OwnTable(sheet, roles, "Typed table")
    return with_data(document, (document.data or DataSource(own=own)).changed(own=own, features=()))


def pick(document: Document, row: int) -> Document:
    """Put a row on the canvas."""
    found = np.flatnonzero(_own(document).kept_rows == row)
    if not len(found):
        raise StudioError(f"Row {row + 1:,} is set aside, because it has no target.")
    return with_sample(document, int(found[0]))


def write(document: Document, row: int, column: int, block: Sequence[Sequence[str]]) -> Document:
    """Type texts into the cells from (row, column) on. The table gains the rows that it needs."""
    sheet, width = _own(document).sheet, max(map(len, block))
    if (room := len(sheet.columns) - column) < width:
        raise StudioError(f"That is {count_of(width, 'column')}, but there is room for {room:,}.")
    check_cell_count(len(block) * width)
    columns = [with_gaps(each, len(sheet), row + len(block) - len(sheet)) for each in sheet.columns]
    for at in range(width):
        texts = [line[at] if at < len(line) else "" for line in block]
        columns[column + at] = typed_into(columns[column + at], row, texts)
    return _with_columns(document, columns)


def paste(document: Document, row: int, column: int, text: str) -> Document:
    """Cells copied from a spreadsheet. A table with no rows takes a whole one, names and all."""
    if not text.strip():
        raise StudioError("The clipboard holds no cells.")
    check_cell_count(text.count("\n") + text.count("\t"))
    own = _own(document)
    if not len(own.sheet) and not column and "\n" in text.strip():
        sheet = read_text(text)
        if len(sheet.columns) >= len(own.sheet.columns):
            return _replaced(document, sheet)
    try:
        block = list(csv.reader(io.StringIO(text, newline=""), "excel-tab"))
    except csv.Error as error:
        raise StudioError(f"The clipboard could not be read as cells: {error}.") from None
    return write(document, row, column, block)


def clear(document: Document, rows: range, columns: range) -> Document:
    if not rows:
        return document
    check_cell_count(len(rows) * len(columns))
    return write(document, rows.start, columns.start, [[""] * len(columns)] * len(rows))


def insert_row(document: Document, row: int) -> Document:
    columns = _own(document).sheet.columns
    return _with_columns(
        document, [with_gaps(each, row, 1) for each in columns], moving=lambda at: at + (at >= row)
    )


def remove_rows(document: Document, rows: range) -> Document:
    if not rows:
        return document
    columns, span = _own(document).sheet.columns, slice(rows.start, rows.stop)
    kept = [replace(each, values=np.delete(each.values, span)) for each in columns]

    def moving(at: Indices) -> Indices:
        return np.concatenate([at[at < rows.start], at[at >= rows.stop] - len(rows)])

    return _with_columns(document, kept, moving=moving)


def add_column(document: Document, role: Role) -> Document:
    """An empty column, after the last of its role."""
    own = _own(document)
    columns = list(own.sheet.columns)
    name = _unused(str(role), {each.name for each in columns})
    alike = (at for at, each in enumerate(columns, 1) if own.role_of(each.name) == role)
    added = Column(name, ColumnKind.NUMBER, np.full(len(own.sheet), np.nan))
    columns.insert(max(alike, default=len(columns)), added)
    return _with_columns(document, columns, {**own.roles, name: role})


def remove_columns(document: Document, places: range) -> Document:
    kept = [each for at, each in enumerate(_own(document).sheet.columns) if at not in places]
    if not kept:
        raise StudioError("A table needs at least one column.")
    return _with_columns(document, kept)


def set_role(document: Document, column: int, role: Role) -> Document:
    own = _own(document)
    name = own.sheet.columns[column].name
    if (old := own.role_of(name)) == role:
        return document
    classify = None if Role.TARGET in (old, role) else own.classify
    return _with_own(document, replace(own, roles={**own.roles, name: role}, classify=classify))


def rename(document: Document, column: int, name: str) -> Document:
    """The encoding, and the neurons that were named after the column, follow it."""
    own, name = _own(document), tidy(name)
    columns = list(own.sheet.columns)
    if name == (old := columns[column].name):
        return document
    if not name or name in {each.name for each in columns}:
        raise StudioError("A column needs a name that no other column has.")
    columns[column] = replace(columns[column], name=name)
    roles = {**own.roles, name: own.role_of(old)}
    network = document.network
    for at in {0, len(network.layers) - 1} if network.layers else ():
        labels = tuple(name if each == old else each for each in network.layers[at].labels)
        network = with_layer(network, at, replace(network.layers[at], labels=labels))
    data = _with_columns(document, columns, roles).data
    if data and document.data and len(data.original.axes) == len(document.data.original.axes):
        data = data.changed(features=document.data.features)
    encoding = document.encoding
    if encoding and name not in encoding.column_names:  # else it stands in for a removed column
        before, encoding = encoding.input_labels, encoding.renamed(old, name)
        named = zip(network.layers[0].labels, before, encoding.input_labels, strict=True)
        labels = tuple(new if label == usual else label for label, usual, new in named)
        network = with_layer(network, 0, replace(network.layers[0], labels=labels))
    return replace(document, network=network, data=data, encoding=encoding)


def fill_truth_table(document: Document) -> Document:
    """Write every combination of 0 and 1 into the inputs, counting up from the first row."""
    own = _own(document)
    inputs = own.names(Role.INPUT)
    if not 0 < len(inputs) <= MOST_TRUTH_INPUTS:
        raise StudioError(f"A truth table can be filled in for 1 to {MOST_TRUTH_INPUTS} inputs.")
    bits = np.array(list(product((0.0, 1.0), repeat=len(inputs))))
    if (length := len(own.sheet)) > len(bits):
        raise StudioError(f"The table has more rows than the {len(bits):,} combinations.")
    columns = [
        Column(each.name, ColumnKind.NUMBER, bits[:, inputs.index(each.name)])
        if each.name in inputs
        else with_gaps(each, length, len(bits) - length)
        for each in own.sheet.columns
    ]
    return _with_columns(document, columns)


def _own(document: Document) -> OwnTable:
    if document.data is None or not document.data.is_loaded:
        raise StudioError("There is no table to edit.")
    return as_own(document.data)


def _with_columns(
    document: Document,
    columns: Sequence[Column],
    roles: Mapping[str, Role] | None = None,
    *,
    moving: _Moving | None = None,
) -> Document:
    own = _own(document)
    kept = {each.name: (roles or own.roles).get(each.name, Role.LEFT_OUT) for each in columns}
    return _with_own(document, own.with_sheet(Sheet(tuple(columns)), kept), moving)


def _with_own(document: Document, own: OwnTable, moving: _Moving | None = None) -> Document:
    data, held = document.data, _held_out(document, moving)
    assert data is not None  # or there would have been no table to edit
    if data.own is None:
        data = msgspec.structs.replace(
            data, name="", noise=None, size=None, painted=(), erased=(), own=as_own(data)
        )
    own = replace(own, classify=_classifies(document, own))
    return with_table(document, data.changed(own=own, test_rows=held))


def _classifies(document: Document, own: OwnTable) -> bool | None:
    """`OwnTable.classify` for an edited table, so that an edit keeps the network's task."""
    targets, encoding = own.columns_with(Role.TARGET), document.encoding
    if len(targets) == 1:
        (target,) = targets
        if target.kind is not ColumnKind.NUMBER:
            return None
        if encoding is None and document.network.sizes[-1:] == (1,):
            # One unscaled output gets the numbers as typed, and of classes only 0 and 1 stay so.
            return set(target.values[~target.missing].tolist()) == {0, 1}
    if encoding and tuple(encoding.output_kinds) == own.names(Role.TARGET):
        return bool(encoding.classes)
    return own.classify


def _held_out(document: Document, moving: _Moving | None) -> tuple[int, ...] | None:
    """The test rows, once the network is trained: a new split would test on rows it has seen."""
    data, own = document.data, _own(document)
    if not (data and progress_of(document).epoch and len(own.sheet)):
        return None
    listed = data.test_rows
    rows = own.kept_rows[data.split.test] if listed is None else np.array(listed, np.intp)
    return tuple((moving(rows) if moving else rows).tolist())


def _replaced(document: Document, sheet: Sheet) -> Document:
    own = _own(document)
    columns, old = sheet.columns, own.sheet.columns
    if len(columns) != len(old):
        guesses = guess_roles(sheet, smart=True)
        return _with_columns(document, columns, {name: g.role for name, g in guesses.items()})
    if not sheet.options.header:
        columns = tuple(replace(new, name=was.name) for new, was in zip(columns, old, strict=True))
    pairs = zip(columns, old, strict=True)
    roles = {new.name: own.role_of(was.name) for new, was in pairs}
    return _with_columns(document, columns, roles)


def _unused(stem: str, taken: Container[str]) -> str:
    return next(name for number in count(1) if (name := f"{stem} {number}") not in taken)
