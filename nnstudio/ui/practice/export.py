"""Asks what to print and where, then writes the worksheet and its answer key."""

import re
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from nnstudio.document.document import Document
from nnstudio.document.lessons.practice import printed_variants
from nnstudio.errors import StudioError
from nnstudio.files import write_atomically
from nnstudio.ui.editor import Editor
from nnstudio.ui.practice.handout_dialog import HandoutOptions, ask_for_options
from nnstudio.ui.practice.setup import exercise_for_paper
from nnstudio.ui.practice.worksheet import Handout, check_fits_paper
from nnstudio.ui.widgets.dialogs import tell
from nnstudio.ui.widgets.file_dialogs import ask_where, may_write

_UNNOTICED_MS = 300


def export_worksheet(parent: QWidget, editor: Editor) -> None:
    try:
        _export(parent, editor)
    except StudioError as error:
        tell(parent, "The worksheet was not exported.", str(error))


def _export(parent: QWidget, editor: Editor) -> None:
    """The user may cancel at each stage."""
    if (document := exercise_for_paper(parent, editor)) is None:
        return
    check_fits_paper(document)
    if (options := ask_for_options(parent, document.title)) is None:
        return
    if (paths := _ask_for_paths(parent, options.title)) is None:
        return
    if (files := _draw(parent, document, options)) is None:
        return
    for path, content in zip(paths, files, strict=True):
        write_atomically(path, content)
    editor.announced.emit(f"Saved {' and '.join(path.name for path in paths)}.")


def _ask_for_paths(parent: QWidget, title: str) -> tuple[Path, Path] | None:
    stem = re.sub(r"\W+", "-", f"{title.lower()[:60]} worksheet").strip("-")
    sheet = ask_where(parent, "Export worksheet", Path(f"{stem}.pdf"), "PDF")
    if sheet is None:
        return None
    key = sheet.with_stem(f"{sheet.stem}-answers")
    return (sheet, key) if may_write(parent, key) else None


def _draw(
    parent: QWidget, document: Document, options: HandoutOptions
) -> tuple[bytes, bytes] | None:
    progress = QProgressDialog("Drawing the pages…", "Cancel", 0, options.count, parent)
    progress.setWindowModality(Qt.WindowModality.WindowModal)
    progress.setMinimumDuration(_UNNOTICED_MS)
    handout = Handout(options.title, options.instructions)
    variants = printed_variants(document, options.count, options.keeps_numbers)
    try:
        for done, variant in enumerate(variants):
            progress.setValue(done)
            if progress.wasCanceled():
                return None
            for _ in handout.add(variant):
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    finally:
        files = handout.finish()
        progress.reset()
        progress.deleteLater()
    return files
