"""Starts, paces, pauses and ends training runs, and brings their results into the editor."""

import math
import time
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nnstudio.document.document import Document
from nnstudio.document.learning import running
from nnstudio.document.learning.time_travel import left_out_warning
from nnstudio.numerals import count_of
from nnstudio.training.job import Job
from nnstudio.training.messages import Snapshot
from nnstudio.ui.editor import Editor
from nnstudio.ui.pacing import Staggered
from nnstudio.ui.training.link import WorkerLink

_ASK_AFTER_MS = 12  # with the wait for the answer, about a frame
DEFAULT_PACE = 60.0  # epochs a second: one to a frame
FLAT_OUT = math.inf


@dataclass(eq=False)
class _Run:
    """One run, which is also the token that groups its changes into one undo step."""

    running: bool = False
    done: int = 0  # epochs that have reached the document
    allowed: float = 1.0  # epochs that the pace, or presses of One epoch, have released
    clock: float | None = None  # when `allowed` last grew
    known: Document | None = None  # the document that the worker is training
    until: int = 0  # the epoch that the worker was last allowed to reach
    settled: bool = False  # the worker is idle, and the document has all that it did


class TrainingController(QObject):
    state_changed = Signal()  # `running`, `active`, `can_reset`, `pace` or the outcome may differ

    def __init__(self, editor: Editor, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.pace = DEFAULT_PACE
        self.outcome = ""  # why the last run ended early by itself, as a sentence
        self.failure = ""  # the same, if something went wrong
        self.diverged = False  # what went wrong is that the loss stopped being finite
        self._editor = editor
        self._run: _Run | None = None
        self._asked: _Run | None = None  # the run that the worker last worked for
        self._could_reset = self.can_reset
        self._link = WorkerLink(self)
        self._link.answered.connect(self._take)
        self._link.lost.connect(self._fail)
        self._frames = QTimer(self, interval=_ASK_AFTER_MS, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self._ask)
        editor.travelled.connect(self.forget)
        editor.replaced.connect(self.forget)
        editor.changed.connect(self._notice_change)

    @property
    def running(self) -> bool:
        return self._run is not None and self._run.running

    @property
    def active(self) -> bool:
        """Running or paused."""
        return self._run is not None

    @property
    def can_reset(self) -> bool:
        return running.can_reset(self._document)

    @property
    def last_epoch(self) -> int | None:
        """The epoch at which the active run will end."""
        if self._run is None:
            return None
        return self._epoch + max(0, self._document.training.epochs - self._run.done)

    def prepare(self, document: Document) -> Job:
        """Encode the rows ahead of a run, on any thread. Raises `StudioError` if it cannot run."""
        return self._link.jobs.prepare(document)

    def toggle(self) -> None:
        """Start, pause or resume."""
        run = self._run or _Run()
        run.running = not run.running
        run.allowed = run.done + 1 if run.running else run.done
        self._go_on(run)

    def one_epoch(self) -> None:
        """Train for one more epoch, and stay paused."""
        run = self._run or _Run(allowed=0)
        run.allowed = (run.done if run.running else max(run.allowed, run.done)) + 1
        run.running = False
        self._go_on(run)

    def stop(self) -> None:
        """End the run, and keep the weights that are on show."""
        if self._run:
            self._end()

    def forget(self) -> None:
        """End any run: neither it nor its outcome belongs to the document that is coming."""
        self._end()

    def set_pace(self, epochs_a_second: float) -> None:
        """An upper limit, or `FLAT_OUT`. It never changes what a run computes."""
        self.pace = epochs_a_second
        if self._run and self._run.running:
            self._run.allowed = self._run.done + 1
        self.state_changed.emit()

    def reset(self) -> None:
        self.forget()
        self._editor.apply("Reset training", running.reset)

    def shutdown(self) -> None:
        self.stop()
        self._frames.stop()
        self._link.close()

    @property
    def _document(self) -> Document:
        return self._editor.history.document  # without any preview, which may yet be cancelled

    @property
    def _epoch(self) -> int:
        return self._document.progress.epoch if self._document.progress else 0

    def _go_on(self, run: _Run) -> None:
        if self._run is None and self._link.worker and self._link.worker.process.poll():
            self._link.close()  # it died between runs, which cost nothing
        run.clock, run.settled = None, False
        self._run, self.outcome, self.failure, self.diverged = run, "", "", False
        self._frames.start()
        self._ask()
        self.state_changed.emit()

    def _end(self, outcome: str = "", *, failed: bool = False, diverged: bool = False) -> None:
        self._run, self.outcome, self.diverged = None, outcome, diverged
        self.failure = outcome if failed else ""
        self._ask()
        self.state_changed.emit()

    def _fail(self, reason: str, *, diverged: bool = False) -> None:
        if self._run:
            self._end(reason, failed=True, diverged=diverged)
            self._editor.refused.emit(f"Training stopped. {reason}")

    def _ask(self) -> None:
        """Once a frame: fetch the newest snapshot, and say how far to go before the next."""
        run = self._run
        if self._link.waiting:
            return
        if run is None or run.settled:
            self._frames.stop()
            if run is None and self._asked and self._link.worker:
                self._link.ask(until=0)  # it may still be working for the ended run
            self._asked = None
            return
        if run.running:
            self._keep_pace(run)
        changed = None if self._is_current(run) else self._document
        edited = run.known is not None
        run.until = self._epoch + int(run.allowed) - run.done
        run.known, self._asked = self._document, run
        self._link.ask(run.until, changed, edited=edited)

    def _keep_pace(self, run: _Run) -> None:
        epochs, now = self._document.training.epochs, time.monotonic()
        if self.pace == FLAT_OUT:
            run.allowed = epochs
        elif run.clock is not None:
            run.allowed += (now - run.clock) * self.pace
        run.allowed = min(run.allowed, epochs)
        run.clock = now if run.done else None  # the worker's start-up does not count

    def _is_current(self, run: _Run) -> bool:
        """Whether the user has changed nothing that training depends on."""
        old, new = run.known, self._document
        return old is not None and all(
            getattr(old, name) is getattr(new, name)
            for name in ("network", "training", "data", "encoding", "progress")
        )

    def _take(self, snapshot: Snapshot) -> None:
        run = self._run
        if not (run and run is self._asked and self._is_current(run)):
            return  # it was trained from a document that has since changed

        def trained(document: Document) -> Document:
            run.known = running.with_training(document, snapshot.vector, snapshot.curve)
            return run.known

        if snapshot.epoch > self._epoch:
            run.done += snapshot.epoch - self._epoch
            self._editor.apply("Train", trained, group=run, streaming=run.running)
            Staggered.claim_frame()
            self._frames.start()  # afresh, so that slower panels get a turn before the next answer
        if snapshot.divergence:
            self._fail(f"{snapshot.divergence} The last good weights are kept.", diverged=True)
        elif snapshot.stopped or run.done >= self._document.training.epochs:
            self._end(snapshot.stopped)
            warning = left_out_warning(self._document)
            whole_run = f"Trained for {count_of(run.done, 'epoch')}."
            self._editor.announced.emit(f"{snapshot.stopped or whole_run} {warning}".rstrip())
        elif not run.running:
            run.settled = snapshot.epoch >= run.until and run.done >= run.allowed

    def _notice_change(self) -> None:
        if self.can_reset != self._could_reset:
            self._could_reset = self.can_reset
            self.state_changed.emit()
