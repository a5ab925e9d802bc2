"""Asking which file to read or write. None is replaced without its name having been shown."""

import os
from collections.abc import Collection
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from nnstudio.ui import recent
from nnstudio.ui.widgets.dialogs import ask


def ask_where(
    parent: QWidget, title: str, suggestion: Path, kind: str, others: Collection[str] = ()
) -> Path | None:
    """A path with the extension of `suggestion` or one of `others`; None if the user cancels.

    A bare name is suggested in the folder last used.
    """
    suffix = suggestion.suffix
    patterns = f"{kind} (*{suffix});;All files (*)"
    name, _ = QFileDialog.getSaveFileName(
        parent, title, str(recent.last_folder() / suggestion), patterns
    )
    if not name:
        return None
    recent.remember_folder_of(Path(name))
    if name.lower().endswith(suffix.lower()) or Path(name).suffix.lower() in others:
        return Path(name)
    path = Path(name + suffix)  # the dialog has only asked about the name as it was typed
    return path if may_write(parent, path) else None


def may_write(parent: QWidget, path: Path) -> bool:
    """Whether the name is free, or the user agrees to replace its file."""
    question = f"“{path.name}” already exists."
    return not os.path.lexists(path) or bool(
        ask(parent, question, "Replacing it loses what it holds.", ["Replace"])
    )


def ask_which(parent: QWidget, title: str, patterns: str) -> Path | None:
    """Starts in the folder last used. None if the user cancels."""
    name, _ = QFileDialog.getOpenFileName(parent, title, str(recent.last_folder()), patterns)
    if not name:
        return None
    recent.remember_folder_of(Path(name))
    return Path(name)
