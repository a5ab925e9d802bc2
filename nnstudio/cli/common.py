"""Options and output that commands share. To fail, a command raises `StudioError`."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import click

from nnstudio.data.encoding import GAP, Cell
from nnstudio.data.sheet import ColumnKind
from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.network.trace import as_rows
from nnstudio.numerals import parse_number

file_argument = click.argument("file", type=click.Path(path_type=Path))
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def print_json(result: Mapping[str, object]) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def plain_number(value: float) -> str:
    """Ten significant digits, with an ASCII minus so that other programs can read it."""
    return f"{value + 0.0:.10g}"


def printable(text: str) -> str:
    """A name from a file, without the control characters that would steer a terminal."""
    return "".join(each if each.isprintable() else " " for each in text)


def print_note(text: str) -> None:
    """On standard error, so that it never gets into JSON."""
    click.echo(printable(text), err=True)


def print_table(rows: Iterable[Sequence[str]], indent: str = "") -> None:
    """Align columns: the first to the left, the others to the right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    first_width, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for first, *others in cells:
        click.echo(indent + "  ".join([first.ljust(first_width), *map(str.rjust, others, widths)]))


def parse_case(document: Document, text: str) -> list[Cell]:
    """Read one `--input`: values between commas, each a number, a category, a date or a gap."""
    kinds = dict(enumerate(document.encoding.input_kinds.values())) if document.encoding else {}

    def cell(at: int, word: str) -> Cell:
        # The encoding fills gaps and checks words, and it counts the values too.
        is_for_encoding = kinds and (word == GAP or kinds.get(at) is not ColumnKind.NUMBER)
        return word if is_for_encoding else parse_number(word)

    try:
        words = next(csv.reader([text], skipinitialspace=True))
        case = [cell(at, word.strip()) for at, word in enumerate(words)]
        as_rows(document.network, document.encode([case]))
    except StudioError as error:
        raise StudioError(f"--input {text[:60]}: {error}") from None
    except csv.Error:
        raise StudioError("--input takes one line of values with commas between them.") from None
    return case
