"""Opening the window from Python."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from nnstudio.document.document import Document
from nnstudio.network.model import Network
from nnstudio.ui.startup.preflight import check_display


def show(document: Document | Network) -> Document:
    """Open the window, wait until it is closed, and return the document as it was left."""
    widgets = sys.modules.get("PySide6.QtWidgets")
    if not (widgets and widgets.QApplication.instance()):
        check_display()  # before Qt loads, which aborts the process where it cannot start
    from nnstudio.ui.startup.application import edit

    with _script_hidden():
        return edit(Document(document) if isinstance(document, Network) else document)


@contextmanager
def _script_hidden() -> Iterator[None]:
    """The training process is spawned, and would begin by running the caller's script again."""
    script = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script
