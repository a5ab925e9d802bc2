"""Writing a script, and beside it the .npz that holds large weights."""

import io
import itertools
import os
import zipfile
from pathlib import Path

import numpy as np

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.exchange.code.plan import Arrays
from nnstudio.exchange.code.scripts import STYLES, loading_line, script
from nnstudio.files import write_atomically

_MARK = b"Weights exported by nnstudio"  # the archive's comment


def export_script(document: Document, path: str | os.PathLike[str], style: str) -> str:
    """Write the script. Returns a message that names each file written."""
    target = Path(path)
    if target.stem in ("numpy", style):
        raise StudioError(
            f"A script called {target.name} would import itself instead of the library. "
            "Choose another name."
        )
    beside, previous = _place_for_weights(target)
    written = script(document, style, beside.name)
    message = f"Exported {target.name}, a {STYLES[style]} script"
    if written.arrays is None:
        write_atomically(target, written.text.encode())
        return f"{message} with its weights included."
    write_atomically(beside, _archive(written.arrays))
    try:
        write_atomically(target, written.text.encode())
    except StudioError:
        # The old script is still there, and needs its old weights.
        if previous is None:
            beside.unlink()
        else:
            write_atomically(beside, previous)
        raise
    return f"{message}. Its weights are in {beside.name}: keep the two files together."


def _place_for_weights(target: Path) -> tuple[Path, bytes | None]:
    """The first name that is free or holds the replaced script's weights, and what it holds."""
    place = target.parent / f"{target.stem}.npz"
    numbers = itertools.count(2)
    while place == target or os.path.lexists(place):
        if _belongs_to(place, target):
            return place, place.read_bytes()
        place = target.parent / f"{target.stem}-{next(numbers)}.npz"
    return place, None


def _belongs_to(weights: Path, script_path: Path) -> bool:
    if not (weights.is_file() and script_path.is_file()):
        return False
    try:
        with zipfile.ZipFile(weights) as archive:
            is_ours = archive.comment == _MARK
        return is_ours and loading_line(weights.name).encode() in script_path.read_bytes()
    except (OSError, zipfile.BadZipFile):
        return False


def _archive(arrays: Arrays) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.comment = _MARK
    return buffer.getvalue()
