"""Where each action appears: in the menu bar, and in the menu of what was right-clicked."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from nnstudio.network.activations import ACTIVATIONS
from nnstudio.ui.actions import Action, literal
from nnstudio.ui.commands import DECIMALS, THEMES
from nnstudio.ui.editor import Editor
from nnstudio.ui.shell import recent
from nnstudio.ui.shell.files import Files

Actions = Mapping[str, Action]

# An entry is an action's name, a submenu's title, or a line between groups.
_LINE = "|"
_RECENT = "Open recent"
_SUBMENUS = {
    "Add layer": [f"add_{name}" for name in ACTIVATIONS],
    "Activation": [f"activation_{name}" for name in ACTIVATIONS],
    "Decimals": [f"decimals_{count}" for count in DECIMALS],
    "Theme": [f"theme_{choice}" for choice in THEMES],
    _RECENT: [],
}
_MENUS = {
    "&File": [
        *("new", "new_from_shape", _LINE, "open", _RECENT, "examples", _LINE),
        *("save", "save_as", "describe", _LINE, "quit"),
    ],
    "&Edit": ["undo", "redo", _LINE, "edit", "delete", _LINE, "select_all"],
    "&Network": [
        "add_neuron",
        "Add layer",
        _LINE,
        "Activation",
        "connect",
        _LINE,
        "randomise",
        "tidy",
    ],
    "&View": ["zoom_in", "zoom_out", "actual_size", "fit", _LINE, "Decimals", "Theme"],
    "&Run": [
        *("play", "forward", "back", "first", "last", "leave", _LINE),
        *("train", "train_epoch", "stop_training", "reset_training"),
    ],
    "&Help": ["shortcuts", "about"],
}
_ON_SELECTION = ["edit", "Activation", "connect", _LINE, "delete"]
_ON_CANVAS = ["add_neuron", "Add layer", _LINE, "select_all", "randomise", _LINE, "tidy", "fit"]


def fill_menu_bar(bar: QMenuBar, actions: Actions, files: Files) -> None:
    for title, entries in _MENUS.items():
        bar.addMenu(menu_of(bar, entries, actions, title))
    recent_menu = bar.findChild(QMenu, _RECENT)
    assert recent_menu is not None
    recent_menu.aboutToShow.connect(lambda: _list_recent_files(recent_menu, files))


def context_menu(parent: QWidget, editor: Editor, actions: Actions) -> QMenu:
    """Only what applies to the selection."""

    def applies(entry: str) -> bool:
        names = _SUBMENUS.get(entry, [entry])
        return entry == _LINE or any(actions[name].isEnabled() for name in names)

    entries = _ON_SELECTION if editor.selection else _ON_CANVAS
    return menu_of(parent, list(filter(applies, entries)), actions)


def menu_of(parent: QWidget, entries: Sequence[str], actions: Actions, title: str = "") -> QMenu:
    menu = QMenu(title, parent)
    menu.setObjectName(title)
    for entry in entries:
        if entry == _LINE:
            menu.addSeparator()
        elif entry in _SUBMENUS:
            menu.addMenu(menu_of(menu, _SUBMENUS[entry], actions, entry))
        else:
            menu.addAction(actions[entry])
    menu.setToolTipsVisible(True)  # they say why an entry is disabled
    return menu


def _list_recent_files(menu: QMenu, files: Files) -> None:
    menu.clear()
    paths = recent.recent_files()
    for path in paths:
        folder = menu.fontMetrics().elidedText(str(path.parent), Qt.TextElideMode.ElideLeft, 280)
        menu.addAction(f"{literal(path.name)}\t{literal(folder)}", partial(files.open, path))
    menu.addSeparator()
    clear = menu.addAction("Clear the list" if paths else "No recent files", recent.forget_all)
    clear.setEnabled(bool(paths))
