"""What the bar, the transport and the Run menu can do about a target."""

from nnstudio.document.lessons import backprop
from nnstudio.ui.editor import Editor
from nnstudio.ui.stepper import Stepper


def go_backward(editor: Editor, stepper: Stepper) -> None:
    """Set a target. With one set already, go to where the backward part begins."""
    if not editor.document.target:
        editor.apply("Set target", backprop.with_first_target)
    elif stepper.timeline.turn is not None:
        stepper.seek(stepper.timeline.turn)


def clear_target(editor: Editor) -> None:
    editor.apply("Clear target", backprop.without_target)


def why_not_apply(editor: Editor) -> str | None:
    document = editor.document
    if not document.target:
        return "Set a target first."
    if document.veil.hides_any():
        return "The new weights would give the exercise away. Fill in its blanks first."
    return backprop.obstacle(document)


def apply_step(editor: Editor) -> None:
    editor.apply("Apply gradient step", backprop.apply_step)
