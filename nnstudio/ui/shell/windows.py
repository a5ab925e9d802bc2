"""The application's windows, each with a document of its own."""

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication, QMainWindow

NAME = "nnstudio"  # tells our windows from those of a program that has called `show`
_kept: set[QMainWindow] = set()  # a window with no parent would go with its last reference


def keep_until_closed(window: QMainWindow) -> None:
    _kept.add(window)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.destroyed.connect(lambda: _kept.discard(window))


def wait_until_closed() -> None:
    """Handle events until every window has gone, also those opened meanwhile."""
    while _kept:
        loop = QEventLoop()
        next(iter(_kept)).destroyed.connect(loop.quit)
        if loop.exec() < 0:  # the application is quitting, and runs no more loops
            return


def open_windows() -> list[QMainWindow]:
    """The one in use comes first, also while one of its dialogs has the keyboard."""
    active = QApplication.activeWindow()
    while active and (owner := active.parentWidget()):
        active = owner
    tops = [each for each in QApplication.topLevelWidgets() if each.objectName() == NAME]
    windows = [each for each in tops if isinstance(each, QMainWindow) and each.isVisible()]
    return sorted(windows, key=lambda each: each is not active)


def close_all() -> bool:
    """Each window asks about its unsaved work. Returns False at the first that stays open."""
    for window in open_windows():
        window.raise_()
        if not window.close():
            return False
    return True
