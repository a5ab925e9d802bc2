"""Hover shared between a table and the other views."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTableView

from nnstudio.network.parts import Part
from nnstudio.ui.editor import Editor


class Pointing(QObject):
    """`part_at` says what a row and column stand for."""

    def __init__(
        self, table: QTableView, editor: Editor, part_at: Callable[[int, int], Part | None]
    ) -> None:
        super().__init__(table)
        self._table, self._editor, self._part_at = table, editor, part_at
        table.setMouseTracking(True)
        table.viewport().installEventFilter(self)
        editor.hover_changed.connect(table.viewport().update)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._editor.point_at(None)
        elif event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            index = self._table.indexAt(event.position().toPoint())
            part = self._part_at(index.row(), index.column()) if index.isValid() else None
            self._editor.point_at(part)
        return False
