"""The commands of the plot's menu: the pace, what is plotted, and the history of training."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nnstudio.document.learning import time_travel
from nnstudio.document.overwriting import check_not_over_table
from nnstudio.errors import StudioError
from nnstudio.files import write_atomically
from nnstudio.ui.actions import Command
from nnstudio.ui.commands.conditions import unless
from nnstudio.ui.training.comparison import Comparison
from nnstudio.ui.training.controller import DEFAULT_PACE, FLAT_OUT, TrainingController
from nnstudio.ui.widgets.dialogs import tell
from nnstudio.ui.widgets.file_dialogs import ask_where

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow

PACES = {
    "pace_slowest": (1, "1 epoch a second"),
    "pace_slow": (10, "10 epochs a second"),
    "pace_usual": (DEFAULT_PACE, f"{DEFAULT_PACE:g} epochs a second"),
    "pace_fast": (300, "300 epochs a second"),
    "pace_flat_out": (FLAT_OUT, "As fast as possible"),
}


def history_commands(window: "MainWindow") -> list[Command]:
    editor, panel = window.editor, window.training_panel
    tools = panel.monitor.tools
    why_no_runs = unless(
        lambda: time_travel.runs_of(editor.document), "Nothing has been trained yet."
    )

    def why_not_compare() -> str | None:
        is_hidden = editor.document.veil.hides_any()
        return "Scores are hidden during practice." if is_hidden else why_no_runs()

    def why_not_clear() -> str | None:
        progress = editor.document.progress
        return None if progress and progress.runs else "There are no earlier curves."

    return [
        *(_pace_command(window.training, name) for name in PACES),
        Command(
            "log_scale",
            "Logarithmic loss",
            tools.toggle_logarithmic,
            why_not=why_no_runs,
            checked=lambda: tools.logarithmic,
        ),
        Command(
            "plot_weight",
            "Plot the selected weight",
            tools.toggle_weights,
            why_not=unless(
                lambda: tools.plots_weights or tools.selected_weights,
                "Train, then select an edge or a bias on the canvas.",
            ),
            checked=lambda: tools.plots_weights,
        ),
        Command(
            "run_again",
            "Run again and compare",
            panel.run_again,
            icon="replay",
            why_not=lambda: why_no_runs() or editor.document.names.what_is_missing(),
        ),
        Command(
            "compare_runs", "Compare runs…", partial(_compare, window), why_not=why_not_compare
        ),
        Command(
            "clear_runs",
            "Clear earlier curves",
            lambda: editor.apply("Clear earlier curves", time_travel.without_runs),
            why_not=why_not_clear,
        ),
        Command(
            "export_history",
            "Export history as CSV…",
            partial(_export, window),
            why_not=why_no_runs,
        ),
    ]


def _pace_command(training: TrainingController, name: str) -> Command:
    pace, text = PACES[name]
    return Command(
        name, text, partial(training.set_pace, pace), checked=lambda: training.pace == pace
    )


def _compare(window: "MainWindow") -> None:
    editor = window.editor
    window.training.stop()  # or the rows would be out of date at once
    dialog = Comparison(editor.history.document, window)
    dialog.exec()
    dialog.deleteLater()
    if dialog.chosen:
        at, name = dialog.chosen
        if editor.apply("Bring back a run", lambda document: time_travel.with_run(document, at)):
            window.training.forget()
            editor.announced.emit(f"Brought back the network of “{name}”.")


def _export(window: "MainWindow") -> None:
    path = ask_where(window, "Export history", Path("history.csv"), "CSV")
    if path is None:
        return
    weights = window.training_panel.monitor.tools.selected_weights
    try:
        check_not_over_table(path, window.files.tables)
        write_atomically(path, time_travel.history_csv(window.editor.document, weights))
    except StudioError as error:
        tell(window, "The history was not exported.", str(error))
    else:
        window.editor.announced.emit(f"Saved {path.name}.")
