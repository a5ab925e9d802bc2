"""Recovery copies on disk. Each is a folder, locked for as long as a process looks after it."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile

from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import TooLargeError, dumps, load
from nnstudio.errors import StudioError
from nnstudio.files import Stamp, write_atomically
from nnstudio.ui.preferences import home


class Provenance(msgspec.Struct, frozen=True):
    """What the window called the work, and the file that it came from, as that file was then."""

    name: str = "Untitled"
    source: bytes | None = None  # a path need not be valid Unicode
    stamp: Stamp | None = None


class Copy:
    """Any thread may use it, one at a time."""

    def __init__(self, folder: Path | None = None) -> None:
        """Without a `folder`, a new copy, which takes no room until it is written."""
        self._folder = folder or _root() / secrets.token_hex(8)
        self._provenance = self._folder / "provenance.json"
        self.path = self._folder / "network.json"
        self._lock = QLockFile(f"{self._folder}.lock")
        self._lock.setStaleLockTime(0)  # only the death of its owner frees it

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        """Leave it for a later start."""
        self._lock.unlock()

    def write(self, document: Document, provenance: Provenance) -> None:
        try:
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.claim():
                raise StudioError(f"Could not write in {self._folder.parent}.")
            self._folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise StudioError(f"Could not make {self._folder}: {error.strerror}.") from error
        write_atomically(self._provenance, msgspec.json.encode(provenance))
        try:
            write_atomically(self.path, dumps(document))
        except TooLargeError as error:
            write_atomically(self.path, dumps(replace(document, data=None)))
            raise StudioError(f"{error} The table is left out.") from None

    def document(self) -> Document:
        return load(self.path)

    def provenance(self) -> Provenance:
        try:
            return msgspec.json.decode(self._provenance.read_bytes(), type=Provenance)
        except (OSError, msgspec.DecodeError):
            return Provenance()  # the work is worth having without its name

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self.release()


def abandoned_copies() -> Iterator[Copy]:
    """Claim, newest first, each copy whose process has gone. Remove or release each one."""
    written: dict[Path, float] = {}
    for folder in _root().glob("*/"):
        with suppress(OSError):  # its owner has just removed it
            written[folder] = folder.stat().st_mtime
    for folder in sorted(written, key=written.__getitem__, reverse=True):
        copy = Copy(folder)
        if not copy.claim():
            continue
        if copy.path.exists():
            yield copy
        else:
            copy.remove()  # its process died during the first write


def _root() -> Path:
    return home() / "recovery"
