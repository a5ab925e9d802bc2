"""Which file the window has open, and every way to replace or save it without losing work."""

import os
import re
import threading
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from nnstudio.data.sheet import Report
from nnstudio.document.document import Document
from nnstudio.document.examples import load_example
from nnstudio.document.file_format.storage import dumps
from nnstudio.document.learning.time_travel import left_out_warning
from nnstudio.document.overwriting import table_files
from nnstudio.errors import StudioError
from nnstudio.exchange.opening import is_onnx, open_network
from nnstudio.files import Stamp, stamp_of, write_atomically
from nnstudio.ui import recent
from nnstudio.ui.data.importer import TABLE_PATTERNS, Importer, is_table
from nnstudio.ui.editor import Editor
from nnstudio.ui.filing.copies import Provenance
from nnstudio.ui.filing.gallery import Gallery
from nnstudio.ui.filing.shape_dialog import ShapeDialog
from nnstudio.ui.widgets.background import run_in_background
from nnstudio.ui.widgets.dialogs import ask, tell
from nnstudio.ui.widgets.fields import commit_typing
from nnstudio.ui.widgets.file_dialogs import ask_where, ask_which

_OPEN_FILTER = (
    f"Networks and tables (*.json *.onnx {TABLE_PATTERNS});;Networks (*.json *.onnx);;All files (*)"
)
_SAVING = threading.Lock()  # a save that was cancelled too late must not land after the next


