"""The File menu."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from nnstudio.ui.actions import Command
from nnstudio.ui.shell import windows
from nnstudio.ui.shell.description import edit_description

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow


def file_commands(window: "MainWindow") -> list[Command]:
    def quit_soon() -> None:
        # Later, because this window and its actions may be gone by the next window's question.
        QTimer.singleShot(0, windows.close_all)

    files = window.files
    return [
        Command("new", "New empty canvas", files.new, ("Ctrl+N",), "file-outline"),
        Command(
            "new_from_shape",
            "New from shape…",
            files.new_from_shape,
            ("Ctrl+Shift+N",),
            "graph-outline",
        ),
        Command(
            "new_window", "New window", window.open_another, ("Ctrl+Alt+N",), "window-maximize"
        ),
        Command("open", "Open…", files.choose_file, ("Ctrl+O",), "folder-open-outline"),
        Command("examples", "Examples…", files.choose_example, ("Ctrl+E",), "view-grid-outline"),
        Command("save", "Save", files.save, ("Ctrl+S",), "content-save-outline"),
        Command("save_as", "Save as…", files.save_as, ("Ctrl+Shift+S",)),
        Command(
            "describe", "Title and description…", lambda: edit_description(window, window.editor)
        ),
        Command("close", "Close window", window.close, ("Ctrl+W",)),
        Command("quit", "Quit", quit_soon, ("Ctrl+Q",)),
    ]
