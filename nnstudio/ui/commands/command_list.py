"""A searchable list of every command with its keys, and of the canvas's gestures."""

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from nnstudio.ui.actions import Action
from nnstudio.ui.commands.gestures import GESTURES
from nnstudio.ui.commands.menus import menu_entries
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.basics import Button, ElidedLabel, column, row, rule
from nnstudio.ui.widgets.dialogs import add_mnemonics

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


@dataclass(frozen=True)
class _Entry:
    text: str
    group: str
    keys: str
    action: Action | None = None  # a gesture has none

    @property
    def why_not(self) -> str | None:
        return self.action.command.why_not() if self.action else "Do this on the canvas."

    def matches(self, query: str) -> bool:
        words = f"{self.text} {self.group} {self.keys}".casefold()
        return all(word in words for word in query.split())

    def distance(self, query: str) -> tuple[bool, bool]:
        """Sorts the exact name or key first, then names that begin with the query."""
        text = self.text.casefold()
        return query not in (text, *self.keys.casefold().split()), not text.startswith(query)


def choose_command(parent: QWidget, actions: Mapping[str, Action]) -> Action | None:
    entries = [
        _Entry(text, menu, _keys_of(action), action) for menu, text, action in menu_entries(actions)
    ]
    entries += [_Entry(purpose, "Gesture", way) for purpose, way in GESTURES]
    dialog = _CommandList(parent, entries)
    chosen = dialog.current if dialog.exec() else None
    dialog.deleteLater()
    return chosen.action if chosen else None


def _keys_of(action: Action) -> str:
    native = QKeySequence.SequenceFormat.NativeText
    return "  or  ".join(each.toString(native) for each in action.shortcuts())


class _CommandList(QDialog):
    def __init__(self, parent: QWidget, entries: list[_Entry]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Commands and shortcuts")
        self._entries = self._shown = entries
        search = QLineEdit(placeholderText="Type a command, a key or a gesture", maxLength=200)
        search.setAccessibleName("Search")
        self._list = QTreeWidget()
        self._list.setAccessibleName("Commands")
        self._list.setColumnCount(3)
        self._list.setHeaderHidden(True)
        self._list.setRootIsDecorated(False)
        self._list.setUniformRowHeights(True)
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._list.setColumnWidth(1, 80)
        self._list.setColumnWidth(2, 270)
        self._remark = ElidedLabel(role="muted")
        self._run = Button("Run", self.accept, role="primary")
        foot = row(self._remark, None, Button("Close", self.reject), self._run)
        self.setLayout(column(search, self._list, rule(), foot, margin=4))
        self._run.setDefault(True)
        add_mnemonics(self)
        self.resize(760, 520)
        search.textChanged.connect(self._filter)
        self._list.currentItemChanged.connect(self._judge)
        self._list.itemDoubleClicked.connect(self._run.click)
        self._filter("")

    @property
    def current(self) -> _Entry | None:
        at = self._list.currentIndex().row()
        return self._shown[at] if at >= 0 else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS and not self._list.hasFocus():
            self._list.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)

    def _filter(self, typed: str) -> None:
        query = typed.casefold().strip().removesuffix("…")
        self._list.clear()
        self._shown = [entry for entry in self._entries if entry.matches(query)]
        if query:
            self._shown.sort(key=lambda entry: entry.distance(query))
        for entry in self._shown:
            item = QTreeWidgetItem(self._list, [entry.text, entry.group, entry.keys])
            is_disabled = entry.action is not None and entry.why_not is not None
            for muted in range(0 if is_disabled else 1, 3):
                item.setForeground(muted, theme.colours.muted)
        self._list.setCurrentIndex(self._list.model().index(0, 0))
        self._judge()

    def _judge(self) -> None:
        why_not = self.current.why_not if self.current else "Nothing matches."
        self._remark.setText(why_not or "Enter runs it.")
        self._run.setEnabled(why_not is None)
