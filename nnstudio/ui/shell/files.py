"""Which file the window has open, and every way to replace or save it without losing work."""

import os
import re
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from nnstudio.document.document import Document
from nnstudio.document.examples import load_example
from nnstudio.document.storage import load, save
from nnstudio.errors import StudioError
from nnstudio.ui.data.importer import TABLE_PATTERNS, Importer, is_table
from nnstudio.ui.editor import Editor
from nnstudio.ui.shell import recent
from nnstudio.ui.shell.gallery import Gallery
from nnstudio.ui.shell.homes import Homes
from nnstudio.ui.shell.shape_dialog import ShapeDialog
from nnstudio.ui.widgets.dialogs import ask, tell
from nnstudio.ui.widgets.fields import TextField

_SUFFIX = ".json"
_FILTER = f"Networks (*{_SUFFIX});;All files (*)"
_OPEN_FILTER = f"Networks and tables (*{_SUFFIX} {TABLE_PATTERNS});;{_FILTER}"


def commit_typing(window: QWidget) -> None:
    """Menus, toolbar buttons and shortcuts leave the focus in a field, so it has not committed."""
    if isinstance(field := window.focusWidget(), TextField):
        field.commit()


class Files(QObject):
    changed = Signal()  # `path` or the saved state is another one

    def __init__(
        self, editor: Editor, window: QWidget, importer: Importer, path: Path | None = None
    ) -> None:
        super().__init__(window)
        self._editor, self._window, self._importer = editor, window, importer
        self._start(path)
        # However another document arrives, Save must not write it over the last one's file.
        editor.replaced.connect(lambda: self._start(None))
        editor.changed.connect(lambda: self._homes.follow(editor.history.revision))
        importer.starting_network.connect(lambda: self._homes.leave(self.name))

    @property
    def path(self) -> Path | None:
        return self._homes.current.path

    @property
    def name(self) -> str:
        title = " ".join(self._editor.document.title.split())[:80]
        return self.path.name if self.path else title or "Untitled"

    @property
    def has_unsaved_work(self) -> bool:
        return self._editor.history.revision != self._homes.current.saved_revision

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
        folder = str(self._folder())
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", folder, _OPEN_FILTER)
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        """A network replaces the document; a table goes to its preview."""
        commit_typing(self._window)
        if is_table(path):
            self._importer.open(path)
            return
        document = self._read(path)  # first, so that a bad file asks no questions
        saved = self._homes.current.saved_revision
        if document is None or not self.may_discard():
            return
        if (
            self._homes.current.saved_revision != saved
        ):  # the answer was Save, perhaps to this very file
            document = self._read(path)
        if document is None:
            return
        data = document.data
        if data and data.needs_loading:
            self._importer.load(data)
        self._editor.open(document)
        self._settle(path)
        if data and not (data.is_loaded or data.needs_loading):  # it failed, and was not cancelled
            self._importer.fetch_table()

    def save(self) -> bool:
        return self._write(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        commit_typing(self._window)
        title = Path(self.name).stem if is_table(Path(self.name)) else self.name
        stem = re.sub(r"\W+", "-", title.lower()).strip("-") or "untitled"
        suggestion = self.path or self._folder() / f"{stem}{_SUFFIX}"
        name, _ = QFileDialog.getSaveFileName(self._window, "Save as", str(suggestion), _FILTER)
        if not name:
            return False
        if not name.lower().endswith(_SUFFIX):
            name += _SUFFIX
            # The dialog has only asked about the name as it was typed.
            question = f"“{Path(name).name}” already exists."
            if os.path.lexists(name) and not ask(
                self._window, question, "Replacing it loses what it holds.", ["Replace"]
            ):
                return False
        return self._write(Path(name))

    def may_discard(self) -> bool:
        """Whether the document can go: it is saved, or the user has said so."""
        commit_typing(self._window)
        if (earlier := self._homes.current.unsaved_before) and not ask(
            self._window,
            f"“{earlier}” had unsaved changes when a new network took its place.",
            "To save them, cancel, and undo until that network is back.",
            ["Discard them"],
        ):
            return False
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

    def _read(self, path: Path) -> Document | None:
        try:
            return load(path)
        except StudioError as error:
            if not os.path.lexists(path):
                recent.forget(path)
            tell(self._window, f"“{path.name}” was not opened.", str(error))
            return None

    def _write(self, path: Path) -> bool:
        commit_typing(self._window)
        try:
            save(self._editor.history.document, path)
        except StudioError as error:
            tell(self._window, "The network was not saved.", str(error))
            return False
        self._settle(path)
        self._editor.announced.emit(f"Saved {path.name}")
        return True

    def _start(self, path: Path | None) -> None:
        self._homes = Homes(self._editor.history.revision)
        self._settle(path)

    def _settle(self, path: Path | None) -> None:
        """The document as it stands is what `path` holds."""
        self._homes.current.path = path.absolute() if path else None
        self._homes.current.saved_revision = self._editor.history.revision
        if self.path:
            recent.remember(self.path)
        self.changed.emit()

    def _folder(self) -> Path:
        latest = self.path or next(iter(recent.recent_files()), None)
        return latest.parent if latest else Path()
