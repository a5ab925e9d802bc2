"""A document's data to the schema's entries and back: a table goes inside, or is referred to."""

import os
import re
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from nnstudio.data.own import OwnTable
from nnstudio.data.sheet import Column, ColumnKind, ReadOptions, Sheet
from nnstudio.data.source import DataSource
from nnstudio.data.table_file import TableFile
from nnstudio.data.values import GAP, dates_of
from nnstudio.document.file_format.parsing import decode
from nnstudio.document.file_format.schema import (
    MAX_CARRIED_CELLS,
    ColumnEntry,
    DataEntry,
    TableEntry,
)
from nnstudio.errors import StudioError, prefixed
from nnstudio.numerals import count_of

_CELLS_AT_ONCE = 4000
_SETTINGS = [name for name in DataEntry.__struct_fields__ if name != "table"]
_POINT_ZERO = re.compile(rb"\.0(?<!-0\.0)(?=[,\]])")  # as -0, −0.0 would lose its sign
_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # how Python spells such bytes in a path
# An edit leaves most columns as they were, and a recovery copy follows every edit.
_WRITTEN: WeakKeyDictionary[Column, msgspec.Raw] = WeakKeyDictionary()


def write_data(data: DataSource, folder: Path | None) -> DataEntry:
    settings = {name: getattr(data, name) for name in _SETTINGS}
    return DataEntry(**settings, table=_write_table(data.own, folder) if data.own else None)


def read_data(entry: DataEntry, folder: Path | None) -> DataSource:
    own = _read_table(entry.table, folder) if entry.table else None
    with prefixed("data"):
        return DataSource(**{name: getattr(entry, name) for name in _SETTINGS}, own=own)


def _is_worth_carrying(file: TableFile) -> bool:
    """Whether the cells are few, or could not be read from the file again."""
    sheet = file.sheet
    if sheet is None:
        return False
    is_small = len(sheet) * len(sheet.columns) <= MAX_CARRIED_CELLS
    return is_small or file.is_outdated or bool(_NOT_UTF8.search(str(file.path)))


def _write_table(own: OwnTable, folder: Path | None) -> TableEntry:
    entry = TableEntry(title=own.title, picture=own.picture, classify=own.classify, columns=[])
    sheet, file = own.sheet, own.file
    if file is None or _is_worth_carrying(file):
        entry.columns = [
            ColumnEntry(each.name, own.role_of(each.name), each.kind, _cells(each))
            for each in sheet.columns
        ]
        if (habits := own.options.habits) != ReadOptions():
            entry.reading = habits
    else:
        entry.path, entry.checksum = _path_from(folder, file.path), file.checksum
        entry.reading = file.options
        entry.columns = [ColumnEntry(name, role) for name, role in own.roles.items()]
    return entry


def _path_from(folder: Path | None, path: Path) -> str:
    if folder is None or folder.drive != path.drive:
        return path.as_posix()
    real = Path(os.path.realpath(path.parent), path.name)  # `..` does not go back over a link
    return Path(os.path.relpath(real, folder)).as_posix()


def _cells(column: Column) -> msgspec.Raw:
    """In stretches, so that saving in the background never holds Python's lock for long."""
    if column not in _WRITTEN:
        starts = range(0, len(column.values), _CELLS_AT_ONCE)
        parts = (replace(column, values=column.values[at : at + _CELLS_AT_ONCE]) for at in starts)
        cells = b",".join(_json_list(each)[1:-1] for each in parts)
        _WRITTEN[column] = msgspec.Raw(b"[" + cells + b"]")
    return _WRITTEN[column]


def _json_list(column: Column) -> bytes:
    if column.kind is ColumnKind.DATE:
        stamps = np.where(column.missing, GAP, column.values.astype(str)).tolist()
        return msgspec.json.encode([each.removesuffix("T00:00:00") for each in stamps])
    text = msgspec.json.encode(column.values.tolist())  # NaN becomes null
    return _POINT_ZERO.sub(b"", text) if column.kind is ColumnKind.NUMBER else text


def _read_table(entry: TableEntry, folder: Path | None) -> OwnTable:
    roles = {column.name: column.role for column in entry.columns}
    if len(roles) < len(entry.columns):
        raise StudioError("data.table.columns has two columns of one name.")
    reading = entry.reading or ReadOptions()
    own = OwnTable(Sheet((), reading), roles, entry.title, entry.picture, entry.classify)
    if entry.path is not None:
        if "\0" in entry.path or any(len(column.cells) for column in entry.columns):
            raise StudioError("data.table.path must name a file, and leaves no place for cells.")
        path = Path(folder or "", entry.path)
        return replace(own, content=TableFile(path, reading, entry.checksum))
    columns: list[Column] = []
    for at, each in enumerate(entry.columns):
        place = f"data.table.columns[{at}].cells"
        columns.append(_read_column(place, each))
        if (count := len(columns[-1].values)) != (rows := len(columns[0].values)):
            raise StudioError(
                f"{place} has {count_of(count, 'value')}, not {rows:,} like the first."
            )
    return own.with_sheet(Sheet(tuple(columns)))


def _read_column(place: str, entry: ColumnEntry) -> Column:
    cells = entry.cells if len(entry.cells) else msgspec.Raw(b"[]")
    if entry.kind is ColumnKind.NUMBER:
        numbers = decode(cells, list[float | None], place)
        return Column(entry.name, entry.kind, np.array(numbers, float))
    words = [each or GAP for each in decode(cells, list[str | None], place)]
    if entry.kind is not ColumnKind.DATE:
        return Column(entry.name, entry.kind, np.array(words, object))
    try:
        return Column(entry.name, entry.kind, dates_of(words))
    except ValueError:
        raise StudioError(f"{place} must be dates, such as 2024-03-31.") from None
