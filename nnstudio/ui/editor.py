"""The one write path. Views hand edits to the editor, and redraw from its document."""

from collections.abc import Callable, Iterable
from typing import Protocol

import numpy as np
from PySide6.QtCore import QObject, Signal

from nnstudio.document.document import Document
from nnstudio.document.history import History
from nnstudio.errors import StudioError
from nnstudio.network.model import Network
from nnstudio.network.parts import Annotation, Part, Renumbering

Edit = Callable[[Document], Document]


def on_network(edit: Callable[[Network], Network]) -> Edit:
    return lambda document: document.with_network(edit(document.network))


class Detour(Protocol):
    """Another state to show in place of the recorded one, such as an earlier epoch."""

    def shown(self, recorded: Document) -> Document: ...

    def edited(self, recorded: Document, edit: Edit) -> Document:
        """What to record when the user makes `edit` to what is shown."""


class Editor(QObject):
    changed = Signal()  # `document` is another one
    replaced = Signal()  # ... and unrelated to the last: it was opened or started anew
    travelled = Signal()  # ... through undo or redo
    accepted = Signal()  # an edit was allowed; not sent for the frames of a drag or a run
    selection_changed = Signal()
    hover_changed = Signal()
    refused = Signal(str)  # why something could not be done
    announced = Signal(str)  # a passing remark for the status bar

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(document)
        self.document = document  # on show: the history's newest, plus any detour and preview
        self.selection: tuple[Part, ...] = ()
        self.hover: Part | None = None
        self.is_streaming = False  # while `changed` tells of one frame of a drag or a run
        self.rng = np.random.default_rng()
        self._preview: Edit | None = None
        self._detour: Detour | None = None

    @property
    def network(self) -> Network:
        return self.document.network

    @property
    def base(self) -> Document:
        """What an edit starts from: the document on show, without any preview."""
        recorded = self.history.document
        return self._detour.shown(recorded) if self._detour else recorded

    def open(self, document: Document) -> None:
        """Start on another document, with an empty history."""
        self.select([])
        self.point_at(None)
        self.history = History(document)
        self._preview = self._detour = None
        self.document = document
        self.replaced.emit()
        self.changed.emit()

    def apply(
        self, label: str, edit: Edit, group: object = None, *, streaming: bool = False
    ) -> bool:
        """Make one undoable change. Returns False, and emits `refused`, if the edit is not allowed.

        Changes that follow one another in the same `group` undo together. `streaming` says that
        only numbers differ and more will follow at once, so that slow views may lag.
        """
        recorded = self.history.document
        try:
            edited = self._detour.edited(recorded, edit) if self._detour else edit(recorded)
        except StudioError as error:
            self._show()
            self.refused.emit(str(error))
            return False
        if edited is not recorded:
            self.history.record(label, edited, group)
        if not streaming:
            self.accepted.emit()
        self._show(streaming=streaming)
        return True

    def preview(self, edit: Edit | None) -> None:
        """Show an edit on top of the document without recording it. None takes it away."""
        goes_on = bool(edit and self._preview)
        self._preview = edit
        self._show(streaming=goes_on)

    def commit_preview(self, label: str) -> None:
        edit, self._preview = self._preview, None
        if edit:
            self.apply(label, edit)

    def take_detour(self, detour: Detour | None) -> None:
        """Previews and edits start from what the detour shows. None returns from it."""
        self._detour = detour
        self._show()

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def select(self, parts: Iterable[Part]) -> None:
        selection = tuple(dict.fromkeys(parts))
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def point_at(self, part: Part | None) -> None:
        """Say what the pointer is over, so that every view can light it."""
        if part != self.hover:
            self.hover = part
            self.hover_changed.emit()

    def _travel(self, move: Callable[[], None]) -> None:
        self._preview = None
        move()
        self.travelled.emit()
        self._show()

    def _show(self, *, streaming: bool = False) -> None:
        old, new = self.document, self.base
        if self._preview:
            new = self._preview(new)
        if new is old:
            return
        # Views must never see a selection that points outside the document.
        renumbering = Renumbering(old.network, new.network)

        def follow(part: Part) -> Part | None:
            has_gone = isinstance(part, Annotation) and new.layout.note(part.key) is None
            return None if has_gone else renumbering.follow(part)

        selection, hover = self.selection, self.hover
        self.document = new
        self.selection = tuple(part for part in map(follow, selection) if part)
        self.hover = hover and follow(hover)
        self.is_streaming = streaming and old.network.sizes == new.network.sizes
        self.changed.emit()
        self.is_streaming = False
        if self.selection != selection:
            self.selection_changed.emit()
        if self.hover != hover:
            self.hover_changed.emit()
