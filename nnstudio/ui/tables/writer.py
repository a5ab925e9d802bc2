"""Edits to the table. Those of a large one are worked out on another thread."""

from collections import deque

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from nnstudio.data.sheet import Report
from nnstudio.document.document import Document
from nnstudio.document.tables import refitting
from nnstudio.errors import StudioError
from nnstudio.ui.editor import Edit, Editor
from nnstudio.ui.pacing import keep_blas_to_one_thread
from nnstudio.ui.widgets.background import run_in_background

_MOST_CELLS_AT_ONCE = 100_000


def is_large(document: Document) -> bool:
    own = document.data.own if document.data else None
    return own is not None and len(own.sheet) * len(own.sheet.columns) > _MOST_CELLS_AT_ONCE


class TableWriter(QObject):
    def __init__(self, editor: Editor, host: QWidget) -> None:
        super().__init__(host)
        self._editor, self._host = editor, host
        self._waiting: deque[tuple[str, Edit]] = deque()  # the first is being worked out

    def apply(self, label: str, edit: Edit) -> None:
        """`edit` changes the table and nothing else, and does not touch Qt."""
        if not (self._waiting or is_large(self._editor.base)):
            self._editor.apply(label, edit)
            return
        self._waiting.append((label, edit))
        if len(self._waiting) == 1:
            # Later, or the field that asked could be deleted inside its own event handler.
            QTimer.singleShot(0, self, self._work_through)

    def _work_through(self) -> None:
        while self._waiting:
            try:
                self._apply_slowly(*self._waiting[0])
            except StudioError as error:
                self._editor.refused.emit(str(error))
            finally:
                self._waiting.popleft()

    def _apply_slowly(self, label: str, edit: Edit) -> None:
        before = self._editor.base
        keep_blas_to_one_thread()

        def work(_: Report) -> Document:
            edited = edit(before)
            if edited.data:
                edited.data.load()
            return edited

        edited = run_in_background(self._host, label, work)
        if edited is None or edited is before or (data := edited.data) is None:
            return

        def take(now: Document) -> Document:
            """Training may have moved the weights on meanwhile."""
            if now.data != before.data:
                raise StudioError("The table changed meanwhile. Make the edit again.")
            return edited if now is before else refitting.with_table(now, data)

        self._editor.apply(label, take)
