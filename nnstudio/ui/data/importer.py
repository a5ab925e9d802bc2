"""Every way a table gets into a window ends here."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from nnstudio.data.reading import TABLE_SUFFIXES
from nnstudio.data.sheet import ReadOptions, Report
from nnstudio.data.source import DataSource
from nnstudio.data.table_file import TableFile
from nnstudio.errors import StudioError
from nnstudio.ui import recent
from nnstudio.ui.data.draft import Draft, Origin
from nnstudio.ui.data.preview import Preview
from nnstudio.ui.editor import Editor
from nnstudio.ui.widgets.background import run_in_background
from nnstudio.ui.widgets.dialogs import ask
from nnstudio.ui.widgets.file_dialogs import ask_which

TABLE_PATTERNS = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
TABLE_FILTER = f"Tables ({TABLE_PATTERNS});;All files (*)"


def is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES


def title_for(table: str) -> str:
    """Not the bare name, which would suggest that Save writes over the table."""
    return f"Network for {table}"


class Importer(QObject):
    """Methods that return a bool say whether the document now has the table."""

    imported = Signal()

    def __init__(self, editor: Editor, window: QWidget) -> None:
        super().__init__(window)
        self._editor, self._window = editor, window
        self.may_discard: Callable[[], bool] = lambda: True  # asked before a new network starts

    def choose_file(self) -> bool:
        path = self._ask_for_file("Import table")
        return path is not None and self.open(path)

    def open(self, path: Path) -> bool:
        recent.remember_folder_of(path)
        return self._preview(Origin.of_file(path))

    def paste(self, text: str) -> bool:
        return self._preview(Origin.of_text(text))

    def edit_roles(self) -> bool:
        """The preview again, on the table in use."""
        data = self._editor.history.document.data if self.fetch_table() else None
        if data is None or data.own is None:
            return False
        preview = Preview(self._window, Origin.of_own(data.own), self._editor.history.document)
        preview.reopen(Draft.of_own(data.own))
        return self._finish(preview)

    def load(self, data: DataSource) -> bool:
        """Read a large table that a network refers to. A failure is kept as `data.problem`."""

        def work(report: Report) -> bool:
            data.load(report)
            return True

        try:
            return bool(run_in_background(self._window, f"Reading {data.title}", work))
        except StudioError:
            return False

    def fetch_table(self) -> bool:
        """See that the document's table is in memory, asking where it is if need be."""
        data = self._editor.history.document.data
        own = data.own if data else None
        if data is None or own is None or own.file is None or own.is_loaded:
            return True
        file, place = own.file, own.file.path
        while True:
            if file.failure:
                has_changed = file.path.is_file()
                answers = ["Locate…", *(["Import it as it is"] if has_changed else [])]
                heading = "The network predicts without its table, but cannot train."
                answer = ask(self._window, heading, file.failure, answers)
                if answer != answers[0]:
                    return answer is not None and self.open(file.path)
                if (chosen := self._ask_for_file(f"Locate {own.title}")) is None:
                    return False
                place = chosen
            file = TableFile(place, file.options, file.checksum)
            found = msgspec.structs.replace(data, own=replace(own, content=file))
            if self.load(found):
                break
            if not file.failure:  # cancelled
                return False
        return self._editor.apply("Load table", lambda old: replace(old, data=found))

    def _ask_for_file(self, title: str) -> Path | None:
        return ask_which(self._window, title, TABLE_FILTER)

    def _preview(self, origin: Origin) -> bool:
        preview = Preview(self._window, origin, self._editor.history.document)
        if preview.read(ReadOptions()):
            return self._finish(preview)
        preview.deleteLater()
        return False

    def _finish(self, preview: Preview) -> bool:
        accepted = preview.exec()
        preview.deleteLater()
        if not accepted or (proposal := preview.proposal) is None:
            return False
        if proposal.fresh:
            if not self.may_discard():
                return False
            self._editor.open(replace(proposal.fresh, title=title_for(proposal.data.title)))
        elif not self._editor.apply("Import table", proposal.applied_to):
            return False
        self.imported.emit()
        self._editor.announced.emit("Table imported.")
        return True
