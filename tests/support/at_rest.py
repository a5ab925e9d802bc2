"""What must hold of a window that has come to rest: no view is stale, and nothing has piled up."""

import gc
import threading
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QWidget

from nnstudio.ui.diagnosis.throttle import Throttle
from nnstudio.ui.pacing import Newest, Staggered
from tests.support.drawn import check_canvas

_PATIENCE_S = 20


def settle(window):
    """Pause what runs, and wait for the views that lag."""
    window.setUpdatesEnabled(True)
    window.canvas.setFocus()
    QTest.mouseMove(window.canvas, QPoint(1, 1))  # a panel shows more under the pointer
    if window.training.running:
        window.training.toggle()
    if window.stepper.step:
        window.stepper.seek(window.stepper.position)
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
        "processes": _child_count(),
    }


def _is_busy(window):
    if window.predictions_panel._pending or window.training._frames.isActive():
        return True
    lagging = (*window.findChildren(Staggered), *window.findChildren(Throttle))
    timers = (timer for each in lagging for timer in each.findChildren(QTimer))
    return any(timer.isActive() for timer in timers) or any(
        each.is_busy for each in window.findChildren(Newest)
    )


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


def _look(panel):
    children = (each for each in panel.findChildren(QWidget) if each.isVisible())
    kinds = QLabel | QLineEdit | QAbstractButton
    return [each.text() for each in children if isinstance(each, kinds)], panel.grab().toImage()


def _child_count():
    """Only Linux lists them; elsewhere this is 0."""
    lists = Path("/proc/self/task").glob("*/children")
    return sum(len(each.read_text().split()) for each in lists)
