"""What every view with blanks in it calls."""

from nnstudio.document import practice
from nnstudio.document.document import Document
from nnstudio.explain.quantities import Quantity
from nnstudio.ui.editor import Editor


def submit(editor: Editor, quantity: Quantity, value: float) -> bool:
    """Record an answer, as one undo step. Returns whether it was right."""
    is_taken = editor.apply("Answer", lambda document: practice.answer(document, quantity, value))
    return is_taken and not editor.document.veil.hides(quantity)


def next_blank(document: Document, quantity: Quantity | None, step: int = 1) -> Quantity | None:
    """The open blank after `quantity` (before it, for a step of −1), going round at the end."""
    veil = document.veil
    return next(filter(veil.hides, veil.blanks(quantity, step)), None)
