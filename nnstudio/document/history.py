"""Undo is a list of labelled documents, so no edit needs an inverse."""

from dataclasses import dataclass

from nnstudio.document.document import Document


@dataclass(frozen=True)
class _Step:
    label: str
    document: Document
    revision: int


class History:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.revision = 0  # names a state, which undo and redo return to
        self._newest_revision = 0
        self._past: list[_Step] = []
        self._future: list[_Step] = []
        self._open_group: object = None

    @property
    def undo_label(self) -> str | None:
        return self._past[-1].label if self._past else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1].label if self._future else None

    def record(self, label: str, document: Document, group: object = None) -> None:
        """Changes that follow one another in the same `group` make one undo step."""
        if group is None or group != self._open_group:
            self._past.append(_Step(label, self.document, self.revision))
        self._open_group = group
        self._future.clear()
        self._newest_revision += 1
        self.document, self.revision = document, self._newest_revision

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, origin: list[_Step], destination: list[_Step]) -> None:
        if origin:
            step = origin.pop()
            destination.append(_Step(step.label, self.document, self.revision))
            self.document, self.revision = step.document, step.revision
            self._open_group = None
