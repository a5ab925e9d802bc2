"""Asking which file to read."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from nnstudio.ui.shell import recent


def ask_which(parent: QWidget, title: str, patterns: str) -> Path | None:
    """Starts in the folder last used. None if the user cancels."""
    name, _ = QFileDialog.getOpenFileName(parent, title, str(recent.last_folder()), patterns)
    if not name:
        return None
    recent.remember_folder_of(Path(name))
    return Path(name)
