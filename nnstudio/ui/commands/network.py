"""The Network menu."""

from functools import partial
from typing import TYPE_CHECKING

from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.parts import Neuron, WholeLayer
from nnstudio.ui import operations
from nnstudio.ui.actions import Command
from nnstudio.ui.commands.conditions import needs_layers, unless
from nnstudio.ui.editor import Editor
from nnstudio.ui.weights.commands import bulk_commands

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow


def network_commands(window: "MainWindow") -> list[Command]:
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
        Command(
            "add_note", "Add note", partial(canvas.add, operations.NOTE), icon="note-text-outline"
        ),
        _move_layer(editor, -1, "earlier", "Ctrl+["),
        _move_layer(editor, 1, "later", "Ctrl+]"),
        *(_activation(editor, name) for name in ACTIVATIONS),
        *bulk_commands(editor, window),
        Command(
            "connect",
            "Connect",
            partial(operations.connect_selection, editor),
            ("C",),
            icon="vector-line",
            why_not=unless(
                lambda: operations.can_connect(editor), "Select neurons or layers to connect."
            ),
        ),
        Command(
            "randomise",
            "Randomise the whole network",
            partial(operations.randomise, editor),
            icon="dice-multiple-outline",
            why_not=unless(lambda: editor.network.connections, "There are no weights yet."),
        ),
        Command(
            "tidy",
            "Tidy",
            partial(operations.tidy, editor),
            icon="auto-fix",
            why_not=needs_layers(editor),
        ),
    ]


def _move_layer(editor: Editor, step: int, way: str, keys: str) -> Command:
    return Command(
        f"move_layer_{way}",
        f"Move layer {way}",
        partial(operations.move_layer, editor, step),
        (keys,),
        why_not=unless(
            lambda: operations.can_move_layer(editor, step), f"Select a layer that can move {way}."
        ),
    )


def _activation(editor: Editor, name: str) -> Command:
    def choose() -> None:
        if (layer := _layer_to_activate(editor)) is not None:
            operations.set_activation(editor, layer, name)

    def is_chosen() -> bool:
        layer = _layer_to_activate(editor)
        return layer is not None and editor.network.layers[layer].activation == name

    why_not = unless(lambda: _layer_to_activate(editor), "Select a layer after the input.")
    title = ACTIVATIONS[name].title
    return Command(f"activation_{name}", title, choose, why_not=why_not, checked=is_chosen)


def _layer_to_activate(editor: Editor) -> int | None:
    """The layer that is selected, itself or through one neuron, unless it is the input."""
    match editor.selection:
        case (WholeLayer(layer) | Neuron(layer),) if layer > 0:
            return layer
        case _:
            return None
