"""Where each action appears: in the menu bar, and in the menu of what was right-clicked."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.initialisers import SCHEMES
from nnstudio.network.naming import Notation
from nnstudio.ui import recent
from nnstudio.ui.actions import Action
from nnstudio.ui.commands.history import PACES
from nnstudio.ui.commands.view import DECIMALS
from nnstudio.ui.editor import Editor
from nnstudio.ui.filing.files import Files
from nnstudio.ui.shell.bottom_tabs import TITLES
from nnstudio.ui.theme import THEMES
from nnstudio.ui.widgets.basics import literal

Actions = Mapping[str, Action]

# An entry is an action's name, a submenu's title, or a line between groups.
_LINE = "|"
_RECENT = "Open recent"
EXPORTS = ["export_figure", "export_worksheet", "export_gif", "export_code", "export_onnx"]
_SUBMENUS = {
    "Add layer": [f"add_{name}" for name in ACTIVATIONS],
    "Activation": [f"activation_{name}" for name in ACTIVATIONS],
    "Decimals": [f"decimals_{count}" for count in DECIMALS],
    "Notation": [f"notation_{each.value}" for each in Notation],
    "Bottom panel": [f"tab_{title.lower()}" for title in TITLES],
    "Theme": [f"theme_{choice}" for choice in THEMES],
    "Randomise": [f"randomise_{name}" for name in SCHEMES],
    "Pace": list(PACES),
    "Export": EXPORTS,
    _RECENT: [],
}
_CLIPBOARD = ("cut", "copy", "paste", "duplicate")
_STRUCTURE = ("Activation", "connect", "move_layer_earlier", "move_layer_later")
_WEIGHTS = ("set_weights", "Randomise", "round_weights", "prune_weights", "freeze")
_MENUS = {
    "&File": [
        *("new", "new_from_shape", "new_window", _LINE, "open", _RECENT, "examples", _LINE),
        *("import_table", _LINE, "save", "save_as", "Export", "describe", _LINE, "close", "quit"),
    ],
    "&Edit": [
        *("undo", "redo", _LINE, *_CLIPBOARD, _LINE, "copy_step_text", "copy_step_latex", _LINE),
        *("edit", "delete", _LINE, "select_all"),
    ],
    "&Network": [
        *("add_neuron", "Add layer", "add_note", _LINE, *_STRUCTURE, _LINE),
        *(*_WEIGHTS, _LINE, "randomise", "tidy"),
    ],
    "&Data": [
        *("choose_data", "import_table", "new_table", "edit_roles", _LINE),
        *("predict_table", "export_predictions"),
    ],
    "&View": [
        *("zoom_in", "zoom_out", "actual_size", "fit", _LINE),
        *("present", "Bottom panel", "next_panel", "previous_panel", _LINE),
        *("Notation", "bias_nodes", "neuron_maps", _LINE, "Decimals", "Theme"),
    ],
    "&Run": [
        *("play", "forward", "back", "first", "last", "leave", _LINE),
        *("set_target", "apply_step", _LINE),
        *("train", "train_epoch", "stop_training", "reset_training", "Pace", _LINE),
        *("run_again", "compare_runs", "clear_runs", "log_scale", "plot_weight", "export_history"),
    ],
    "&Practice": [
        *("practice", _LINE, "show_me", "new_numbers", "export_worksheet", _LINE, "end_practice"),
    ],
    "&Help": ["manual", "tutorial", "first_steps", _LINE, "find_command", _LINE, "about"],
}
_ON_SELECTION = [
    *("edit", *_STRUCTURE, _LINE, *_WEIGHTS, "plot_weight", _LINE),
    *(*_CLIPBOARD, _LINE, "delete"),
]
_ON_CANVAS = [
    *("add_neuron", "Add layer", "add_note", "paste", _LINE),
    *("select_all", "randomise", _LINE, "tidy", "fit", "present"),
]
ON_PLOT = [
    *("Pace", _LINE, "log_scale", "plot_weight", _LINE),
    *("run_again", "compare_runs", "clear_runs", "export_history"),
]


def fill_menu_bar(bar: QMenuBar, actions: Actions, files: Files) -> None:
    for title, entries in _MENUS.items():
        bar.addMenu(menu_of(bar, entries, actions, title))
    recent_menu = bar.findChild(QMenu, _RECENT)
    assert recent_menu is not None
    recent_menu.aboutToShow.connect(lambda: _list_recent_files(recent_menu, files))


def menu_entries(actions: Actions) -> Iterator[tuple[str, str, Action]]:
    """Each action in menu order, after its menu's title and a text that makes sense alone."""
    listed: set[str] = set()
    for title, entries in _MENUS.items():
        for entry in entries:
            prefix = f"{entry}: " if entry in _SUBMENUS else ""
            for name in _SUBMENUS.get(entry, [] if entry == _LINE else [entry]):
                if name in listed:
                    continue
                listed.add(name)
                text = prefix + actions[name].iconText().removeprefix(prefix)
                yield title.replace("&", ""), text, actions[name]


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
    fill_menu(menu, entries, actions)
    return menu


def fill_menu(menu: QMenu, entries: Sequence[str], actions: Actions) -> None:
    for entry in entries:
        if entry == _LINE:
            menu.addSeparator()
        elif entry in _SUBMENUS:
            menu.addMenu(menu_of(menu, _SUBMENUS[entry], actions, entry))
        else:
            menu.addAction(actions[entry])
    menu.setToolTipsVisible(True)  # they say why an entry is disabled


def _list_recent_files(menu: QMenu, files: Files) -> None:
    menu.clear()
    paths = recent.recent_files()
    for path in paths:
        folder = menu.fontMetrics().elidedText(str(path.parent), Qt.TextElideMode.ElideLeft, 280)
        menu.addAction(f"{literal(path.name)}\t{literal(folder)}", partial(files.open, path))
    menu.addSeparator()
    clear = menu.addAction("Clear the list" if paths else "No recent files", recent.forget_all)
    clear.setEnabled(bool(paths))
