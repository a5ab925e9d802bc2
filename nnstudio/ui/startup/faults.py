"""Staying calm when something unforeseen happens."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import cast

from PySide6.QtCore import QTimer

from nnstudio.errors import StudioError
from nnstudio.ui.shell.windows import open_windows
from nnstudio.ui.widgets.dialogs import tell
from nnstudio.ui.window import MainWindow


@contextmanager
def reporting_faults() -> Iterator[None]:
    previous, sys.excepthook = sys.excepthook, FaultReporter()
    try:
        yield
    finally:
        sys.excepthook = previous


class FaultReporter:
    """An exception hook. Qt carries on after an exception in a slot, so the user must be told."""

    def __init__(self) -> None:
        self._reported: set[str] = set()

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        windows = cast("list[MainWindow]", open_windows())
        if windows and isinstance(error, StudioError):
            windows[0].editor.refused.emit(str(error))
            return
        # A fault in painting comes back with every frame, and is worth one message.
        place = "".join(traceback.format_tb(trace))
        if place in self._reported:
            return
        self._reported.add(place)
        sys.__excepthook__(kind, error, trace)
        if not windows:
            return
        window, heading = windows[0], "nnstudio could not finish that."
        detail = f"{_secure(windows)}\n\n{kind.__name__}: {str(error)[:300]}"
        report = "".join(traceback.format_exception(kind, error, trace))
        QTimer.singleShot(0, window, lambda: tell(window, heading, detail, report))


def _secure(windows: list[MainWindow]) -> str:
    """Copy all unsaved work now, and say how things stand."""
    unsaved = [window for window in windows if window.files.has_unsaved_work]
    if not unsaved:
        return "Your network is still open, and has no unsaved changes."
    failed = [window for window in unsaved if not window.autosave.write_now()]
    if failed:
        return "Your network is still open. To be safe, save it under a new name."
    return "Your network is still open, and a recovery copy holds your unsaved changes."
