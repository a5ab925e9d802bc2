"""Presentation mode: the canvas, the stepper and the arithmetic fill the screen."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QSplitter, QToolTip, QWidget

from nnstudio.ui.widgets.basics import tooltip
from nnstudio.ui.widgets.fields import ENTER_KEYS, TextField

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow

# By the screen's height. On a small one, larger bars would leave the network too little.
_MAGNIFICATION, _SMALL_MAGNIFICATION, _SMALL_SCREEN = 1.5, 1.2, 900
_MATH_HEIGHT = 150  # before it is magnified


class _Before(NamedTuple):
    """What presenting changes, to put back afterwards."""

    state: Qt.WindowState
    sizes: list[int]
    tab: int


class Presentation(QObject):
    changed = Signal()

    def __init__(self, window: "MainWindow", splitter: QSplitter, rest: Sequence[QWidget]) -> None:
        """`splitter` divides the canvas from Math, and `rest` is all that gets hidden."""
        super().__init__(window)
        self._window, self._splitter, self._rest = window, splitter, rest
        self._before: _Before | None = None
        # A field or a grid with the focus keeps these keys, as it does against any shortcut.
        self._arrows = [
            QShortcut(QKeySequence(key), window, step, enabled=False)
            for key, step in (("Right", window.stepper.forward), ("Left", window.stepper.back))
        ]
        window.editor.refused.connect(self._show_refusal)

    @property
    def is_on(self) -> bool:
        return self._before is not None

    def toggle(self) -> None:
        if self.is_on:
            self.leave()
        else:
            self._enter()

    def leave(self) -> None:
        before, self._before = self._before, None
        if before:
            self._dress()
            self._window.tabs.setCurrentIndex(before.tab)
            self._window.setWindowState(before.state)
            self._splitter.setSizes(before.sizes)

    def _enter(self) -> None:
        window = self._window
        self._before = _Before(
            window.windowState(), self._splitter.sizes(), window.tabs.currentIndex()
        )
        shows_matrices = window.tabs.currentWidget() in (window.batch_panel, window.weights_panel)
        if not shows_matrices:
            window.tabs.setCurrentWidget(window.math_panel)
        self._dress()
        window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)
        height = window.screen().size().height()
        below = max(round(_MATH_HEIGHT * self._magnification), height // 4)
        if shows_matrices:  # they scroll where Math would shrink
            below = max(height // 3, self._before.sizes[1])
        self._splitter.setSizes([height - below, below])

    @property
    def _magnification(self) -> float:
        is_small = self._window.screen().size().height() < _SMALL_SCREEN
        return _SMALL_MAGNIFICATION if is_small else _MAGNIFICATION

    def _dress(self) -> None:
        window, is_on = self._window, self.is_on
        window.canvas.setFocus()
        for widget in self._rest:
            widget.setHidden(is_on)
        for arrow in self._arrows:
            arrow.setEnabled(is_on)
        if is_on:
            window.installEventFilter(self)
        else:
            window.removeEventFilter(self)
        window.canvas.set_presenting(is_on)
        for panel in (
            window.transport,
            window.backward_bar,
            window.practice_bar,
            window.math_panel,
        ):
            panel.magnify(self._magnification if is_on else 1)
        self.changed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """An Enter or Esc that a field has finished with hands the keys back to the stepper."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        is_closing = event.key() in (*ENTER_KEYS, Qt.Key.Key_Escape)
        if not (is_closing and isinstance(self._window.focusWidget(), TextField)):
            return False
        self._window.canvas.setFocus()
        event.accept()
        return True

    def _show_refusal(self, reason: str) -> None:
        if self.is_on:  # the status bar is hidden
            canvas = self._window.canvas
            QToolTip.showText(canvas.mapToGlobal(canvas.rect().center()), tooltip(reason), canvas)
