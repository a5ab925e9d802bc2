"""The window's end of the pipe to the training process."""

import os
import sys

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, Signal

from nnstudio.training.messages import Request, Snapshot, Unpacker, pack


class WorkerLink(QObject):
    """Starts the worker on first use. One request is out at a time, so answers never pile up."""

    answered = Signal(object)  # a Snapshot
    lost = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.waiting = False
        self.process: QProcess | None = None
        self._unpacker = Unpacker(Snapshot)

    def send(self, request: Request) -> None:
        self.waiting = True
        (self.process or self._start()).write(pack(request))

    def close(self) -> None:
        process, self.process, self.waiting = self.process, None, False
        if process is None:
            return
        process.blockSignals(True)
        process.closeWriteChannel()
        if not process.waitForFinished(
            50
        ):  # it is starting or in a long batch, and has nothing to save
            process.kill()
            process.waitForFinished(1000)
        process.deleteLater()

    def _start(self) -> QProcess:
        self._unpacker = Unpacker(Snapshot)
        process = self.process = QProcess(self)
        # With -P, the worker imports from where the window does, and not from the current folder.
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYTHONPATH", os.pathsep.join(sys.path))
        process.setProcessEnvironment(environment)
        process.readyReadStandardOutput.connect(self._read)
        process.finished.connect(self._report_loss)
        process.errorOccurred.connect(self._report_loss)
        process.start(sys.executable, ["-P", "-m", "nnstudio.training.worker"])
        return process

    def _read(self) -> None:
        if self.process:
            for snapshot in self._unpacker.feed(self.process.readAllStandardOutput().data()):
                self.waiting = False
                self.answered.emit(snapshot)

    def _report_loss(self) -> None:
        if self.process:
            said = bytes(self.process.readAllStandardError().data()).decode(errors="replace")
            cause = said.strip().rpartition("\n")[2] or self.process.errorString()
            self.close()
            self.lost.emit(f"The training process ended unexpectedly ({cause}).")
