"""Everything that the menus, the toolbar, the context menus and the shortcuts can do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.parts import Neuron, WholeLayer
from nnstudio.ui import operations
from nnstudio.ui.actions import Command
from nnstudio.ui.editor import Editor
from nnstudio.ui.preferences import preferences
from nnstudio.ui.shell.description import edit_description
from nnstudio.ui.shell.shortcuts import show_shortcuts
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.dialogs import tell

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow

THEMES = ("system", "light", "dark")
DECIMALS = range(7)


def commands(window: "MainWindow") -> list[Command]:
    groups = (_file, _edit, _network, _view, _stepping, _training, _help)
    return [command for group in groups for command in group(window)]


def selected_layer(editor: Editor) -> int | None:
    """The layer that is selected, itself or through one neuron."""
    match editor.selection:
        case (WholeLayer(layer) | Neuron(layer),):
            return layer
        case _:
            return None


def _unless(is_possible: Callable[[], object], reason: str) -> Callable[[], str | None]:
    return lambda: None if is_possible() else reason


def _needs_layers(editor: Editor) -> Callable[[], str | None]:
    return _unless(lambda: editor.network.layers, "The canvas is empty.")


def _file(window: "MainWindow") -> list[Command]:
    files = window.files
    return [
        Command("new", "New empty canvas", files.new, ("Ctrl+N",), "file-outline"),
        Command(
            "new_from_shape",
            "New from shape…",
            files.new_from_shape,
            ("Ctrl+Shift+N",),
            "graph-outline",
        ),
        Command("open", "Open…", files.choose_file, ("Ctrl+O",), "folder-open-outline"),
        Command("examples", "Examples…", files.choose_example, ("Ctrl+E",), "view-grid-outline"),
        Command("save", "Save", files.save, ("Ctrl+S",), "content-save-outline"),
        Command("save_as", "Save as…", files.save_as, ("Ctrl+Shift+S",)),
        Command(
            "describe", "Title and description…", lambda: edit_description(window, window.editor)
        ),
        Command("quit", "Quit", window.close, ("Ctrl+Q",)),
    ]


def _edit(window: "MainWindow") -> list[Command]:
    editor = window.editor
    return [
        Command(
            "undo",
            lambda: _naming_step("Undo", editor.history.undo_label),
            editor.undo,
            ("Ctrl+Z",),
            "undo",
            _unless(lambda: editor.history.undo_label, "There is nothing to undo."),
        ),
        Command(
            "redo",
            lambda: _naming_step("Redo", editor.history.redo_label),
            editor.redo,
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            "redo",
            _unless(lambda: editor.history.redo_label, "There is nothing to redo."),
        ),
        Command(
            "edit",
            "Edit in place",
            window.canvas.edit_selection,
            ("F2",),
            "pencil-outline",
            _unless(lambda: len(editor.selection) == 1, "Select one thing to edit."),
        ),
        Command(
            "delete",
            "Delete",
            partial(operations.delete_selection, editor),
            ("Del", "Backspace"),
            "delete-outline",
            _unless(lambda: editor.selection, "Select something to delete."),
        ),
        Command(
            "select_all",
            "Select all",
            partial(operations.select_all, editor),
            ("Ctrl+A",),
            why_not=_needs_layers(editor),
        ),
    ]


def _naming_step(verb: str, label: str | None) -> str:
    return f"{verb} {label[0].lower()}{label[1:]}" if label else verb


def _network(window: "MainWindow") -> list[Command]:
    editor, canvas = window.editor, window.canvas
    return [
        Command(
            "add_neuron",
            "Add neuron",
            partial(canvas.add, operations.NEURON),
            icon="plus-circle-outline",
        ),
        *(
            Command(f"add_{name}", each.title, partial(canvas.add, name))
            for name, each in ACTIVATIONS.items()
        ),
        *(_activation(editor, name) for name in ACTIVATIONS),
        Command(
            "connect",
            "Connect",
            partial(operations.connect_selection, editor),
            icon="vector-line",
            why_not=_unless(
                lambda: operations.can_connect(editor), "Select neurons or layers to connect."
            ),
        ),
        Command(
            "randomise",
            "Randomise weights",
            partial(operations.randomise, editor),
            icon="dice-multiple-outline",
            why_not=_unless(lambda: editor.network.connections, "There are no weights yet."),
        ),
        Command(
            "tidy",
            "Tidy",
            partial(operations.tidy, editor),
            icon="auto-fix",
            why_not=_needs_layers(editor),
        ),
    ]


def _activation(editor: Editor, name: str) -> Command:
    def choose() -> None:
        if layer := selected_layer(editor):
            operations.set_activation(editor, layer, name)

    def is_chosen() -> bool:
        return (
            editor.network.layers[at].activation == name
            if (at := selected_layer(editor))
            else False
        )

    why_not = _unless(lambda: selected_layer(editor), "Select a layer after the input.")
    title = ACTIVATIONS[name].title
    return Command(f"activation_{name}", title, choose, why_not=why_not, checked=is_chosen)


def _view(window: "MainWindow") -> list[Command]:
    canvas = window.canvas
    return [
        Command("zoom_in", "Zoom in", canvas.zoom_in, ("Ctrl++", "Ctrl+="), "magnify-plus-outline"),
        Command("zoom_out", "Zoom out", canvas.zoom_out, ("Ctrl+-",), "magnify-minus-outline"),
        Command("actual_size", "Actual size", canvas.actual_size, ("Ctrl+0",)),
        Command(
            "fit", "Fit", canvas.fit, ("F",), "fit-to-screen-outline", _needs_layers(window.editor)
        ),
        *(_decimals(window.editor, count) for count in DECIMALS),
        *(_theme(choice) for choice in THEMES),
    ]


def _decimals(editor: Editor, count: int) -> Command:
    def is_chosen() -> bool:
        return editor.document.decimals == count

    def choose() -> None:
        if not is_chosen():
            editor.apply("Change decimals", lambda document: replace(document, decimals=count))

    return Command(f"decimals_{count}", str(count), choose, checked=is_chosen)


def _theme(choice: str) -> Command:
    def choose() -> None:
        preferences().setValue("theme", choice)
        theme.choose(choice)

    return Command(
        f"theme_{choice}", choice.title(), choose, checked=lambda: theme.choice == choice
    )


def _stepping(window: "MainWindow") -> list[Command]:
    stepper = window.stepper
    why_not = _unless(lambda: stepper.count, "There is nothing to compute yet: add a layer.")
    return [
        Command(
            "play",
            lambda: "Pause" if stepper.playing else "Play",
            stepper.toggle_play,
            ("P",),
            lambda: "pause" if stepper.playing else "play",
            why_not,
        ),
        Command(
            "forward", "Step forward", stepper.forward, (".", "PgDown"), "chevron-right", why_not
        ),
        Command("back", "Step back", stepper.back, (",", "PgUp"), "chevron-left", why_not),
        Command("first", "First step", stepper.first, ("Home",), "page-first", why_not),
        Command("last", "Last step", stepper.last, ("End",), "page-last", why_not),
        Command(
            "leave",
            "Leave stepping",
            stepper.leave,
            why_not=_unless(lambda: stepper.step, "Every value is on show already."),
        ),
    ]


def _training(window: "MainWindow") -> list[Command]:
    editor, training, panel = window.editor, window.training, window.training_panel

    def what_is_missing() -> str | None:
        return None if training.running else editor.document.names.what_is_missing()

    return [
        Command(
            "train",
            lambda: (
                "Pause training" if training.running else "Resume" if training.active else "Train"
            ),
            panel.train,
            ("Ctrl+T",),
            lambda: "pause" if training.running else "play",
            what_is_missing,
        ),
        Command(
            "train_epoch",
            "Train one epoch",
            panel.step_epoch,
            ("Ctrl+Shift+T",),
            "skip-next",
            what_is_missing,
        ),
        Command(
            "stop_training",
            "Stop training",
            training.stop,
            icon="stop",
            why_not=_unless(lambda: training.active, "No training is under way."),
        ),
        Command(
            "reset_training",
            "Reset to before training",
            training.reset,
            icon="restore",
            why_not=_unless(lambda: training.can_reset, "There is no training to take back."),
        ),
    ]


def _help(window: "MainWindow") -> list[Command]:
    def about() -> None:
        tell(window, f"nnstudio {version('nnstudio')}", "The neural network you can take apart.")

    def shortcuts() -> None:
        show_shortcuts(window, window.actions_by_name.values())

    return [
        Command("shortcuts", "Keys and gestures", shortcuts, ("F1",), "keyboard-outline"),
        Command("about", "About nnstudio", about),
    ]
