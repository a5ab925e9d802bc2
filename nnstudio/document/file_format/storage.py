"""Opening and saving documents. A file is checked whole before a document comes back."""

import os
from pathlib import Path

from nnstudio.document.document import Document
from nnstudio.document.file_format.parsing import parse
from nnstudio.document.file_format.reading import read_document
from nnstudio.document.file_format.schema import MAX_FILE_BYTES
from nnstudio.document.file_format.writing import write_document
from nnstudio.errors import StudioError
from nnstudio.files import write_atomically


class TooLargeError(StudioError):
    """More than a network file may hold."""


def load(path: str | os.PathLike[str]) -> Document:
    """Open a network file. A `StudioError` names the file, the place in it and the cause."""
    try:
        with Path(path).open("rb") as stream:
            _check_length(os.fstat(stream.fileno()).st_size)
            content = stream.read(MAX_FILE_BYTES + 1)  # a pipe states no size
        return loads(content, _folder(path))
    except OSError as error:
        raise StudioError(f"Could not open {path}: {error.strerror or error}.") from error
    except StudioError as error:
        raise StudioError(f"Could not open {path}: {error}") from None


def save(document: Document, path: str | os.PathLike[str]) -> None:
    """Write a network file. A failure leaves the old file as it was."""
    write_atomically(path, dumps(document, _folder(path)))


def loads(content: bytes, folder: Path | None = None) -> Document:
    _check_length(len(content))
    return read_document(parse(content), folder)


def dumps(document: Document, folder: Path | None = None) -> bytes:
    content = write_document(document, folder)
    has_runs = document.progress is not None and bool(document.progress.runs)
    advice = " Clear earlier curves would make this one smaller." if has_runs else ""
    _check_length(len(content), advice)  # never write what could not be opened again
    return content


def _folder(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(path)).parent


def _check_length(length: int, advice: str = "") -> None:
    if length > MAX_FILE_BYTES:
        raise TooLargeError(f"A network file holds at most {MAX_FILE_BYTES // 10**6} MB.{advice}")
