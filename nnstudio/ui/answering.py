"""What every view with blanks in it calls."""

from nnstudio.document.document import Document
from nnstudio.document.lessons import practice
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.parts import Edge, Neuron
from nnstudio.ui.editor import Editor


def submit(editor: Editor, quantity: Quantity, value: float) -> bool:
    """Record an answer, as one undo step. Returns whether it was right."""
    is_taken = editor.apply("Answer", lambda document: practice.answer(document, quantity, value))
    return is_taken and not editor.document.veil.hides(quantity)


def next_blank(document: Document, quantity: Quantity | None, step: int = 1) -> Quantity | None:
    """The open blank after `quantity` (before it, for a step of −1), going round at the end."""
    veil = document.veil
    return next(filter(veil.hides, veil.blanks(quantity, step)), None)


def current_blank(editor: Editor) -> Quantity | None:
    """The open blank that is selected, or else was last tried, or else comes first."""
    veil = editor.document.veil
    tried = [quantity for quantity in reversed(veil.answers) if veil.hides(quantity)]
    selected = [
        quantity
        for part in editor.selection[:1]
        if isinstance(part, Neuron | Edge)
        for kind in Kind
        if veil.hides(quantity := Quantity(kind, part))
    ]
    both = [quantity for quantity in tried if quantity in selected]
    candidates = [*both, *selected, *tried]
    return candidates[0] if candidates else next_blank(editor.document, None)


def show_me(editor: Editor) -> None:
    if blank := current_blank(editor):
        editor.apply("Show answer", lambda document: practice.show(document, blank))
