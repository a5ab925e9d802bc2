"""Writing a file so that a failure leaves the old one whole."""

import os
import secrets
import shutil
import stat
from pathlib import Path

from nnstudio.errors import StudioError

Stamp = tuple[int, int]


def stamp_of(path: Path) -> Stamp | None:
    """What differs once a file has been written again. None for all but a regular file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return (status.st_mtime_ns, status.st_size) if stat.S_ISREG(status.st_mode) else None


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Write beside the target, sync, then rename. Keeps the file's mode and follows a symlink."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".nnstudio-{secrets.token_hex(6)}.tmp"
    try:
        # A rename would quietly replace a file that its owner has write-protected.
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise StudioError(f"Could not save {path}: it is not a writable file.")
        stream = temporary.open("xb")
        try:
            with stream:
                if target.exists():  # first, so that a private file is never open to others
                    shutil.copymode(target, temporary)
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise StudioError(f"Could not save {path}: {error.strerror or error}.") from error
