"""Asks how many variants and where, then writes the worksheet and its answer key."""

import re
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QProgressDialog,
    QWidget,
)

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.files import write_atomically
from nnstudio.ui.editor import Editor
from nnstudio.ui.practice.worksheet import MAX_VARIANTS, Handout, check_fits_paper, variants_of
from nnstudio.ui.shell.save_dialog import ask_where, may_write
from nnstudio.ui.widgets.basics import Label, column, row
from nnstudio.ui.widgets.dialogs import add_mnemonics, tell
from nnstudio.ui.widgets.fields import Choice


def export_worksheet(parent: QWidget, editor: Editor) -> None:
    document = editor.history.document
    try:
        check_fits_paper(document)
        choice = _ask_for_variants(parent)
        paths = choice and _ask_for_paths(parent, document)
        files = choice and paths and _draw(parent, document, *choice)
        if paths and files:
            for path, content in zip(paths, files, strict=True):
                write_atomically(path, content)
            editor.announced.emit(f"Saved {paths[0].name} and {paths[1].name}.")
    except StudioError as error:
        tell(parent, "The worksheet was not exported.", str(error))


def _ask_for_variants(parent: QWidget) -> tuple[int, bool] | None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Export worksheet")
    count = Choice("Variants", ((each, str(each)) for each in range(1, MAX_VARIANTS + 1)))
    count.show_value(4)
    keeps = QCheckBox("The first has the numbers on the canvas")
    keeps.setChecked(True)
    note = Label("The worked answers go in a second PDF, beside the worksheet.", "muted")
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(row(Label("Variants"), count, None), keeps, note, buttons, margin=4))
    add_mnemonics(dialog)
    choice = (count.currentIndex() + 1, keeps.isChecked()) if dialog.exec() else None
    dialog.deleteLater()
    return choice


def _ask_for_paths(parent: QWidget, document: Document) -> tuple[Path, Path] | None:
    stem = re.sub(r"\W+", "-", f"{document.title.lower()[:60]} worksheet").strip("-")
    sheet = ask_where(parent, "Export worksheet", Path(f"{stem}.pdf"), "PDF")
    if sheet is None:
        return None
    key = sheet.with_stem(f"{sheet.stem}-answers")
    return (sheet, key) if may_write(parent, key) else None


def _draw(
    parent: QWidget, document: Document, count: int, keeps_numbers: bool
) -> tuple[bytes, bytes] | None:
    progress = QProgressDialog("Drawing the pages…", "Cancel", 0, count, parent)
    progress.setWindowModality(Qt.WindowModality.WindowModal)
    progress.setMinimumDuration(300)
    handout = Handout(document.title)
    try:
        for done, variant in enumerate(variants_of(document, count, keeps_numbers)):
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
