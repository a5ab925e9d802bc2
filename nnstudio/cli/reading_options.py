"""The options of every command that reads a table."""

import functools
from collections.abc import Callable
from typing import Any

import click

from nnstudio.data.sheet import ColumnKind, ReadOptions

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def _separator(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    return text and _SEPARATORS.get(text.lower(), text)


def _kinds(
    _context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, ColumnKind]:
    try:
        split = (pair.rsplit("=", 1) for pair in pairs)
        return {name.strip(): ColumnKind(kind.strip().lower()) for name, kind in split}
    except ValueError:
        raise click.BadParameter(f"Write NAME=KIND, with {', '.join(ColumnKind)}.") from None


_OPTIONS = (
    click.option("--header/--no-header", default=None, help="Whether the table has column names."),
    click.option(
        "--separator", callback=_separator, help="Between cells: one character, tab or space."
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="The table's decimal mark."),
    click.option("--encoding", help="The table's text encoding, such as cp1250."),
    click.option("--sheet", help="Which sheet of a workbook to read, by name."),
    click.option("--day-first/--month-first", default=None, help="How to read 01/02/2024."),
    click.option(
        "--kind",
        "kinds",
        metavar="NAME=KIND",
        multiple=True,
        callback=_kinds,
        help="Read a column as number, category, date or text. Can be repeated.",
    ),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass them to the command as `reading: ReadOptions`."""

    @functools.wraps(command)
    def gathered(**arguments: Any) -> None:
        chosen = {name: arguments.pop(name) for name in ReadOptions.__struct_fields__}
        command(reading=ReadOptions(**chosen), **arguments)

    for option in reversed(_OPTIONS):
        option(gathered)
    return gathered
