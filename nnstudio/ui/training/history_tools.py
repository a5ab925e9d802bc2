"""What can be done with the history of training: compare, plot a weight, export."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from nnstudio.document import time_travel
from nnstudio.errors import StudioError
from nnstudio.files import write_atomically
from nnstudio.network.parts import Bias, Edge
from nnstudio.ui.actions import Command
from nnstudio.ui.editor import Editor
from nnstudio.ui.training.comparison import Comparison
from nnstudio.ui.training.controller import TrainingController
from nnstudio.ui.widgets.dialogs import tell

MAX_WEIGHTS_PLOTTED = 5
_UNTRAINED = "Nothing has been trained yet."


class HistoryTools(QObject):
    changed = Signal()  # the plot is to show something else

    def __init__(self, editor: Editor, controller: TrainingController, parent: QWidget) -> None:
        super().__init__(parent)
        self.plots_weights = False
        self.logarithmic = False
        self._editor, self._controller, self._parent = editor, controller, parent
        self.commands = [
            Command(
                "run_again",
                "Run again and compare",
                self._run_again,
                icon="replay",
                why_not=lambda: self._why_no_runs() or editor.document.names.what_is_missing(),
            ),
            Command("compare_runs", "Compare runs…", self._compare, why_not=self._why_not_compare),
            Command(
                "clear_runs",
                "Clear earlier curves",
                lambda: editor.apply("Clear earlier curves", time_travel.without_runs),
                why_not=self._why_not_clear,
            ),
            Command(
                "plot_weight",
                "Plot the selected weight",
                self._toggle_weights,
                why_not=self._why_no_weights,
                checked=lambda: self.plots_weights,
            ),
            Command(
                "export_history", "Export history as CSV…", self._export, why_not=self._why_no_runs
            ),
        ]
        self.log_scale = Command(
            "log_scale",
            "Logarithmic loss",
            self._toggle_logarithmic,
            why_not=lambda: "A weight can be negative." if self.parts_plotted else None,
            checked=lambda: self.logarithmic,
        )

    @property
    def parts_plotted(self) -> list[Edge | Bias]:
        """The weights that take the place of the loss in the plot, if any do."""
        has_history = time_travel.moments_of(self._editor.document)
        return self._selected if self.plots_weights and has_history else []

    @property
    def _selected(self) -> list[Edge | Bias]:
        if self._editor.document.veil.hides_any():  # the history would give answers away
            return []
        first = self._editor.selection[:MAX_WEIGHTS_PLOTTED]
        return [part for part in first if isinstance(part, Edge | Bias)]

    def _why_no_runs(self) -> str | None:
        return None if time_travel.runs_of(self._editor.document) else _UNTRAINED

    def _why_not_compare(self) -> str | None:
        if self._editor.document.veil.hides_any():
            return "Scores are hidden during practice."
        return self._why_no_runs()

    def _why_not_clear(self) -> str | None:
        progress = self._editor.document.progress
        return None if progress and progress.runs else "There are no earlier curves."

    def _why_no_weights(self) -> str | None:
        if self.plots_weights or (time_travel.moments_of(self._editor.document) and self._selected):
            return None
        return "Train, then select an edge or a bias on the canvas."

    def _run_again(self) -> None:
        self._controller.reset()
        self._controller.toggle()

    def _compare(self) -> None:
        self._controller.stop()  # or the rows would be out of date at once
        dialog = Comparison(self._editor.history.document, self._parent)
        dialog.exec()
        dialog.deleteLater()
        if dialog.chosen:
            at, name = dialog.chosen
            if self._editor.apply("Bring back a run", lambda doc: time_travel.with_run(doc, at)):
                self._controller.forget()
                self._editor.announced.emit(f"Brought back the network of “{name}”.")

    def _toggle_weights(self) -> None:
        self.plots_weights = not self.plots_weights
        self.changed.emit()

    def _toggle_logarithmic(self) -> None:
        self.logarithmic = not self.logarithmic
        self.changed.emit()

    def _export(self) -> None:
        content = time_travel.history_csv(self._editor.document, self._selected)
        name, _ = QFileDialog.getSaveFileName(
            self._parent, "Export history", "history.csv", "CSV (*.csv)"
        )
        if not name:
            return
        try:
            write_atomically(name, content)
        except StudioError as error:
            tell(self._parent, "The history was not exported.", str(error))
        else:
            self._editor.announced.emit(f"Saved {Path(name).name}.")
