"""Arguments that several commands take. To fail, a command raises `StudioError`."""

import csv
from contextlib import AbstractContextManager
from pathlib import Path

import click

from nnstudio.data.encoding import Encoding
from nnstudio.data.values import Cell
from nnstudio.document.document import Document
from nnstudio.errors import StudioError, prefixed
from nnstudio.network.trace import as_rows

PATH = click.Path(path_type=Path)
file_argument = click.argument("file", type=PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def about_option(option: str, text: str) -> AbstractContextManager[None]:
    """A failure inside starts with the option, as it was typed."""
    return prefixed(f"{option} {text[:60]}")


def parse_case(document: Document, text: str) -> list[Cell]:
    """Read one `--input`: values between commas, each a number, a category, a date or a gap."""
    try:
        words = next(csv.reader([text], skipinitialspace=True))
    except csv.Error:
        raise StudioError("--input takes one line of values with commas between them.") from None
    with about_option("--input", text):
        if document.encoding:
            _check_count(document.encoding, words)
        case = [document.read_cell(at, word) for at, word in enumerate(words)]
        as_rows(document.network, document.encode([case]))
    return case


def _check_count(encoding: Encoding, words: list[str]) -> None:
    """Before any value is read: one too many puts the rest in the wrong columns."""
    try:
        encoding.check_length(words)
    except StudioError as error:
        if len(words) < len(encoding.input_columns) or not encoding.category_inputs:
            raise
        raise StudioError(f"{error} Put double quotes around a value that has a comma.") from None
