"""Files and pasted text as sheets. The rules are in the manual, under Tables."""

import io
from collections.abc import Collection
from pathlib import Path

import msgspec
import numpy as np

from nnstudio.data.problems import ReadingError, quoted
from nnstudio.data.reading import cells, dates, delimited, lines, workbook
from nnstudio.data.sheet import ColumnKind, ReadOptions, Report, Sheet
from nnstudio.numerals import parse_number

__all__ = [
    "TABLE_SUFFIXES",
    "ReadingError",
    "parse_cell",
    "parse_date",
    "read_table",
    "read_text",
    "with_codes",
]

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".gz", *workbook.SUFFIXES)
_GUESS = ReadOptions()


def read_table(
    path: Path,
    options: ReadOptions = _GUESS,
    report: Report | None = None,
    *,
    habits: ReadOptions = _GUESS,
) -> Sheet:
    """`habits` are the training table's. This one may be from elsewhere, so they settle nothing:
    they keep a decimal point from being assumed, and are suggested when the user is asked.
    """
    report = report or _ignore
    try:
        if path.suffix.lower() in workbook.SUFFIXES:
            return workbook.read(path, options, report)
        with lines.opened(path, options, report) as (source, with_encoding):
            return delimited.read(source, with_encoding, assume_point=habits.decimal != ",")
    except ReadingError as error:
        raise _with_suggestion(error, options, habits) from None
    except OSError as error:
        raise ReadingError(f"Could not read {path}: {error.strerror or error}.") from error


def with_codes(
    sheet: Sheet, path: Path, categories: Collection[str], report: Report | None = None
) -> Sheet:
    """Read `path` again if `sheet` took codes such as 007, in these columns, for numbers."""
    codes = {
        each.name: ColumnKind.CATEGORY
        for each in sheet.columns
        if each.name in categories and each.kind in (ColumnKind.NUMBER, ColumnKind.DATE)
    }
    if not codes:
        return sheet
    told = msgspec.structs.replace(sheet.options, kinds=sheet.options.kinds | codes)
    return read_table(path, told, report)


def read_text(text: str, options: ReadOptions = _GUESS) -> Sheet:
    """Read a block pasted from a spreadsheet or an editor."""
    stream = io.StringIO(text, newline=None)
    return delimited.read(lines.Lines(stream, lambda: stream.tell() / max(len(text), 1)), options)


def parse_cell(kind: ColumnKind, text: str) -> float | np.datetime64 | str:
    """One typed cell, as `Column.values` holds it."""
    text = cells.tidy(text)
    if kind is ColumnKind.NUMBER:
        if cells.is_gap(text):
            return np.nan
        if "," in text and cells.is_ambiguous(text):
            plain, point = text.replace(",", ""), text.replace(",", ".")
            raise ReadingError(f"{quoted(text)} can be read two ways. Type {plain} or {point}.")
        return parse_number(text)
    return parse_date(text) if kind is ColumnKind.DATE else text


def parse_date(text: str) -> np.datetime64:
    """In any spelling that a table may use, provided that it can be read only one way."""
    if cells.is_gap(text):
        return np.datetime64("NaT", "s")
    moments = set(filter(None, (dates.parse(text, day_first) for day_first in (True, False))))
    if len(moments) != 1:
        cause = "can be read two ways" if moments else "is not a date"
        raise ReadingError(f"{quoted(text)} {cause}. Write it like 2024-01-31.")
    return np.datetime64(moments.pop(), "s")


def _with_suggestion(error: ReadingError, asked: ReadOptions, habits: ReadOptions) -> ReadingError:
    order = "the day first" if habits.day_first else "the month first"
    for name, habit in (("decimal", "decimal commas"), ("day_first", order)):
        usual = getattr(habits, name)
        if usual is not None and getattr(asked, name) is None:
            for remedy in error.remedies:
                if getattr(remedy[1], name) == usual:
                    return error.suggesting(remedy, f"The training table had {habit}.")
    return error


def _ignore(_share: float) -> None:
    """The report that nobody asked for."""
