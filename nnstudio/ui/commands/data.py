"""The Data menu."""

from typing import TYPE_CHECKING

from nnstudio.ui.actions import Command
from nnstudio.ui.commands.conditions import unless

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow


def data_commands(window: "MainWindow") -> list[Command]:
    editor, importer = window.editor, window.importer
    return [
        Command("choose_data", "Choose data…", window.training_panel.choose_data),
        Command("import_table", "Import table…", importer.choose_file, ("Ctrl+I",), "table-large"),
        Command(
            "edit_roles",
            "Columns and roles…",
            importer.edit_roles,
            why_not=unless(
                lambda: editor.document.data and editor.document.data.own, "Import a table first."
            ),
        ),
    ]
