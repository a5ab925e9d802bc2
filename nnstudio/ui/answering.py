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


def selected_slip(editor: Editor) -> Quantity | None:
    """The selected part's wrong answer. Of several, the first: the others build on it."""
    veil = editor.document.veil
    return next((each for each in _selected_blanks(editor) if veil.attempt(each) is not None), None)


def current_blank(editor: Editor) -> Quantity | None:
    """The open blank that is selected, or else was last tried, or else comes first."""
    veil = editor.document.veil
    candidates = [*_selected_blanks(editor), *filter(veil.hides, reversed(veil.answers))]
    if not candidates:
        return next_blank(editor.document, None)
    return selected_slip(editor) or candidates[0]


def _selected_blanks(editor: Editor) -> list[Quantity]:
    return [
        quantity
        for part in editor.selection[:1]
        if isinstance(part, Neuron | Edge)
        for kind in Kind
        if editor.document.veil.hides(quantity := Quantity(kind, part))
    ]


def show_me(editor: Editor) -> None:
    if blank := current_blank(editor):
        editor.apply("Show answer", lambda document: practice.show(document, blank))
