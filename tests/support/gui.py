"""Finding controls, typing into them and answering modal dialogs as a user would."""

from contextlib import contextmanager

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLabel,
    QLineEdit,
    QWidget,
)

from nnstudio.ui.widgets.background import ProgressDialog


def control(parent, name):
    """The one visible control with this accessible name."""
    QApplication.processEvents()
    children = parent.findChildren(QWidget)
    (found,) = [each for each in children if each.accessibleName() == name and each.isVisible()]
    return found


def texts(parent):
    """What the visible labels say."""
    QApplication.processEvents()
    return [label.text() for label in parent.findChildren(QLabel) if label.isVisible()]


def click(parent, text):
    buttons = parent.findChildren(QAbstractButton)
    (button,) = [
        each
        for each in buttons
        if each.isVisible() and text in (each.text().replace("&", ""), each.accessibleName())
    ]
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def type_into(field, text, *, enter=True):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    if enter:
        QTest.keyClick(field, Qt.Key.Key_Return)


def press(window, keys):
    """Send keys such as `Ctrl+S` to whatever has the focus."""
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)
    QTest.keySequence(window.focusWidget() or window, QKeySequence(keys))


def pick_file(path):
    """An answer to a file dialog."""

    def answer(dialog):
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return answer


@contextmanager
def answering(*answers, progress=False):
    """Answer each modal dialog in turn, with a button's text or a function of the dialog.

    Yields a list that gathers the dialogs' texts. Fails unless there is one answer to a dialog.
    A progress dialog shows only on a slow machine, so it is passed over unless `progress` is set.
    """
    waiting, seen, faults = list(answers), [], []

    def answer_next():
        dialog = QApplication.activeModalWidget()
        if dialog is None or (isinstance(dialog, ProgressDialog) and not progress):
            return
        seen.append("\n".join(texts(dialog)))
        try:
            assert waiting, f"unexpected dialog: {seen[-1]}"
            answer = waiting.pop(0)
            click(dialog, answer) if isinstance(answer, str) else answer(dialog)
        except Exception as fault:  # noqa: BLE001  (raised below, outside the event loop)
            faults.append(fault)
            dialog.reject()

    timer = QTimer(interval=5, timeout=answer_next)
    timer.start()
    try:
        yield seen
        QApplication.processEvents()
    finally:
        timer.stop()
    if faults:
        raise faults[0]
    assert not waiting, f"no dialog came for {waiting}"


def activate(window):
    """Offscreen there is no window manager to do this when a dialog or another window closes."""
    if not window.isActiveWindow():
        window.activateWindow()
        QApplication.processEvents()


def widgets_in(parent):
    """Unlike PySide's `findChildren`, this does not make `parent` keep all that it finds."""
    for child in parent.children():
        if isinstance(child, QWidget):
            yield child
            yield from widgets_in(child)
