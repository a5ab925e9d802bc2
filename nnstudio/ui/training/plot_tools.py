"""What the plot shows: the loss, on a linear or logarithmic scale, or the selected weights."""

from PySide6.QtCore import QObject, Signal

from nnstudio.document.learning.time_travel import moments_of
from nnstudio.network.parts import Bias, Edge
from nnstudio.ui.editor import Editor
from nnstudio.ui.training.charts import needs_log_scale

_MOST_WEIGHTS = 5


class PlotTools(QObject):
    changed = Signal()  # the plot is to show something else

    def __init__(self, editor: Editor, parent: QObject) -> None:
        super().__init__(parent)
        self.plots_weights = False
        self._chose_logarithmic: bool | None = None
        self._editor = editor

    @property
    def logarithmic(self) -> bool:
        """Until the user chooses, the earlier runs decide, so that no run changes it midway."""
        if self._chose_logarithmic is not None:
            return self._chose_logarithmic
        progress = self._editor.document.progress
        return progress is not None and needs_log_scale(progress.runs)

    @property
    def selected_weights(self) -> list[Edge | Bias]:
        """Those that have a history to show. In an exercise it would give answers away."""
        document = self._editor.document
        if document.veil.hides_any() or not moments_of(document):
            return []
        first = self._editor.selection[:_MOST_WEIGHTS]
        return [part for part in first if isinstance(part, Edge | Bias)]

    @property
    def parts_plotted(self) -> list[Edge | Bias]:
        """The weights that take the place of the loss in the plot, if any do."""
        return self.selected_weights if self.plots_weights else []

    def toggle_weights(self) -> None:
        self.plots_weights = not self.plots_weights
        self.changed.emit()

    def toggle_logarithmic(self) -> None:
        self._chose_logarithmic = not self.logarithmic
        self.changed.emit()
