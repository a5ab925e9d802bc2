"""What must hold of a window that has come to rest: no view is stale, and nothing has piled up."""

import gc
import threading
import time
from operator import attrgetter
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QWidget

from nnstudio.document.document import Document
from nnstudio.ui.backward.target import TargetFields
from nnstudio.ui.pacing import Newest, Staggered
from nnstudio.ui.window import MainWindow
from tests.support.drawn import check_canvas
from tests.support.gui import activate, widgets_in

_PATIENCE_S = 20
_VIEWS_OF_THE_DOCUMENT = {  # other views also remember what the user did in them
    name: attrgetter(name)
    for name in (
        *("status.summary", "inspector", "backward_bar", "math_panel", "data_panel"),
        *("training_panel.settings", "training_panel.monitor.readout", "spreads_panel"),
    )
}


def settle(window):
    """Pause what runs, and wait for the views that lag."""
    window.setUpdatesEnabled(True)
    activate(window)
    window.canvas.setFocus()
    QTest.mouseMove(window.canvas, QPoint(1, 1))  # a panel shows more under the pointer
    if window.training.running:
        window.training.toggle()
    if window.stepper.step:
        window.stepper.seek(window.stepper.position)
    _wait_for(window)


def _wait_for(window):
    deadline, quiet = time.monotonic() + _PATIENCE_S, 0
    while quiet < 3:
        assert time.monotonic() < deadline, "the window does not come to rest"
        QTest.qWait(10)
        time.sleep(0.001)  # lets other threads have the interpreter
        quiet = 0 if _is_busy(window) else quiet + 1
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def check_views(window):
    settle(window)
    check_canvas(window)
    for name, action in window.actions_by_name.items():
        assert action.isEnabled() == (action.command.why_not() is None), f"{name} is stale"
    assert window.isWindowModified() == window.files.has_unsaved_work
    if (bar := window.backward_bar).isVisible():
        assert bar.apply.isEnabled() == window.actions_by_name["apply_step"].isEnabled()
    _check_against_a_second_look(window)
    _check_against_a_new_window(window)


def census(window):
    """How many there are of the things that must not pile up. The Inspector's form varies."""
    gc.collect()
    settle(window)
    form = window.inspector.widget()
    in_form = len(form.findChildren(QWidget))
    return {
        "widgets": len(QApplication.allWidgets()) - in_form,
        "objects": len(window.findChildren(QObject)) - len(form.findChildren(QObject)),
        "timers": len(window.findChildren(QTimer)),
        "threads": threading.active_count(),
        "processes": len(child_processes()),
    }


def child_processes():
    """Only Linux lists them; elsewhere there seem to be none."""
    lists = Path("/proc/self/task").glob("*/children")
    return [pid for each in lists for pid in each.read_text().split()]


def _is_busy(window):
    lagging = (*window.findChildren(Staggered), *window.findChildren(Newest))
    return window.training._frames.isActive() or any(each.is_busy for each in lagging)


def _check_against_a_second_look(window):
    """A view that is up to date shows the same after it is hidden, shown and told of a change."""
    panels = [
        tabs.currentWidget() for tabs in (window.tabs, window.side_tabs, window.training_panel)
    ]
    panels = [each for each in (*panels, window.transport) if each.isVisible()]
    document, before = window.editor.document, [_look(each) for each in panels]
    for panel in panels:
        panel.hide()
        panel.show()
    window.editor.changed.emit()
    settle(window)
    if window.editor.document is not document:  # the last epochs of a run came in late
        return
    for panel, (words, picture) in zip(panels, before, strict=True):
        words_now, picture_now = _look(panel)
        name = type(panel).__name__
        change = set(words) - set(words_now), set(words_now) - set(words)
        assert words == words_now, "{} has stale text: {} for {}".format(name, *change)
        assert picture == picture_now, f"{name} has a stale picture"


def _check_against_a_new_window(window):
    """A window that has seen nothing but this document must say the same of it."""
    editor, stepper = window.editor, window.stepper
    document = editor.document
    if document is not editor.history.document or window.presentation.is_on:
        return
    fresh = MainWindow(document)
    fresh.resize(window.size())
    fresh.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    fresh.show()
    try:
        fresh.editor.select(editor.selection)
        fresh.stepper.grain = stepper.grain
        if stepper.step:
            fresh.stepper.seek(stepper.position)
        for name in ("tabs", "side_tabs", "training_panel"):
            getattr(fresh, name).setCurrentIndex(getattr(window, name).currentIndex())
        _wait_for(fresh)
        output = window.backward_bar.findChild(TargetFields).output
        if output.isVisible():  # the field beside it is about the chosen output
            chooser = fresh.backward_bar.findChild(TargetFields).output
            chooser.setCurrentIndex(output.currentIndex())
            chooser.activated.emit(output.currentIndex())
        if fresh.data_panel.grid.isVisible():  # its controls are about the current column
            fresh.data_panel.grid.go_to(0, max(window.data_panel.grid.currentIndex().column(), 0))
        for name, view in _VIEWS_OF_THE_DOCUMENT.items():
            if editor.document is document and view(window).isVisible() and view(fresh).isVisible():
                old, new = _words(view(window)), _words(view(fresh))
                change = [each for each in old if each not in new], set(new) - set(old)
                assert old == new, "{} differs from a new one: {} for {}".format(name, *change)
    finally:
        fresh.editor.open(Document())
        fresh.close()
        fresh.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _words(panel):
    children = (each for each in (panel, *widgets_in(panel)) if each.isVisible())
    kinds = QLabel | QLineEdit | QAbstractButton
    return [each.text() for each in children if isinstance(each, kinds)]


def _look(panel):
    return _words(panel), panel.grab().toImage()
