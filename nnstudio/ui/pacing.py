"""Keeping frames short while the document changes in every one of them."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import ClassVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nnstudio.document.document import Document

THROTTLE_MS = 300
_THROTTLE_REST = 20  # times as long as the work took, which keeps a huge network's window live
_GAP_MS = 5
_THREAD_TURN_S = 0.0002
_REST = 15  # times as long as background work took, which leaves the cores to training
_LONGEST_REST_MS = 3000
_LARGE_TABLE = 1_000_000  # cells
_LARGE_PASS = 100_000_000  # weights × rows


class Staggered(QObject):
    """Work that may lag a little in a drag or a run. Such works take turns, one to a frame."""

    _last_turn: ClassVar[float] = 0.0

    def __init__(self, work: Callable[[], None], parent: QObject, lag_ms: int = 100) -> None:
        super().__init__(parent)
        self._work, self._lag_ms = work, lag_ms
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._take_turn)

    def request(self, *, may_lag: bool = True) -> None:
        if not may_lag:
            self._timer.stop()
            self._work()
        elif not self._timer.isActive():
            self._timer.start(self._lag_ms)

    def _take_turn(self) -> None:
        if time.monotonic() - Staggered._last_turn < _GAP_MS / 1000:
            self._timer.start(_GAP_MS)
        else:
            self._work()
            Staggered.claim_frame()

    @staticmethod
    def claim_frame() -> None:
        """Say that the coming frame has enough to do."""
        Staggered._last_turn = time.monotonic()


def has_large_data(document: Document) -> bool:
    """Whether running the network on its table would hold up the window."""
    rows, network = len(document.data.table) if document.data else 0, document.network
    cells = rows * sum(network.sizes[:1])
    return cells > _LARGE_TABLE or rows * network.weight_count > _LARGE_PASS


def shorten_thread_turns() -> None:
    """A frame gives up Python's lock many times, and would wait 5 ms each time to get it back."""
    sys.setswitchinterval(_THREAD_TURN_S)


@cache
def keep_blas_to_one_thread() -> None:
    """The window's BLAS threads would spin on cores that other work needs, and wait for a turn."""
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)


class Newest(QObject):
    """Does work on another thread. Of what is asked for meanwhile, only the newest is done."""

    done = Signal(object)  # what the work returned
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1)
        self._next: Callable[[], object] | None = None
        self._running: Future[object] | None = None
        self._is_wanted = False
        self._started = 0.0
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._start)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return bool(self._next or self._running)

    def request(self, work: Callable[[], object], *, may_lag: bool) -> None:
        """`work` must not touch Qt."""
        self._next = work
        if not may_lag:
            self._rest.stop()
        self._start()

    def cancel(self) -> None:
        self._next, self._is_wanted = None, False

    def _start(self) -> None:
        if self._next and not (self._running or self._rest.isActive()):
            work, self._next, self._is_wanted = self._next, None, True
            self._started = time.monotonic()
            self._running = self._thread.submit(work)
            self._running.add_done_callback(self._finished.emit)

    def _deliver(self, future: Future[object]) -> None:
        self._running = None
        took_ms = 1000 * (time.monotonic() - self._started)
        self._rest.start(min(round(_REST * took_ms), _LONGEST_REST_MS) if self._is_wanted else 0)
        if self._is_wanted:
            self.done.emit(future.result())


class Throttle(QObject):
    """Does work soon after a change, but only a few times a second."""

    def __init__(self, work: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent)
        self._work = work
        self._timer = QTimer(self, singleShot=True, interval=THROTTLE_MS)
        self._timer.timeout.connect(self.run_now)

    def request(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def run_now(self) -> None:
        self._timer.stop()
        start = time.perf_counter()
        self._work()
        took_ms = 1000 * (time.perf_counter() - start)
        self._timer.setInterval(
            min(max(THROTTLE_MS, round(_THROTTLE_REST * took_ms)), _LONGEST_REST_MS)
        )
