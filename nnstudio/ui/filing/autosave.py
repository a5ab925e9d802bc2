"""Keeping one window's recovery copy in step with its unsaved work."""

import time
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nnstudio.document.document import Document
from nnstudio.ui.editor import Editor
from nnstudio.ui.filing.copies import Copy
from nnstudio.ui.filing.files import Files

DELAY_MS = 1500
_REST_PER_WRITE = 20  # so that copying a large network takes a twentieth of the time at most
_LONGEST_DELAY_MS = 30_000


class Autosave(QObject):
    """One thread writes and removes the copy, so that these happen in the order asked for."""

    _written = Signal(object)

    def __init__(self, editor: Editor, files: Files, parent: QObject) -> None:
        super().__init__(parent)
        self._editor, self._files = editor, files
        self._thread = ThreadPoolExecutor(1)
        self._copy: Copy | None = None
        self._copied: Document | None = None  # what the copy holds, or is about to
        self._writing: Future[None] | None = None
        self._began = 0.0
        self._has_warned = self._is_closed = False
        self._delay = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._delay.timeout.connect(self._write)
        self._written.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        editor.changed.connect(self._follow)
        files.changed.connect(self._follow)

    def adopt(self, copy: Copy) -> None:
        """Look after the copy that the document came from, so that it is never without one."""
        self._remove()
        self._copy, self._copied = copy, self._editor.history.document

    def write_now(self) -> bool:
        """Wait until any unsaved work is in the copy. Returns False if that failed."""
        writing = self._write()
        return writing is None or writing.exception() is None

    def close(self) -> None:
        """The user has saved the work or let it go."""
        self._is_closed = True
        self._remove()
        self._thread.shutdown()

    def _follow(self) -> None:
        if self._is_closed or not self._files.has_unsaved_work:
            self._remove()
        elif self._editor.history.document is self._copied:
            self._delay.stop()
        elif not (self._writing or self._delay.isActive()):
            self._delay.start()  # never afresh, or continuous training would put it off for ever

    def _write(self) -> Future[None] | None:
        self._delay.stop()
        if self._is_closed or not self._files.has_unsaved_work:
            return None
        self._copy = self._copy or Copy()
        self._copied, self._began = self._editor.history.document, time.monotonic()
        self._writing = self._thread.submit(self._copy.write, self._copied, self._files.provenance)
        self._writing.add_done_callback(self._written.emit)
        return self._writing

    def _finish(self, writing: Future[None]) -> None:
        if writing is not self._writing:
            return
        self._writing = None
        rest = round(1000 * (time.monotonic() - self._began) * _REST_PER_WRITE)
        self._delay.setInterval(min(max(DELAY_MS, rest), _LONGEST_DELAY_MS))
        error = writing.exception()
        if error and not self._has_warned:
            self._editor.refused.emit(f"The recovery copy lacks some of your changes. {error}")
        self._has_warned = error is not None
        self._follow()

    def _remove(self) -> None:
        self._delay.stop()
        self._delay.setInterval(DELAY_MS)
        copy, self._copy, self._copied, self._writing = self._copy, None, None, None
        if copy:
            self._thread.submit(copy.remove)
