"""The Data menu."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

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
        *_panel_commands(window),
    ]


def _panel_commands(window: "MainWindow") -> list[Command]:
    data, predictions = window.data_panel, window.predictions_panel

    def in_tab(panel: QWidget, run: Callable[[], None]) -> Callable[[], None]:
        def show_and_run() -> None:
            window.tabs.setCurrentWidget(panel)
            run()

        return show_and_run

    return [
        Command("new_table", "Type a new table", in_tab(data, data.start_table), icon="table-plus"),
        Command(
            "predict_table",
            "Predict on a table…",
            in_tab(predictions, predictions.choose_table),
            icon="table-arrow-right",
            why_not=predictions.why_no_table,
        ),
        Command(
            "export_predictions",
            "Export predictions…",
            predictions.export,
            why_not=predictions.why_no_rows,
        ),
    ]
