"""Rows to predict on: the document's own data, or another table matched to the network."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from nnstudio.data.cell_texts import cell_text
from nnstudio.data.column_edits import parse_at
from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Scaled
from nnstudio.data.reading import read_table, with_codes
from nnstudio.data.reading.cells import folded
from nnstudio.data.sheet import Column, ColumnKind, ReadOptions, Report, Sheet
from nnstudio.data.source import habits_of
from nnstudio.data.table import Table
from nnstudio.data.values import GAP
from nnstudio.document.document import Document
from nnstudio.document.evaluation.results import Rows
from nnstudio.document.learning.feeding import encoding_in_use, misfit, plain_names, with_sample
from nnstudio.document.tables.table_view import as_own
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, Indices
from nnstudio.numerals import MINUS, count_of, listed

_GUESS = ReadOptions()
_PLAIN_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?(e[-+]?\d+)?")
_WORDS = (ColumnKind.CATEGORY, ColumnKind.TEXT)


class UnseenCategoryError(StudioError):
    """Each interface adds its own remedy to `problem`."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem} To predict every row, pass unseen_as_gaps=True.")
        self.problem = problem


@dataclass(frozen=True, eq=False)
class Cases:
    title: str
    encoding: Encoding
    table: Table  # the input columns, under the encoding's names
    inputs: Array  # ... and as the network receives them
    actual: Mapping[str, Column]  # the targets, as far as the table has them
    given: tuple[Column, ...]  # all its other columns
    numbers: Indices  # of the rows, from 1
    uses: tuple[Column, ...] = ()  # train or test, for the document's own data
    notes: tuple[str, ...] = ()
    path: Path | None = None
    unseen: Column | None = None  # each row's categories that were taken for gaps, if any were

    def suits(self, document: Document) -> bool:
        """Whether the network still takes its inputs as it did when the table was read."""
        return len(document.network.layers) > 1 and _encoding_of(document) == self.encoding

    def put_on_canvas(self, document: Document, row: int) -> Document:
        if self.uses and document.data and document.data.table is self.table:
            return with_sample(document, row)
        if not self.suits(document):
            return document
        case = self.encoding.known_case(self.table.row(row, self.encoding.input_columns))
        return replace(document, case=case if document.encoding else (*self.inputs[row].tolist(),))


@lru_cache(maxsize=1)
def cases_in(rows: Rows) -> Cases:
    """The document's own data. A large table takes a while, so any thread may ask."""
    data, table, own = rows.data, rows.table, as_own(rows.data)
    kept = own.kept_rows if own.set_aside else slice(None)
    actual = {name: Column(name, table.kinds[name], table.columns[name]) for name in table.targets}
    others = (each for each in own.sheet.columns if each.name not in actual)
    uses = np.array(["train", "test"], object)[rows.is_test.astype(np.intp)]
    return Cases(
        data.title,
        rows.encoding,
        table,
        rows.inputs,
        actual,
        tuple(replace(each, values=each.values[kept]) for each in others),
        own.kept_rows + 1,
        (Column("set", ColumnKind.CATEGORY, uses),),
        path=own.path,
    )


def read_cases(
    document: Document,
    path: Path,
    options: ReadOptions = _GUESS,
    report: Report | None = None,
    *,
    unseen_as_gaps: bool = False,
) -> Cases:
    """One case for each row of a table. Raises `StudioError` with whatever does not match."""
    encoding = _encoding_of(document)
    sheet = read_table(path, options, report, habits=habits_of(document.data))
    places, notes = _places(document, encoding, sheet, path.name)
    categories = {sheet.columns[places[name]].name for name in encoding.category_inputs}
    sheet = with_codes(sheet, path, categories, report)
    found = {name: sheet.columns[at] for name, at in places.items()}
    inputs = {name: _as_input(found[name], name, encoding) for name in encoding.input_columns}
    actual = _actual(found, encoding)
    if unseen := _unseen(inputs, encoding, refuse=not unseen_as_gaps):
        hit = count_of(int((~unseen.missing).sum()), "row")
        notes.append(f"Took unseen categories for gaps in {hit}.")
    if gaps := sum(int(each.missing.sum()) for each in inputs.values()):
        notes.append(f"Filled {count_of(gaps, 'gap')}{'' if document.encoding else ' with 0'}.")
    table = Table({name: each.values for name, each in inputs.items()}, ())
    targets = {places[name] for name in actual}
    return Cases(
        path.name,
        encoding,
        table,
        encoding.encode_inputs(table.columns),
        actual,
        tuple(each for at, each in enumerate(sheet.columns) if at not in targets),
        np.arange(1, len(sheet) + 1),
        notes=(*notes, *sheet.notes),
        path=path,
        unseen=unseen,
    )


