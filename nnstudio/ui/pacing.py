"""Keeping frames short while the document changes in every one of them."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from typing import ClassVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nnstudio.document.document import Document

_COSTLY_LAG_MS = 300
_COSTLY_REST = 20  # times as long as the work took, which keeps a huge network's window live
_GAP_MS = 5
_THREAD_TURN_S = 0.0002
_REST = 15  # times as long as background work took, which leaves the cores to training
_LONGEST_REST_MS = 3000
_LARGE_TABLE = 1_000_000  # cells
_LARGE_PASS = 100_000_000  # weights × rows


class Staggered(QObject):
    """Work that may lag a little in a drag or a run. Such works take turns, one to a frame."""

    _last_turn: ClassVar[float] = 0.0

    def __init__(
        self, work: Callable[[], None], parent: QObject, lag_ms: int = 100, rest: int = 0
    ) -> None:
        """The lag grows to `rest` times as long as the work last took."""
        super().__init__(parent)
        self._work, self._lag_ms, self._rest = work, lag_ms, rest
        self._rest_ms = 0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._take_turn)

    @classmethod
    def costly(cls, work: Callable[[], None], parent: QObject) -> "Staggered":
        """For work that grows with the network or its data: a few times a second at most."""
        return cls(work, parent, _COSTLY_LAG_MS, _COSTLY_REST)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def request(self, *, may_lag: bool = True) -> None:
        if not may_lag:
            self._run()
        elif not self.is_busy:
            self._timer.start(max(self._lag_ms, self._rest_ms))

    def _run(self) -> None:
        self._timer.stop()
        started = time.monotonic()
        self._work()
        self._rest_ms = _rest_ms(started, self._rest)

    def _take_turn(self) -> None:
        if time.monotonic() - Staggered._last_turn < _GAP_MS / 1000:
            self._timer.start(_GAP_MS)
        else:
            self._run()
            Staggered.claim_frame()

    @staticmethod
    def claim_frame() -> None:
        """Say that the coming frame has enough to do."""
        Staggered._last_turn = time.monotonic()


def _rest_ms(started: float, times: int) -> int:
    return min(round(times * 1000 * (time.monotonic() - started)), _LONGEST_REST_MS)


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

    def wait(self, seconds: float) -> None:
        """If the work ends within this time, `done` is emitted before this returns."""
        if self._running and wait([self._running], seconds).done:
            self._deliver(self._running)

    def cancel(self) -> None:
        self._next, self._is_wanted = None, False

    def _start(self) -> None:
        if self._next and not (self._running or self._rest.isActive()):
            work, self._next, self._is_wanted = self._next, None, True
            self._started = time.monotonic()
            self._running = self._thread.submit(work)
            self._running.add_done_callback(self._finished.emit)

    def _deliver(self, future: Future[object]) -> None:
        if future is not self._running:  # `wait` has delivered it
            return
        self._running = None
        self._rest.start(_rest_ms(self._started, _REST) if self._is_wanted else 0)
        if self._is_wanted:
            self.done.emit(future.result())
