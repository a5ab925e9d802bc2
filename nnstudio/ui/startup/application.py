"""Starting the application, and ending it on Ctrl+C."""

import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from nnstudio.allocator import share_one_heap
from nnstudio.document.document import Document
from nnstudio.document.examples import load_example
from nnstudio.errors import StudioError
from nnstudio.exchange.opening import open_network
from nnstudio.locations import resource
from nnstudio.ui.data.importer import is_table, title_for
from nnstudio.ui.preferences import preferences
from nnstudio.ui.shell import windows
from nnstudio.ui.startup.faults import reporting_faults
from nnstudio.ui.startup.recovery_offer import offer_recovery
from nnstudio.ui.startup.safe_raising import with_safe_raising
from nnstudio.ui.theme import THEMES, theme
from nnstudio.ui.window import MainWindow

_FIRST_EXAMPLE = "iris"


def run(path: Path | None) -> int:
    """Run until the last window closes. A bad file raises StudioError before anything opens."""
    share_one_heap()
    table = path if path and is_table(path) and path.is_file() else None
    if table:
        document = Document(title=title_for(table.name))
    else:
        document = open_network(path) if path else load_example(_FIRST_EXAMPLE)
    app = _application()
    window = _open_window(document, None if table else path)

    def begin() -> None:
        if path and (table or (document.data and document.data.needs_loading)):
            window.files.open(path)  # rows need a live window
        offer_recovery(window, is_spare=path is None)

    QTimer.singleShot(0, window, begin)
    with reporting_faults(), _closing_on_interrupt():
        return with_safe_raising(app.exec)


def edit(document: Document) -> Document:
    """Run a window inside another program, which goes on when the last window has closed."""
    app = _application()
    editor = _open_window(document, None).editor
    quits = app.quitOnLastWindowClosed()
    app.setQuitOnLastWindowClosed(False)
    try:
        with reporting_faults(), _closing_on_interrupt():
            with_safe_raising(windows.wait_until_closed)
    finally:
        app.setQuitOnLastWindowClosed(quits)
    return editor.history.document


def _application() -> QApplication:
    app = QApplication.instance() or QApplication(["nnstudio"])
    if not isinstance(app, QApplication):
        raise StudioError("This program's Qt application has no widgets: make it a QApplication.")
    choice = str(preferences().value("theme"))
    theme.choose(choice if choice in THEMES else "system")
    app.setWindowIcon(QIcon(str(resource("style", "icon.svg"))))
    return app


def _open_window(document: Document, path: Path | None) -> MainWindow:
    window = MainWindow(document, path)
    windows.keep_until_closed(window)
    window.arrangement.restore()
    window.show()
    return window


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
