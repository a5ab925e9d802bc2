"""`nnstudio inspect`"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import numpy as np

from nnstudio.cli.common import PATH, json_option
from nnstudio.cli.printing import print_json, print_lines, print_table, progress_bar
from nnstudio.cli.reading_options import reading_options
from nnstudio.data.reading import read_table
from nnstudio.data.sheet import Column, ColumnKind, ReadOptions
from nnstudio.numerals import MINUS, count_of, format_significant

_MARKS = {",": "comma", ";": "semicolon", ".": "point", "\t": "tab", " ": "space"}


@click.command()
@click.argument("table", type=PATH)
@reading_options
@json_option
def inspect(table: Path, reading: ReadOptions, as_json: bool) -> None:
    """Show how a table is read: its rows, and each column's kind and gaps."""
    with progress_bar() as report:
        sheet = read_table(table, reading, report)
    columns = [_describe(column) for column in sheet.columns]
    if as_json:
        print_json({"rows": len(sheet), "columns": columns, "notes": sheet.notes})
        return
    print_lines(f"{count_of(len(sheet), 'row')}, {count_of(len(columns), 'column')}")
    print_lines(f"Read with {', '.join(_choices(sheet.options))}.")
    rows = [[each["name"], each["kind"], f"{each['missing']:,}", _gist(each)] for each in columns]
    print_table([["column", "kind", "missing", "values"], *rows])
    if len(sheet.sheet_names) > 1:
        print_lines(f"Sheets: {', '.join(sheet.sheet_names)}")
    for note in sheet.notes:
        print_lines(note)


def _choices(used: ReadOptions) -> Iterator[str]:
    yield "a header" if used.header else "no header"
    if used.sheet:
        yield f"sheet “{used.sheet}”"
    if used.separator:
        yield f"{_MARKS.get(used.separator, f'“{used.separator}”')} separators"
    if used.decimal:
        yield f"decimal {_MARKS[used.decimal]}s"
    if used.day_first is not None:
        yield "the day first" if used.day_first else "the month first"
    if used.encoding:
        yield f"{used.encoding} text"


def _describe(column: Column) -> dict[str, Any]:
    present = column.values[~column.missing]
    missing = len(column.values) - len(present)
    facts: dict[str, Any] = {"name": column.name, "kind": column.kind.value, "missing": missing}
    if column.kind is ColumnKind.NUMBER:
        # Wider floats, so that the sum of very large numbers stays finite.
        facts["mean"] = float(present.mean(dtype=np.longdouble)) if len(present) else None
    elif column.kind is ColumnKind.DATE and len(present):
        facts["first"], facts["last"] = str(present.min()), str(present.max())
    else:
        facts["distinct"] = len(set(present))
    return facts


def _gist(facts: dict[str, Any]) -> str:
    if facts.get("mean") is not None:
        return f"mean {format_significant(facts['mean'], 3).replace(MINUS, '-')}"
    if "first" in facts:
        return f"{facts['first'][:10]} to {facts['last'][:10]}"
    return f"{facts.get('distinct', 0):,} different"
