"""Long work on another thread, while the window stays live."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from nnstudio.data.sheet import Report
from nnstudio.ui.widgets.basics import Button, ElidedLabel, column, row

Result = TypeVar("Result")

_UNNOTICED_S = 0.02
_QUIET_MS = 300
_POLL_MS = 30
_STEPS = 1000
_WIDTH = 380


class _CancelledError(Exception):
    """Raised inside the work, by its next report."""


def run_in_background(
    parent: QWidget, title: str, work: Callable[[Report], Result]
) -> Result | None:
    """What `work` returns, or None if the user cancels. What it raises is raised here.

    `work` must not touch widgets. The window keeps painting, but takes no edits meanwhile.
    """
    cancelled = threading.Event()
    done_share = 0.0

    def report(share: float) -> None:
        nonlocal done_share
        done_share = share
        if cancelled.is_set():
            raise _CancelledError

    pool = ThreadPoolExecutor(1)
    future = pool.submit(work, report)
    pool.shutdown(wait=False)
    if wait([future], _UNNOTICED_S).done:
        return future.result()

    quiet = QEventLoop()
    dialog: ProgressDialog | None = None  # made only if it is shown, as that takes a while too

    def poll() -> None:
        if dialog:
            dialog.show_share(done_share)
        if future.done():
            quiet.quit()
            if dialog:
                dialog.accept()

    timer = QTimer(interval=_POLL_MS)
    timer.timeout.connect(poll)
    timer.start()
    QTimer.singleShot(_QUIET_MS, quiet, quiet.quit)
    quiet.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if not (finished := future.done()):
        dialog = ProgressDialog(parent, title)
        dialog.show_share(done_share)
        finished = bool(dialog.exec())
        dialog.deleteLater()
    timer.stop()
    timer.timeout.disconnect()
    if not finished:
        cancelled.set()
        return None
    return future.result()


class ProgressDialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Working")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setMinimumWidth(_WIDTH)
        self.bar = QProgressBar()
        self.bar.setAccessibleName(title)
        self.bar.setTextVisible(False)
        self.cancel = Button("Cancel", self.reject)
        self.setLayout(column(ElidedLabel(title), self.bar, row(None, self.cancel), margin=4))

    def show_share(self, share: float) -> None:
        """Until there is a share to show, the bar only says that work goes on."""
        self.bar.setMaximum(_STEPS if share else 0)
        self.bar.setValue(round(share * _STEPS))