def _encoding_of(document: Document) -> Encoding:
    if not document.network.layers:
        raise StudioError("The network has no layers yet.")
    if document.encoding:
        return document.encoding
    if document.data and not misfit(document):
        return encoding_in_use(document)
    inputs, outputs = plain_names(document)
    return Encoding(tuple(map(Scaled, inputs)), tuple(map(Scaled, outputs)))


def _key(name: str) -> str:
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name)).casefold()


def _places(
    document: Document, encoding: Encoding, sheet: Sheet, title: str
) -> tuple[dict[str, int], list[str]]:
    """Where the encoding's columns are in the sheet, and what the user should know about that."""
    inputs, names = encoding.input_columns, [each.name for each in sheet.columns]
    wanted = list(dict.fromkeys([*inputs, *encoding.output_kinds]))
    places = _by_name(wanted, names)
    if not (lacking := [name for name in inputs if name not in places]):
        return places, []
    is_nameless = not sheet.options.header
    if is_nameless or not (document.encoding or places.keys() & inputs):
        trained_on = as_own(document.data).sheet.columns if document.data else ()
        for order in (inputs, [each.name for each in trained_on], wanted):
            if len(order) == len(names) and set(inputs) <= set(order):
                note = f"Took the columns by position, as {listed(order)}."
                return {name: at for at, name in enumerate(order)}, [note]
        raise StudioError(
            f"{title} has {count_of(len(names), 'column')}, "
            f"but the network takes {len(inputs):,}: {listed(inputs)}.{sheet.which_sheet}"
        )
    noun = "a column" if len(lacking) == 1 else "columns"
    raise StudioError(
        f"{title} lacks {noun} that the network needs: {listed(lacking)}. It has {listed(names)}."
        f"{sheet.which_sheet}"
    )


def _by_name(wanted: list[str], names: list[str]) -> dict[str, int]:
    exact = {name: at for at, name in enumerate(names)}
    places = {name: exact.pop(name) for name in wanted if name in exact}
    alike: dict[str, list[str]] = {}
    for name in exact:
        alike.setdefault(_key(name), []).append(name)
    for name in wanted:
        if name not in places and (found := alike.pop(_key(name), None)):
            if len(found) > 1:
                raise StudioError(f"Several columns could be {name}: {listed(found)}. Rename one.")
            places[name] = exact[found[0]]
    return places


def _as_input(column: Column, name: str, encoding: Encoding) -> Column:
    kind = encoding.input_kinds[name]
    if kind is ColumnKind.CATEGORY:
        column = _as_classes(column, encoding.categories[name])
    elif column.kind is not kind:
        rows = range(len(column.values))
        cells = [parse_at(kind, cell_text(column, row), row, column.name) for row in rows]
        column = Column(column.name, kind, np.array(cells))
    return column


def _actual(found: Mapping[str, Column], encoding: Encoding) -> dict[str, Column]:
    """The targets that the table has, where they can be compared with a prediction."""
    targets = {name: found[name] for name in encoding.output_kinds if name in found}
    if encoding.classes:
        known = encoding.categories
        return {name: _as_classes(each, known[name]) for name, each in targets.items()}
    return {name: each for name, each in targets.items() if each.kind is ColumnKind.NUMBER}


def _unseen(inputs: Mapping[str, Column], encoding: Encoding, *, refuse: bool) -> Column | None:
    """For each row, its categories that the network was not trained with."""
    found: dict[int, list[str]] = {}
    for name in encoding.category_inputs:
        known = {*encoding.categories[name], GAP}
        for row, category in enumerate(inputs[name].values.tolist()):
            if category not in known:
                found.setdefault(row, []).append(name)
    if not found:
        return None
    first = min(found)
    name = found[first][0]
    length = len(inputs[name].values)
    if refuse:
        raise UnseenCategoryError(
            f"Row {first + 1:,}, {inputs[name].name}: the network has not seen "
            f"“{inputs[name].values[first][:60]}”. It knows {listed(encoding.categories[name])}. "
            f"Unseen categories are in {len(found):,} of {count_of(length, 'row')}."
        )
    marks = np.full(length, GAP, object)
    for row, names in found.items():
        marks[row] = "; ".join(f"{inputs[each].name}: {inputs[each].values[row]}" for each in names)
    return Column("unseen", ColumnKind.TEXT, marks)


def _as_classes(column: Column, known: tuple[str, ...]) -> Column:
    """Words in the spelling that the network knows, where it knows them."""
    spelled = {folded(each): each for each in known} | {each: each for each in known}
    texts = column.values.tolist()
    if column.kind not in _WORDS:
        # Read as a number, the class 1.50 has lost its spelling.
        by_value = {float(each): each for each in known if _PLAIN_NUMBER.fullmatch(each)}
        texts = [
            by_value.get(value) or cell_text(column, row).replace(MINUS, "-")
            for row, value in enumerate(texts)
        ]
    read = {text: spelled.get(text) or spelled.get(folded(text), text) for text in set(texts)}
    return Column(column.name, ColumnKind.CATEGORY, np.array([read[t] for t in texts], object))
