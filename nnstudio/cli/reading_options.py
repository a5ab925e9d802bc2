"""The options of every command that reads a table."""

import functools
import shlex
from collections.abc import Callable
from typing import Any

import click

from nnstudio.data.problems import ReadingError
from nnstudio.data.sheet import ColumnKind, ReadOptions
from nnstudio.errors import StudioError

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


def _as_flags(options: ReadOptions) -> str:
    """Those options that advice names, as they are typed in a shell."""
    names = {character: name for name, character in _SEPARATORS.items()}
    values = {
        "separator": names.get(options.separator or "", options.separator),
        "decimal": options.decimal,
        "encoding": options.encoding,
    }
    flags = [f"--{flag} {shlex.quote(value)}" for flag, value in values.items() if value]
    flags += [f"--kind {shlex.quote(f'{name}={kind}')}" for name, kind in options.kinds.items()]
    if options.day_first is not None:
        flags.append("--day-first" if options.day_first else "--month-first")
    return " ".join(flags)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass them to the command as `reading: ReadOptions`."""

    @functools.wraps(command)
    def gathered(**arguments: Any) -> None:
        chosen = {name: arguments.pop(name) for name in ReadOptions.__struct_fields__}
        try:
            command(reading=ReadOptions(**chosen), **arguments)
        except ReadingError as error:
            raise StudioError(error.worded(_as_flags)) from None

    for option in reversed(_OPTIONS):
        option(gathered)
    return gathered
