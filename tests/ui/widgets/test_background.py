import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from nnstudio.errors import StudioError
from nnstudio.ui.widgets.background import run_in_background
from tests.support.gui import answering


@pytest.fixture
def parent(qtbot):
    qtbot.addWidget(made := QWidget())
    return made


def test_the_window_runs_while_the_work_does(parent):
    ticked = threading.Event()
    QTimer.singleShot(0, ticked.set)
    assert run_in_background(parent, "Waiting", lambda _: ticked.wait(30)) is True


def test_an_error_reaches_the_caller(parent):
    def work(_):
        raise StudioError("No.")

    with pytest.raises(StudioError, match="No"):
        run_in_background(parent, "Failing", work)


def test_cancel_stops_the_work(parent):
    stopped = threading.Event()

    def work(report):
        try:
            while not stopped.wait(0.01):
                report(0.5)
        finally:
            stopped.set()

    with answering("Cancel", progress=True) as seen:
        assert run_in_background(parent, "Reading", work) is None
    assert seen == ["Reading"]
    assert stopped.wait(30)
