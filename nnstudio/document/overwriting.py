"""Keeping what is written off the files that it was made from."""

import re
from collections.abc import Iterable
from pathlib import Path

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.files import stamp_of

_START = 4096  # bytes


def table_files(document: Document, file: Path | None) -> list[Path]:
    """Where the table may be, for a document that is kept in `file`.

    One that is carried or edited has no path, but its title is still the name of its file.
    """
    own = document.data.own if document.data else None
    if own is None:
        return []
    if own.path:
        return [own.path]
    return [file.parent / own.title] if file else []


def check_not_over_table(output: Path, tables: Iterable[Path]) -> None:
    for table in tables:
        check_not_over(output, table, "the network's table")


def check_not_over(output: Path, source: Path, what: str) -> None:
    if stamp_of(output) and stamp_of(source) and output.samefile(source):
        raise StudioError(f"{output} is {what}. Writing would replace it, so choose another name.")


def check_replaces_own_kind(output: Path, sign: bytes, what: str) -> None:
    """With nobody to ask, a file is replaced only if its start has the pattern `sign`.

    That also spares a table whose place is no longer known.
    """
    if stamp_of(output):
        with output.open("rb") as file:
            start = file.read(_START)
        if start and not re.search(sign, start):
            raise StudioError(
                f"{output} exists, and is not {what}. Choose another name, or remove it first."
            )
