"""The Inspector and Results tabs, and when each comes forward."""

from PySide6.QtWidgets import QTabWidget, QWidget

from nnstudio.document.evaluation.plane import plane_columns
from nnstudio.network.parts import Bias, Block, Edge
from nnstudio.ui.editor import Editor
from nnstudio.ui.results.panel import ResultsPanel
from nnstudio.ui.training.controller import TrainingController


class SideTabs(QTabWidget):
    def __init__(
        self,
        editor: Editor,
        training: TrainingController,
        inspector: QWidget,
        results: ResultsPanel,
    ) -> None:
        super().__init__()
        self._editor, self._training = editor, training
        self._inspector, self._results = inspector, results
        self._data = editor.document.data
        self._was_running = False
        self._returns = False  # a selection hid the results, so its end brings them back
        self.addTab(inspector, "Inspector")
        self.addTab(results, "Results")
        self.setCornerWidget(results.tools)
        self.tabBar().setAccessibleName("Side panel")
        self.tabBarClicked.connect(self._stay)
        editor.replaced.connect(self._follow_opening)
        editor.changed.connect(self._follow_data)
        editor.selection_changed.connect(self._follow_selection)
        training.state_changed.connect(self._follow_training)
        self._follow_opening()

    def _stay(self) -> None:
        self._returns = False

    def _follow_opening(self) -> None:
        document = self._editor.document
        self._data, self._returns = document.data, False
        has_map = plane_columns(document) and not document.veil.hides_any()
        self.setCurrentWidget(self._results if has_map else self._inspector)

    def _follow_data(self) -> None:
        old, self._data = self._data, self._editor.document.data
        if self._data and self._data != old:
            self.setCurrentWidget(self._results)

    def _follow_training(self) -> None:
        if self._training.running and not self._was_running:
            if self._inspector_is_in_use():
                self._returns = bool(self._editor.selection)
            else:
                self.setCurrentWidget(self._results)
        self._was_running = self._training.running

    def _inspector_is_in_use(self) -> bool:
        """Whether it shows a selection, or the next key or click would go to it."""
        inspector, focus = self._inspector, self.window().focusWidget()
        has_focus = focus is not None and inspector.isAncestorOf(focus)
        is_wanted = bool(self._editor.selection) or has_focus or inspector.underMouse()
        return is_wanted and self.currentWidget() is inspector

    def _follow_selection(self) -> None:
        selection = self._editor.selection
        # Weights and biases leave the results on show, so that the map can be seen to follow.
        if not all(isinstance(part, Edge | Bias | Block) for part in selection):
            self._returns |= self.currentWidget() is self._results
            self.setCurrentWidget(self._inspector)
        elif self._returns:
            self._returns = False
            self.setCurrentWidget(self._results)
