"""Offering back, at the start, the work that a crash or a kill left unsaved."""

import os
from datetime import datetime

from nnstudio.errors import StudioError
from nnstudio.ui.filing.copies import Copy, abandoned_copies
from nnstudio.ui.widgets.background import run_in_background
from nnstudio.ui.widgets.dialogs import ask, tell
from nnstudio.ui.window import MainWindow


def offer_recovery(window: MainWindow, *, is_spare: bool) -> None:
    """Each restored network gets a window: the first takes this one, if it `is_spare`."""
    for copy in abandoned_copies():
        answer = _ask_about(window, copy)
        if answer == "Discard":
            copy.remove()
        elif answer == "Restore" and (host := _restore(window, copy, is_spare)):
            window, is_spare = host, False  # the next question must not hide behind it
        else:
            copy.release()


def _ask_about(window: MainWindow, copy: Copy) -> str | None:
    provenance = copy.provenance()
    written = datetime.fromtimestamp(copy.path.stat().st_mtime).astimezone()
    detail = f"nnstudio did not close properly. It kept a copy on {written:%d %B at %H:%M}."
    if provenance.source:
        detail += f"\nRestoring it does not change {os.fsdecode(provenance.source)}."
    heading = f"Restore your unsaved work on “{provenance.name}”?"
    return ask(window, heading, detail, ["Restore", "Discard"], cancel="Not now")


def _restore(window: MainWindow, copy: Copy, is_spare: bool) -> MainWindow | None:
    try:
        document = run_in_background(window, "Restoring", lambda _: copy.document())
    except StudioError as error:
        tell(window, "The work was not restored.", str(error))
        return None
    if document is None:
        return None
    host = window if is_spare and not window.files.has_unsaved_work else window.open_another()
    host.files.restore(document, copy.provenance())
    host.autosave.adopt(copy)
    host.editor.announced.emit("Restored. Save it to keep it.")
    return host
