"""What every export shares: choosing its file, and saying how it went."""

from collections.abc import Callable, Collection
from pathlib import Path

from PySide6.QtWidgets import QWidget

from nnstudio.errors import StudioError
from nnstudio.files import write_atomically
from nnstudio.ui.widgets.dialogs import tell
from nnstudio.ui.widgets.file_dialogs import ask_where


def export_to(
    parent: QWidget,
    suggestion: Path,
    kind: str,
    write: Callable[[Path], str | None],
    others: Collection[str] = (),
) -> str | None:
    """Ask for a path and `write` it. Returns its message, or None if nothing was written."""
    path = ask_where(parent, f"Export {kind}", suggestion, kind, others)
    if path is None:
        return None
    try:
        return write(path)
    except StudioError as error:
        tell(parent, f"“{path.name}” was not written.", str(error))
        return None


def saved(path: Path, content: bytes) -> str:
    write_atomically(path, content)
    return f"Saved {path.name}"