class Files(QObject):
    changed = Signal()  # `path` or the saved state is another one

    def __init__(
        self, editor: Editor, window: QWidget, importer: Importer, path: Path | None = None
    ) -> None:
        super().__init__(window)
        self._editor, self._window, self._importer = editor, window, importer
        self._source: Path | None = None  # the file last opened or saved
        self._stamp: Stamp | None = None  # of that file, at that time
        self._saved_revision: int | None = None  # None if no state in the history is on disk
        self._tables: dict[str, set[Path]] = {}  # the files of this window's tables, by title
        self.changed.connect(self._note_table)
        editor.changed.connect(self._note_table)
        self._settle(path, stamp_of(path) if path else None, editor.history.revision)
        # However another document arrives, Save must not write it over the last one's file.
        editor.replaced.connect(lambda: self._settle(None, None, editor.history.revision))
        importer.may_discard = self.may_discard

    @property
    def path(self) -> Path | None:
        """Where Save writes. An ONNX file is only ever read."""
        return None if self._source is None or is_onnx(self._source) else self._source

    @property
    def name(self) -> str:
        title = " ".join(self._editor.document.title.split())[:80]
        return self._source.name if self._source else title or "Untitled"

    @property
    def has_unsaved_work(self) -> bool:
        return self._editor.history.revision != self._saved_revision

    @property
    def provenance(self) -> Provenance:
        name = self.name.encode(errors="replace").decode()
        return Provenance(name, os.fsencode(self._source) if self._source else None, self._stamp)

    @property
    def tables(self) -> frozenset[Path]:
        """The files that the document's table may have come from. None is to be written to."""
        data = self._editor.document.data
        return frozenset(self._tables.get(data.title, ()) if data else ())

    def suggest(self, ending: str) -> Path:
        """A path that is named after the document, and ends as in `.svg` or `-loss.svg`."""
        title = Path(self.name).stem if is_table(Path(self.name)) else self.name
        stem = re.sub(r"\W+", "-", title.lower()).strip("-") or "untitled"
        return self._folder() / f"{self._source.stem if self._source else stem}{ending}"

    def new(self) -> None:
        self._replace(Document())

    def new_from_shape(self) -> None:
        dialog = ShapeDialog(self._window)
        if dialog.exec():
            self._replace(Document(dialog.network(self._editor.rng)))
        dialog.deleteLater()

    def choose_example(self) -> None:
        gallery = Gallery(self._window)
        if gallery.exec():
            self.open_example(gallery.chosen)
        gallery.deleteLater()

    def open_example(self, name: str) -> None:
        """An example has no path, so saving it asks for one."""
        self._replace(load_example(name))

    def choose_file(self) -> None:
        if path := ask_which(self._window, "Open", _OPEN_FILTER):
            self.open(path)

    def open(self, path: Path) -> None:
        """A network replaces the document; a table goes to its preview."""
        commit_typing(self._window)
        if is_table(path):
            self._importer.open(path)
            return
        stamp = stamp_of(path)
        document = self._read(path)  # first, so that a bad file asks no questions
        if document is None or not self.may_discard():
            return
        if stamp_of(path) != stamp:  # the answer was Save, to this very file
            stamp, document = stamp_of(path), self._read(path)
        if document is not None:
            self._show(document, path, stamp, is_saved=True)

    def restore(self, document: Document, provenance: Provenance) -> None:
        """Recovered work belongs to its old file, but is not in it until the user saves."""
        source = Path(os.fsdecode(provenance.source)) if provenance.source else None
        self._show(document, source, provenance.stamp, is_saved=False)

    def save(self) -> bool:
        path = self.path
        if path is None:
            return self.save_as()
        if stamp_of(path) in (self._stamp, None):
            return self._write(path)
        answer = ask(
            self._window,
            f"“{path.name}” has changed on disk.",
            "Another window or program has written it. Replacing it loses those changes.",
            ["Save as…", "Replace"],
        )
        return self._write(path) if answer == "Replace" else answer is not None and self.save_as()

    def save_as(self) -> bool:
        commit_typing(self._window)
        path = ask_where(self._window, "Save as", self.suggest(".json"), "Networks")
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        """Whether the document can go: it is saved, or the user has said so."""
        commit_typing(self._window)
        if not self.has_unsaved_work:
            return True
        answer = ask(
            self._window,
            f"Save the changes to “{self.name}”?",
            "They are lost if you don’t save them.",
            ["Save", "Don’t save"],
        )
        return self.save() if answer == "Save" else answer is not None

    def _replace(self, document: Document) -> None:
        if self.may_discard():
            self._editor.open(document)

    def _show(
        self, document: Document, path: Path | None, stamp: Stamp | None, *, is_saved: bool
    ) -> None:
        data = document.data
        if data and data.needs_loading:
            self._importer.load(data)
        self._editor.open(document)
        self._settle(path, stamp, self._editor.history.revision if is_saved else None)
        if data and not (data.is_loaded or data.needs_loading):  # it failed, and was not cancelled
            self._importer.fetch_table()

    def _read(self, path: Path) -> Document | None:
        try:
            return run_in_background(
                self._window, f"Opening {path.name}", lambda _: open_network(path)
            )
        except StudioError as error:
            if not os.path.lexists(path):
                recent.forget(path)
            tell(self._window, f"“{path.name}” was not opened.", str(error))
            return None

    def _write(self, path: Path) -> bool:
        commit_typing(self._window)
        history = self._editor.history
        document, revision = history.document, history.revision  # training goes on meanwhile
        warning = left_out_warning(document)
        if warning and not ask(self._window, "Not every run fits.", warning, ["Save the rest"]):
            return False

        def work(report: Report) -> bool:
            content = dumps(document, Path(os.path.realpath(path)).parent)
            with _SAVING:
                report(0)  # the last moment to cancel
                write_atomically(path, content)
            return True

        try:
            if not run_in_background(self._window, f"Saving {path.name}", work):
                return False
        except StudioError as error:
            tell(self._window, "The network was not saved.", str(error))
            return False
        if self._editor.history is not history:  # another document has arrived meanwhile
            return False
        self._settle(path, stamp_of(path), revision)
        self._editor.announced.emit(f"Saved {path.name}")
        return True

    def _settle(self, path: Path | None, stamp: Stamp | None, revision: int | None) -> None:
        """`path` holds that revision of the document, for as long as it has that stamp."""
        self._source = path.absolute() if path else None
        self._stamp, self._saved_revision = stamp, revision
        if self._source:
            recent.remember(self._source)
        self.changed.emit()

    def _folder(self) -> Path:
        return self._source.parent if self._source else recent.last_folder().absolute()

    def _note_table(self) -> None:
        """An edit makes a table forget its path, and Save as can take the network away from it."""
        document = self._editor.document
        if document.data and (paths := table_files(document, self._source)):
            self._tables.setdefault(document.data.title, set()).update(paths)
