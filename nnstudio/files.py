"""Writing a file so that a failure leaves the old one whole."""

import os
import secrets
import shutil
from pathlib import Path

from nnstudio.errors import StudioError


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Write beside the target, sync, then rename. Keeps the file's mode and follows a symlink."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".nnstudio-{secrets.token_hex(6)}.tmp")
    try:
        # A rename would quietly replace a file that its owner has write-protected.
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise StudioError(f"Could not save {path}: it is not a writable file.")
        stream = temporary.open("xb")
        try:
            with stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise StudioError(f"Could not save {path}: {error.strerror or error}.") from error
