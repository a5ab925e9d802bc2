"""Undo is a list of labelled documents, so no edit needs an inverse."""

from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from nnstudio.document.differences import Difference, Held, Matrix, arrays_of
from nnstudio.document.document import Document

BUDGET_BYTES = 400_000_000
_BYTES_A_STEP = 2000  # estimates of the Python objects around the arrays
_BYTES_A_PART = 250


@dataclass(frozen=True)
class _Step:
    label: str
    document: Document
    revision: int


@dataclass(frozen=True)
class _OlderStep:
    label: str
    difference: Difference
    revision: int
    overhead: int


class _Ledger:
    """Adds up memory. An array or a snapshot counts once, however many steps hold or view it."""

    def __init__(self) -> None:
        self.bytes = 0
        self._holders: Counter[int] = Counter()

    def hold(self, arrays: Iterable[Held], overhead: int = 0) -> None:
        self.bytes += overhead
        for array in map(_owner, arrays):
            self._holders[id(array)] += 1
            if self._holders[id(array)] == 1:
                self.bytes += array.nbytes

    def release(self, arrays: Iterable[Held], overhead: int = 0) -> None:
        self.bytes -= overhead
        for array in map(_owner, arrays):
            self._holders[id(array)] -= 1
            if not self._holders[id(array)]:
                del self._holders[id(array)]
                self.bytes -= array.nbytes


def _owner(held: Held) -> Held:
    if isinstance(held, np.ndarray) and isinstance(held.base, np.ndarray):
        return held.base
    return held


def _overhead(document: Document) -> int:
    network, layout = document.network, document.layout
    parts = map(len, (network.layers, network.connections, layout.offsets, layout.notes))
    return _BYTES_A_STEP + _BYTES_A_PART * sum(parts)


def _table_bytes(document: Document, above: Document) -> int:
    """The cells that an edit to the table has replaced, which only the history keeps alive."""
    if document.data is above.data:
        return 0
    shared = _cells(above)
    return sum(values.nbytes for key, values in _cells(document).items() if key not in shared)


def _cells(document: Document) -> dict[int, Matrix]:
    own = document.data.own if document.data else None
    if own is None:
        return {}
    arrays = (*(each.values for each in own.sheet.columns), *own.table.columns.values())
    return {id(each): each for each in arrays}


class _Stack:
    """The top step is whole, and each below it is its difference from the one above.

    Nothing here depends on the current document, so a group can go on changing that for free.
    """

    def __init__(self, ledger: _Ledger) -> None:
        self.top: _Step | None = None
        self.older: deque[_OlderStep] = deque()
        self._ledger = ledger

    def push(self, step: _Step) -> None:
        if top := self.top:
            difference = Difference(top.document, step.document)
            overhead = _overhead(top.document) + _table_bytes(top.document, step.document)
            older = _OlderStep(top.label, difference, top.revision, overhead)
            self._ledger.hold(difference.arrays(), older.overhead)
            self.older.append(older)
        self._set_top(step)

    def pop(self) -> _Step | None:
        top, below = self.top, None
        if top and self.older:
            older = self._released(self.older.pop())
            below = _Step(older.label, older.difference.restore(top.document), older.revision)
        self._set_top(below)
        return top

    def drop_oldest(self) -> None:
        self._released(self.older.popleft())

    def clear(self) -> None:
        while self.older:
            self.drop_oldest()
        self._set_top(None)

    def _released(self, step: _OlderStep) -> _OlderStep:
        self._ledger.release(step.difference.arrays(), step.overhead)
        return step

    def _set_top(self, step: _Step | None) -> None:
        if self.top:
            self._ledger.release(arrays_of(self.top.document))
        if step:
            self._ledger.hold(arrays_of(step.document))
        self.top = step


class History:
    """Past `budget` bytes, the oldest steps are forgotten. The newest one always stays."""

    def __init__(self, document: Document, budget: int = BUDGET_BYTES) -> None:
        self.document = document
        self.revision = 0  # names a state, which undo and redo return to
        self._newest_revision = 0
        self._budget = budget
        self._ledger = _Ledger()
        self._past, self._future = _Stack(self._ledger), _Stack(self._ledger)
        self._open_group: object = None

    @property
    def undo_label(self) -> str | None:
        return self._past.top.label if self._past.top else None

    @property
    def redo_label(self) -> str | None:
        return self._future.top.label if self._future.top else None

    @property
    def bytes_held(self) -> int:
        """The memory of the steps to undo and redo."""
        return self._ledger.bytes

    def record(self, label: str, document: Document, group: object = None) -> None:
        """Changes that follow one another in the same `group` make one undo step."""
        if group is None or group != self._open_group:
            self._future.clear()
            self._past.push(_Step(label, self.document, self.revision))
            while self.bytes_held > self._budget and self._past.older:
                self._past.drop_oldest()
        self._open_group = group
        self._newest_revision += 1
        self.document, self.revision = document, self._newest_revision

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, origin: _Stack, destination: _Stack) -> None:
        if step := origin.pop():
            destination.push(_Step(step.label, self.document, self.revision))
            self.document, self.revision = step.document, step.revision
            self._open_group = None
