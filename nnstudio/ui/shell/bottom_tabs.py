"""The tabs under the canvas. Those that few documents need stay out of the row until they apply."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QWidget

from nnstudio.document.document import Document
from nnstudio.ui.editor import Editor

TITLES = ("Math", "Weights", "Data", "Predictions", "Batch", "Layers")
_APPLIES: dict[str, Callable[[Document], object]] = {
    "Batch": lambda document: document.batch,
    "Layers": lambda document: document.progress,
}


class BottomTabs(QTabWidget):
    def __init__(self, editor: Editor, *panels: QWidget) -> None:
        """`panels` come in the order of `TITLES`."""
        super().__init__()
        self._editor = editor
        self.tabBar().setAccessibleName("Bottom panel")
        for title, panel in zip(TITLES, panels, strict=True):
            self.setTabVisible(self.addTab(panel, title), title not in _APPLIES)
        self.currentChanged.connect(self._reveal)
        editor.changed.connect(self._reveal)
        self._reveal()

    def _reveal(self) -> None:
        """A tab that has appeared stays, so that the row holds still."""
        for title, applies in _APPLIES.items():
            at = TITLES.index(title)
            is_wanted = at == self.currentIndex() or applies(self._editor.document)
            if is_wanted and not self.isTabVisible(at):
                self.setTabVisible(at, True)
