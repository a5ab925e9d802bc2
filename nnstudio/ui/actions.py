"""A command is a record; an action keeps a menu entry, button and shortcut in step with it."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from nnstudio.ui.theme import icon, theme
from nnstudio.ui.widgets.basics import literal, tooltip
from nnstudio.ui.widgets.fields import commit_typing


@dataclass(frozen=True)
class Command:
    name: str
    text: str | Callable[[], str]
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    icon: str | Callable[[], str] = ""
    why_not: Callable[[], str | None] = lambda: None  # None while it can run
    checked: Callable[[], bool] | None = None


class Action(QAction):
    def __init__(self, command: Command, window: QWidget) -> None:
        super().__init__(window)
        self.command = command
        self._window = window
        self._shown: tuple[str, str, str | None, bool] | None = None
        self.setShortcuts([QKeySequence(keys) for keys in command.keys])
        self.setShortcutVisibleInContextMenu(True)
        self.setCheckable(command.checked is not None)
        self.triggered.connect(self._run)
        theme.changed.connect(self._redraw)
        window.addAction(self)
        self.refresh()

    @property
    def icon_name(self) -> str:
        return _now(self.command.icon)

    def refresh(self) -> None:
        """Runs at every edit, so it touches Qt only when something differs."""
        command = self.command
        checked = command.checked is not None and command.checked()
        state = (_now(command.text), self.icon_name, command.why_not(), checked)
        if state == self._shown:
            return
        text, icon_name, why_not, _ = self._shown = state
        keys = self.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self.setText(literal(text))
        self.setToolTip(tooltip(why_not or text.rstrip("…") + (f"  ({keys})" if keys else "")))
        self.setEnabled(why_not is None)
        self.setChecked(checked)
        if icon_name:
            self.setIcon(icon(icon_name))

    def _redraw(self) -> None:
        self._shown = None
        self.refresh()

    def _run(self) -> None:
        commit_typing(self._window)
        self.command.run()
        self._redraw()  # Qt has toggled the check mark, whatever the command did


def _now(value: str | Callable[[], str]) -> str:
    return value if isinstance(value, str) else value()
