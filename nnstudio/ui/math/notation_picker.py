"""Choosing how labels, formulas and matrices are written."""

from dataclasses import replace

from PySide6.QtWidgets import QMenu

from nnstudio.network.naming import Notation
from nnstudio.ui.actions import Action, Command
from nnstudio.ui.editor import Editor
from nnstudio.ui.widgets.basics import Button

_SAMPLES = {
    Notation.BY_HAND: "z = W x + b",
    Notation.ROW_VECTOR: "z¹ = a⁰ W¹ + b¹",
    Notation.INDEXED: "z = Σ w a + b, from j to k",
}


class NotationPicker(Button):
    def __init__(self, editor: Editor) -> None:
        super().__init__(tip="How labels, formulas and matrices are written", role="quiet")
        self.setAccessibleName("Notation")
        self._editor = editor
        menu = QMenu(self)
        self._actions = [Action(command, menu) for command in notation_commands(editor)]
        menu.insertSeparator(self._actions[-1])
        self.setMenu(menu)
        editor.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.setText(f"Notation: {self._editor.document.notation.phrase} ▾")
        for action in self._actions:
            action.refresh()


def notation_commands(editor: Editor) -> list[Command]:
    def toggle_nodes() -> None:
        editor.apply("Change bias drawing", lambda old: replace(old, bias_nodes=not old.bias_nodes))

    def has_nodes() -> bool:
        return editor.document.bias_nodes

    nodes = Command("bias_nodes", "Biases as +1 nodes", toggle_nodes, checked=has_nodes)
    return [*(_choice(editor, notation) for notation in Notation), nodes]


def _choice(editor: Editor, notation: Notation) -> Command:
    def is_chosen() -> bool:
        return editor.document.notation is notation

    def choose() -> None:
        if not is_chosen():
            editor.apply("Change notation", lambda document: replace(document, notation=notation))

    text = f"{notation.phrase.capitalize()}:  {_SAMPLES[notation]}"
    return Command(f"notation_{notation}", text, choose, checked=is_chosen)
