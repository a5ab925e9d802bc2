"""Copy, cut, paste and duplicate for the canvas, through the system clipboard.

Layers, neurons and notes travel as the text of a network file; weights and biases as numbers.
All is plain text: a `QMimeData` made in Python and left on the clipboard crashes PySide6 at exit.
"""

import re
from collections.abc import Callable
from typing import cast

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from nnstudio.data.sheet import Report
from nnstudio.document import clipping
from nnstudio.document.document import Document
from nnstudio.errors import StudioError, prefixed
from nnstudio.network import bulk
from nnstudio.network.parts import (
    Annotation,
    Bias,
    Block,
    Edge,
    Neuron,
    Part,
    WholeConnection,
    WholeLayer,
    value_of,
)
from nnstudio.numerals import parse_number
from nnstudio.ui import operations
from nnstudio.ui.editor import Editor
from nnstudio.ui.widgets.background import run_in_background

_LONGEST_NUMBER = 1000
_BLANKS = "\ufeff \t\r\n"
_NETWORK_START = re.compile(f"[{_BLANKS}]*[{{]")


def can_copy(editor: Editor) -> bool:
    return can_duplicate(editor) or _selected_number(editor) is not None


def can_duplicate(editor: Editor) -> bool:
    return any(isinstance(part, WholeLayer | Neuron | Annotation) for part in editor.selection)


def can_paste() -> bool:
    data = QGuiApplication.clipboard().mimeData()
    return data is not None and data.hasText()


def copy(editor: Editor) -> bool:
    """Returns whether the selection is now on the clipboard."""
    if editor.document.veil.hidden_weights:
        editor.refused.emit("Copying would give away the weights that the exercise hides.")
        return False
    if can_duplicate(editor):
        clip = clipping.copy(editor.document, editor.selection)
        text = run_in_background(_window(editor), "Copying", lambda _: clip.write().decode())
        if text is None:
            return False
        QGuiApplication.clipboard().setText(text)
    elif (number := _selected_number(editor)) is not None:
        QGuiApplication.clipboard().setText(repr(number).removesuffix(".0"))
    else:
        editor.refused.emit("Select layers, neurons, notes, or one weight or bias to copy.")
        return False
    return True


def cut(editor: Editor) -> None:
    if copy(editor):
        operations.delete_selection(editor)


def block_of_cells() -> str | None:
    """The clipboard's text, if it has several rows and several columns."""
    text = QGuiApplication.clipboard().text()
    if _NETWORK_START.match(text):
        return None
    lines = text.strip(_BLANKS).split("\n", 2)
    has_columns = any(mark in line for line in lines for mark in "\t,;")
    return text if len(lines) > 1 and has_columns else None


def paste(editor: Editor) -> None:
    text = QGuiApplication.clipboard().text()
    if not _NETWORK_START.match(text):
        editor.apply("Paste", lambda old: _with_number(old, editor.selection, text.strip(_BLANKS)))
        return

    def read(_: Report) -> clipping.Clip:
        return clipping.Clip.read(text.strip(_BLANKS).encode(errors="replace"))

    try:
        clip = run_in_background(_window(editor), "Pasting", read)
    except StudioError as error:
        editor.refused.emit(f"Could not paste: {error}")
        return
    if clip:
        _add(editor, "Paste", lambda document: _pasted(editor, document, clip))


def duplicate(editor: Editor) -> None:
    """Leaves the clipboard as it is."""
    if can_duplicate(editor):
        _add(editor, "Duplicate", lambda old: clipping.duplicate(old, editor.selection, editor.rng))
    else:
        editor.refused.emit("Select layers, neurons or notes to duplicate.")


def _window(editor: Editor) -> QWidget:
    return cast(QWidget, editor.parent())


def _selected_number(editor: Editor) -> float | None:
    match editor.selection:
        case [Edge() | Bias() as part]:
            return value_of(editor.network, part)
    return None


def _add(editor: Editor, label: str, edit: Callable[[Document], clipping.Pasted]) -> None:
    """Make one undo step, and select what it added."""
    added: list[Part] = []

    def edited(document: Document) -> Document:
        document, added[:] = edit(document)
        return document

    had_layers = bool(editor.network.layers)
    if editor.apply(label, edited) and added:
        editor.select(added)
        if not had_layers and len(editor.network.layers) == 1:
            editor.announced.emit("The first layer is the input, so it has no activation.")


def _pasted(editor: Editor, document: Document, clip: clipping.Clip) -> clipping.Pasted:
    with prefixed("Could not paste"):
        return clipping.paste(document, clip, editor.selection, editor.rng)


def _with_number(document: Document, selection: tuple[Part, ...], text: str) -> Document:
    if not text or len(text) > _LONGEST_NUMBER:
        raise StudioError("The clipboard holds neither part of a network nor a number.")
    number = parse_number(text)
    valued = [part for part in selection if isinstance(part, Edge | Bias | Block | WholeConnection)]
    if not valued:
        raise StudioError("Select the weights or biases to paste this number on.")
    return document.with_network(bulk.set_to(document.network, valued, number))
