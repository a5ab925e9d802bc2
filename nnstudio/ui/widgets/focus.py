"""Moving the keyboard focus between panels, and showing where it is."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QRegion
from PySide6.QtWidgets import QFrame, QWidget

_RING = 2
_BY_KEYBOARD = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


def focus_next(window: QWidget, panels: Sequence[QWidget], step: int) -> None:
    """Go to the first control of the next panel that has one, or with −1 of the one before."""
    focused = window.focusWidget()
    holding = (at for at, each in enumerate(panels) if focused and each.isAncestorOf(focused))
    start = next(holding, -step)
    for count in range(1, len(panels) + 1):
        if first := next(_tab_stops(panels[(start + count * step) % len(panels)]), None):
            first.setFocus(Qt.FocusReason.TabFocusReason)
            return


def _tab_stops(panel: QWidget) -> Iterator[QWidget]:
    for each in (panel, *panel.findChildren(QWidget)):
        if each.isVisible() and each.isEnabled() and each.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield each


class Backdrop(QWidget):
    """A click on a button or on bare panel commits a field, and gives the keys to `home`.

    A focus proxy would do that too, but makes Tab skip all that comes before `home`.
    """

    def __init__(self, home: QWidget) -> None:
        super().__init__()
        self._home = home
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._home.setFocus()


class FocusRing(QFrame):
    """Outlines a widget with no focus mark of its own, when the keyboard has brought the focus."""

    def __init__(self, target: QWidget) -> None:
        super().__init__(target)
        self.setProperty("role", "focus")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        target.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent):
            self.setVisible(event.gotFocus() and event.reason() in _BY_KEYBOARD)
            self.raise_()
        elif event.type() == QEvent.Type.MouseButtonPress:
            self.hide()
        elif event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            whole = watched.rect()
            self.setGeometry(whole)
            self.setMask(QRegion(whole) - QRegion(whole.adjusted(_RING, _RING, -_RING, -_RING)))
        return False
