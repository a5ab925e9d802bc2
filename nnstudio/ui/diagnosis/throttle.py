"""Doing something soon after a change, but only a few times a second."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

INTERVAL_MS = 300
_REST = 20  # times as long as the work took, which keeps a huge network's window responsive


class Throttle(QObject):
    def __init__(self, work: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent)
        self._work = work
        self._timer = QTimer(self, singleShot=True, interval=INTERVAL_MS)
        self._timer.timeout.connect(self.run_now)

    def request(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def run_now(self) -> None:
        self._timer.stop()
        start = time.perf_counter()
        self._work()
        took_ms = 1000 * (time.perf_counter() - start)
        self._timer.setInterval(min(max(INTERVAL_MS, round(_REST * took_ms)), 10 * INTERVAL_MS))
