import multiprocessing

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from nnstudio.document.document import Document
from nnstudio.ui.theme import theme
from tests.support.gui import answering


@pytest.fixture
def window(qtbot):
    """An empty 1280 × 720 window. Through `qtbot`, an exception in any slot fails the test."""
    from nnstudio.ui.window import MainWindow

    if theme.choice != "light":
        theme.choose("light")
    shown = MainWindow(Document())
    shown.resize(1280, 720)
    with qtbot.waitActive(shown):
        shown.show()
        shown.activateWindow()
    yield shown
    while popup := QApplication.activePopupWidget():
        popup.close()
    shown.editor.open(Document())  # leaves nothing to ask about
    with answering():
        assert shown.close()
    assert not multiprocessing.active_children()
    assert not [t for t in shown.findChildren(QTimer) if t.isActive() and not t.isSingleShot()]
    shown.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
