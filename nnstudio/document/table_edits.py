"""Edits to the document's table. Rows and columns are those of its sheet, counted from 0."""

import csv
import io
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from itertools import count, product
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from nnstudio.data.encoding import Derived, Encoding, Feature
from nnstudio.data.own import OwnTable
from nnstudio.data.reading import parse_cell, read_text
from nnstudio.data.reading.cells import folded, tidy
from nnstudio.data.roles import Role, guess_roles
from nnstudio.data.sheet import Column, ColumnKind, Sheet
from nnstudio.data.source import DataSource
from nnstudio.document.cases import plain_names
from nnstudio.document.document import Document
from nnstudio.document.learning import progress_of, with_data, with_sample
from nnstudio.document.refitting import with_table
from nnstudio.document.table_view import as_own, check_cell_count
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Indices
from nnstudio.network.edits import with_layer
from nnstudio.numerals import count_of

MOST_TRUTH_INPUTS = 10
_Moving = Callable[[Indices], Indices]  # where rows of the sheet are after an edit, if they stay


def new_table(document: Document) -> Document:
    """No rows, and a column for each input and output neuron, which gets its numbers as typed."""
    inputs, targets = plain_names(document) if len(document.network.layers) > 1 else ("ab", "y")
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
    columns = [
        _with_gaps(each, len(sheet), row + len(block) - len(sheet)) for each in sheet.columns
    ]
    for at in range(width):
        texts = [line[at] if at < len(line) else "" for line in block]
        columns[column + at] = _typed_into(columns[column + at], row, texts)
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
        document, [_with_gaps(each, row, 1) for each in columns], moving=lambda at: at + (at >= row)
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
    alike = (at for at, each in enumerate(columns, 1) if own.roles.get(each.name) == role)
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
    if (old := own.roles.get(name, Role.LEFT_OUT)) == role:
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
    roles = {**own.roles, name: own.roles.get(old, Role.LEFT_OUT)}
    network = document.network
    for at in {0, len(network.layers) - 1} if network.layers else ():
        labels = tuple(name if each == old else each for each in network.layers[at].labels)
        network = with_layer(network, at, replace(network.layers[at], labels=labels))
    data = _with_columns(document, columns, roles).data
    if data and document.data and len(data.original.axes) == len(document.data.original.axes):
        data = data.changed(features=document.data.features)
    encoding = document.encoding and _renamed(document.encoding, old, name)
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
        else _with_gaps(each, length, len(bits) - length)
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
    targets = [each for each in own.sheet.columns if own.roles.get(each.name) == Role.TARGET]
    if len(targets) == 1 and (target := targets[0]).kind is not ColumnKind.NUMBER:
        own = replace(own, classify=None)
    elif len(targets) == 1 and not document.encoding and document.network.sizes[-1:] == (1,):
        # One unscaled output gets the numbers as typed, which as classes is true of 0 and 1 only.
        own = replace(own, classify=set(target.values[~target.missing].tolist()) == {0, 1})
    elif document.encoding and tuple(document.encoding.output_kinds) == own.names(Role.TARGET):
        own = replace(own, classify=bool(document.encoding.classes))  # an edit keeps the task
    return with_table(document, data.changed(own=own, test_rows=held))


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
    roles = {new.name: own.roles.get(was.name, Role.LEFT_OUT) for new, was in pairs}
    return _with_columns(document, columns, roles)


def _gaps(kind: ColumnKind, length: int) -> NDArray[Any]:
    gap = parse_cell(kind, "")
    return np.full(length, gap, object if isinstance(gap, str) else None)


def _with_gaps(column: Column, row: int, added: int) -> Column:
    if added <= 0:
        return column
    parts = column.values[:row], _gaps(column.kind, added), column.values[row:]
    return replace(column, values=np.concatenate(parts))


def _typed_into(column: Column, row: int, texts: Sequence[str]) -> Column:
    """A column with nothing else in it takes the kind of what is typed."""
    rows = slice(row, row + len(texts))
    if np.delete(column.missing, rows).all() and any(map(str.strip, texts)):
        kinds = (ColumnKind.NUMBER, ColumnKind.DATE, ColumnKind.CATEGORY)
        kind = next(each for each in kinds if all(_reads_as(each, text) for text in texts))
        column = Column(column.name, kind, _gaps(kind, len(column.values)))
    values = column.values.copy()
    is_category = column.kind is ColumnKind.CATEGORY
    others = set(np.delete(values, rows).tolist()) if is_category else ()
    spellings = {folded(each): each for each in others}
    for at, text in enumerate(texts, row):
        try:
            cell = parse_cell(column.kind, text)
        except StudioError as error:
            raise StudioError(f"Row {at + 1:,}, {column.name}: {error}") from None
        values[at] = spellings.setdefault(folded(str(cell)), cell) if is_category else cell
    return replace(column, values=values)


def _reads_as(kind: ColumnKind, text: str) -> bool:
    try:
        parse_cell(kind, text)
    except StudioError:
        return False
    return True


def _unused(stem: str, taken: Container[str]) -> str:
    return next(name for number in count(1) if (name := f"{stem} {number}") not in taken)


def _renamed(encoding: Encoding, old: str, new: str) -> Encoding:
    def follow(feature: Feature) -> Feature:
        if isinstance(feature, Derived) and feature.other == old:
            return msgspec.structs.replace(feature, other=new)
        return msgspec.structs.replace(feature, column=new) if feature.column == old else feature

    categories = {new if name == old else name: each for name, each in encoding.categories.items()}
    inputs, outputs = tuple(map(follow, encoding.inputs)), tuple(map(follow, encoding.outputs))
    return Encoding(inputs, outputs, categories, encoding.picture)
