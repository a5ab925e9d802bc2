"""The window's size and place, its splitters and its tab, kept from one start to the next."""

from collections.abc import Mapping

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from nnstudio.ui.preferences import preferences

_FIRST_SIZE = QSize(1440, 900)


class Arrangement:
    def __init__(
        self, window: QWidget, splitters: Mapping[str, QSplitter], tabs: QTabWidget
    ) -> None:
        self._window, self._splitters, self._tabs = window, splitters, tabs

    def save(self) -> None:
        stored = preferences()
        stored.setValue("window/geometry", self._window.saveGeometry())
        stored.setValue("window/tab", self._tabs.tabText(self._tabs.currentIndex()))
        for name, splitter in self._splitters.items():
            stored.setValue(f"window/{name}", splitter.saveState())

    def restore(self) -> None:
        """Whatever is missing or unreadable stays as on the first start."""
        window, stored = self._window, preferences()
        geometry = stored.value("window/geometry")
        if not (isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)):
            size = _FIRST_SIZE.boundedTo(window.screen().availableSize())
            window.resize(size)
            if size != _FIRST_SIZE:
                window.setWindowState(Qt.WindowState.WindowMaximized)
        for name, splitter in self._splitters.items():
            if isinstance(state := stored.value(f"window/{name}"), QByteArray):
                splitter.restoreState(state)
        for index in range(self._tabs.count()):
            if self._tabs.tabText(index) == stored.value("window/tab"):
                self._tabs.setCurrentIndex(index)
