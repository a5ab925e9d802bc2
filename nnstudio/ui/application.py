"""Starting the application, and staying calm when something unforeseen happens."""

import signal
import socket
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import cast

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication

from nnstudio.document.document import Document
from nnstudio.document.examples import load_example
from nnstudio.errors import StudioError
from nnstudio.exchange.opening import open_network
from nnstudio.ui.data.importer import is_table, title_for
from nnstudio.ui.preferences import preferences
from nnstudio.ui.shell import windows
from nnstudio.ui.theme import LIGHT, THEMES, icon, theme
from nnstudio.ui.widgets.dialogs import tell
from nnstudio.ui.window import MainWindow

_FIRST_EXAMPLE = "iris"


def run(path: Path | None) -> int:
    """Run until the last window closes. A bad file raises StudioError before anything opens."""
    table = path if path and is_table(path) and path.is_file() else None
    if table:
        document = Document(title=title_for(table.name))
    else:
        document = open_network(path) if path else load_example(_FIRST_EXAMPLE)
    app = _application()
    window = _open_window(document, None if table else path)
    if path and (table or (document.data and document.data.needs_loading)):
        QTimer.singleShot(0, window, lambda: window.files.open(path))  # rows need a live window
    with _reporting_faults(), _closing_on_interrupt():
        return app.exec()


def edit(document: Document) -> Document:
    """Run a window inside another program, which goes on when the last window has closed."""
    app = _application()
    editor = _open_window(document, None).editor
    quits = app.quitOnLastWindowClosed()
    app.setQuitOnLastWindowClosed(False)
    try:
        with _reporting_faults(), _closing_on_interrupt():
            windows.wait_until_closed()
    finally:
        app.setQuitOnLastWindowClosed(quits)
    return editor.history.document


def _application() -> QApplication:
    app = QApplication.instance() or QApplication(["nnstudio"])
    if not isinstance(app, QApplication):
        raise StudioError("This program's Qt application has no widgets: make it a QApplication.")
    choice = str(preferences().value("theme"))
    theme.choose(choice if choice in THEMES else "system")
    app.setWindowIcon(icon("graph", LIGHT.accent))
    return app


def _open_window(document: Document, path: Path | None) -> MainWindow:
    window = MainWindow(document, path)
    windows.keep_until_closed(window)
    window.arrangement.restore()
    window.show()
    return window


@contextmanager
def _reporting_faults() -> Iterator[None]:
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
        window = cast("MainWindow | None", next(iter(windows.open_windows()), None))
        if window and isinstance(error, StudioError):
            window.editor.refused.emit(str(error))
            return
        # A fault in painting comes back with every frame, and is worth one message.
        place = "".join(traceback.format_tb(trace))
        if place in self._reported:
            return
        self._reported.add(place)
        sys.__excepthook__(kind, error, trace)
        detail = (
            "Your network is still open. To be safe, save it under a new name.\n\n"
            f"{kind.__name__}: {str(error)[:300]}"
        )
        heading = "nnstudio could not finish that."
        if window:
            QTimer.singleShot(0, window, lambda: tell(window, heading, detail))


@contextmanager
def _closing_on_interrupt() -> Iterator[None]:
    """Ctrl+C in the terminal closes the windows, which ask about unsaved work; again, it kills."""

    def close() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if not windows.close_all():
            signal.signal(signal.SIGINT, on_interrupt)

    def on_interrupt(*_: object) -> None:
        QTimer.singleShot(0, close)

    # Python handles a signal only while it runs, so the signal must wake Qt's idle loop.
    receiver, sender = socket.socketpair()
    with receiver, sender:
        sender.setblocking(False)
        notifier = QSocketNotifier(receiver.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: receiver.recv(64))
        previous_descriptor = signal.set_wakeup_fd(sender.fileno())
        previous_handler = signal.signal(signal.SIGINT, on_interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous_handler)
            signal.set_wakeup_fd(previous_descriptor)
            notifier.setEnabled(False)
