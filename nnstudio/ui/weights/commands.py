"""The bulk edits as commands, for the window's menus and for the Weights panel."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nnstudio.network.initialisers import SCHEMES
from nnstudio.network.parts import Annotation, Neuron, WholeLayer
from nnstudio.ui.actions import Command
from nnstudio.ui.editor import Editor
from nnstudio.ui.weights import operations
from nnstudio.ui.weights.prompt import ask_number


def bulk_commands(editor: Editor, parent: QWidget) -> list[Command]:
    def why_not() -> str | None:
        if not (editor.network.connections or editor.network.bias_count):
            return "The network has no weights."
        for part in operations.chosen(editor):
            is_input = isinstance(part, Neuron | WholeLayer) and part.layer == 0
            if not (is_input or isinstance(part, Annotation)):
                return None
        return "The selection has no weights or biases."

    def scope() -> str:
        values = operations.describe(operations.covered(editor))
        return f"the selected {values}" if editor.selection else f"the whole network's {values}"

    def set_to() -> None:
        if (value := ask_number(parent, "Set weights", f"Set {scope()} to:", 0)) is not None:
            operations.set_to(editor, value)

    def round_to() -> None:
        question = f"Round {scope()} to this many decimals:"
        if (decimals := ask_number(parent, "Round weights", question, 1, whole=True)) is not None:
            operations.round_to(editor, int(decimals))

    def prune() -> None:
        where = "the selection" if editor.selection else "the whole network"
        question = f"In {where}, remove edges whose weight is nearer to 0 than:"
        if (size := ask_number(parent, "Prune weights", question, 0.1)) is not None:
            operations.prune(editor, size)

    command = partial(Command, why_not=why_not)
    return [
        command("set_weights", "Set weights…", set_to),
        *(
            command(
                f"randomise_{name}",
                f"Randomise: {title}",
                partial(operations.randomise, editor, name),
            )
            for name, title in SCHEMES.items()
        ),
        command("round_weights", "Round weights…", round_to),
        command("prune_weights", "Prune small weights…", prune),
        command(
            "freeze",
            lambda: "Unfreeze" if operations.is_frozen(editor) else "Freeze",
            lambda: operations.freeze(editor, not operations.is_frozen(editor)),
            icon="snowflake",
        ),
    ]
