"""The window's end of the pipe to the training process."""

import contextlib
import os
import subprocess
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, Qt, Signal

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.training.messages import Request, Snapshot, receive, send
from nnstudio.ui.pacing import keep_blas_to_one_thread
from nnstudio.ui.training.jobs import Jobs


class WorkerLink(QObject):
    """Starts the worker on first use. One request is out at a time, so answers never pile up.

    A thread builds and sends each request and awaits its answer: a job can be hundreds of MB.
    """

    answered = Signal(object)  # a Snapshot
    lost = Signal(str)
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs()
        self.worker: _Worker | None = None
        self._thread = ThreadPoolExecutor(1)
        self._exchange: Future[Snapshot] | None = None
        self._finished.connect(self._take, Qt.ConnectionType.QueuedConnection)

    @property
    def waiting(self) -> bool:
        return self._exchange is not None

    def ask(self, until: int, document: Document | None = None, *, edited: bool = False) -> None:
        """With a `document`, train that from now on. `edited` says that it follows the last."""
        try:
            worker = self.worker = self.worker or _Worker()
        except OSError as error:
            self.lost.emit(f"The training process could not start ({error}).")
            return
        jobs = self.jobs

        def exchange() -> Snapshot:
            job = jobs.hand_over(document) if document else None
            return worker.answer(Request(until, job, keep_momentum=edited))

        self._exchange = self._thread.submit(exchange)
        self._exchange.add_done_callback(self._finished.emit)

    def close(self) -> None:
        worker, self.worker, self._exchange, self.jobs = self.worker, None, None, Jobs()
        if worker:
            worker.process.kill()  # it has nothing to save
            self._thread.submit(worker.release)

    def _take(self, exchange: Future[Snapshot]) -> None:
        if exchange is not self._exchange:
            return
        self._exchange = None
        if error := exchange.exception():
            self.close()
            self.lost.emit(str(error) or type(error).__name__)
        else:
            self.answered.emit(exchange.result())


class _Worker:
    def __init__(self) -> None:
        keep_blas_to_one_thread()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  (a full pipe would block it)
        # With -P, the worker imports from where the window does, and not from the current folder.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "nnstudio.training.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )

    def answer(self, request: Request) -> Snapshot:
        assert self.process.stdin
        assert self.process.stdout
        try:
            send(self.process.stdin, request)
            return receive(self.process.stdout, Snapshot)
        except (OSError, EOFError):
            code = self.process.wait()
            self._errors.seek(0)
            said = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            cause = said or f"exit code {code}"
            raise StudioError(f"The training process ended unexpectedly ({cause}).") from None

    def release(self) -> None:
        # Closing flushes what is left for a process that has gone.
        with contextlib.suppress(OSError), self._errors, self.process:
            pass
