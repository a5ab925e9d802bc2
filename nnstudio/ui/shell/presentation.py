"""Presentation mode: the canvas, the stepper and Math fill the screen, in large type."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QSplitter, QToolTip, QWidget

from nnstudio.ui.widgets.basics import tooltip

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow

_MAGNIFICATION = 1.5
_MATH_HEIGHT = 170  # before it is magnified


class Presentation(QObject):
    changed = Signal()

    def __init__(self, window: "MainWindow", splitter: QSplitter, rest: Sequence[QWidget]) -> None:
        """`splitter` divides the canvas from Math, and `rest` is all that gets hidden."""
        super().__init__(window)
        self.is_on = False
        self._window, self._splitter, self._rest = window, splitter, rest
        self._before = window.windowState(), splitter.sizes(), 0
        window.editor.refused.connect(self._show_refusal)

    def toggle(self) -> None:
        if self.is_on:
            self.leave()
        else:
            self._enter()

    def leave(self) -> None:
        if not self.is_on:
            return
        state, sizes, tab = self._before
        self._dress(is_on=False)
        self._window.tabs.setCurrentIndex(tab)
        self._window.setWindowState(state)
        self._splitter.setSizes(sizes)

    def _enter(self) -> None:
        window = self._window
        self._before = window.windowState(), self._splitter.sizes(), window.tabs.currentIndex()
        window.tabs.setCurrentWidget(window.math_panel)
        self._dress(is_on=True)
        window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)
        height = window.screen().size().height()
        math_height = max(round(_MATH_HEIGHT * _MAGNIFICATION), height // 3)
        self._splitter.setSizes([height - math_height, math_height])

    def _dress(self, *, is_on: bool) -> None:
        window, self.is_on = self._window, is_on
        window.canvas.setFocus()
        for widget in self._rest:
            widget.setHidden(is_on)
        window.canvas.set_presenting(is_on)
        for panel in (
            window.transport,
            window.backward_bar,
            window.practice_bar,
            window.math_panel,
        ):
            panel.magnify(_MAGNIFICATION if is_on else 1)
        self.changed.emit()

    def _show_refusal(self, reason: str) -> None:
        if self.is_on:  # the status bar is hidden
            canvas = self._window.canvas
            QToolTip.showText(canvas.mapToGlobal(canvas.rect().center()), tooltip(reason), canvas)
