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
from nnstudio.ui.editor import Editor
from nnstudio.ui.shell import recent
from nnstudio.ui.shell.gallery import Gallery
from nnstudio.ui.shell.shape_dialog import ShapeDialog
from nnstudio.ui.widgets.dialogs import ask, tell
from nnstudio.ui.widgets.fields import TextField

_SUFFIX = ".json"
_FILTER = f"Networks (*{_SUFFIX});;All files (*)"


def commit_typing(window: QWidget) -> None:
    """Menus, toolbar buttons and shortcuts leave the focus in a field, so it has not committed."""
    if isinstance(field := window.focusWidget(), TextField):
        field.commit()


class Files(QObject):
    changed = Signal()  # `path` or the saved state is another one

    def __init__(self, editor: Editor, window: QWidget, path: Path | None = None) -> None:
        super().__init__(window)
        self._editor, self._window = editor, window
        self._settle(path)
        # However another document arrives, Save must not write it over the last one's file.
        editor.replaced.connect(lambda: self._settle(None))

    @property
    def name(self) -> str:
        title = " ".join(self._editor.document.title.split())[:80]
        return self.path.name if self.path else title or "Untitled"

    @property
    def has_unsaved_work(self) -> bool:
        return self._editor.history.revision != self._saved_revision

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
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", str(self._folder()), _FILTER)
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        commit_typing(self._window)
        document = self._read(path)  # first, so that a bad file asks no questions
        saved = self._saved_revision
        if document is None or not self.may_discard():
            return
        if self._saved_revision != saved:  # the answer was Save, perhaps to this very file
            document = self._read(path)
        if document is not None:
            self._editor.open(document)
            self._settle(path)

    def save(self) -> bool:
        return self._write(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        commit_typing(self._window)
        stem = re.sub(r"\W+", "-", self.name.lower()).strip("-") or "untitled"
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

    def _settle(self, path: Path | None) -> None:
        """The document as it stands is what `path` holds."""
        self.path = path.absolute() if path else None
        self._saved_revision = self._editor.history.revision
        if self.path:
            recent.remember(self.path)
        self.changed.emit()

    def _folder(self) -> Path:
        latest = self.path or next(iter(recent.recent_files()), None)
        return latest.parent if latest else Path()
