"""The Edit menu."""

from functools import partial
from typing import TYPE_CHECKING

from nnstudio.ui import clipboard, operations
from nnstudio.ui.actions import Command
from nnstudio.ui.commands.conditions import needs_layers, unless

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow


def edit_commands(window: "MainWindow") -> list[Command]:
    editor = window.editor
    return [
        Command(
            "undo",
            lambda: _naming_step("Undo", editor.history.undo_label),
            editor.undo,
            ("Ctrl+Z",),
            "undo",
            unless(lambda: editor.history.undo_label, "There is nothing to undo."),
        ),
        Command(
            "redo",
            lambda: _naming_step("Redo", editor.history.redo_label),
            editor.redo,
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            "redo",
            unless(lambda: editor.history.redo_label, "There is nothing to redo."),
        ),
        *_clipboard_commands(window),
        Command(
            "edit",
            "Edit in place",
            window.canvas.edit_selection,
            ("F2",),
            "pencil-outline",
            unless(lambda: len(editor.selection) == 1, "Select one thing to edit."),
        ),
        Command(
            "delete",
            "Delete",
            partial(operations.delete_selection, editor),
            ("Del", "Backspace"),
            "delete-outline",
            unless(lambda: editor.selection, "Select something to delete."),
        ),
        Command(
            "select_all",
            "Select all",
            partial(operations.select_all, editor),
            ("Ctrl+A",),
            why_not=needs_layers(editor),
        ),
    ]


def _clipboard_commands(window: "MainWindow") -> list[Command]:
    editor = window.editor
    to_copy = unless(lambda: clipboard.can_copy(editor), "Select something to copy.")
    to_duplicate = unless(lambda: clipboard.can_duplicate(editor), "Select something to duplicate.")
    to_paste = unless(lambda: window.can_paste, "The clipboard holds no text.")

    def paste() -> None:
        if block := clipboard.block_of_cells():
            window.importer.paste(block)
        else:
            clipboard.paste(editor)

    return [
        Command("cut", "Cut", partial(clipboard.cut, editor), ("Ctrl+X",), "content-cut", to_copy),
        Command(
            "copy", "Copy", partial(clipboard.copy, editor), ("Ctrl+C",), "content-copy", to_copy
        ),
        Command("paste", "Paste", paste, ("Ctrl+V",), "content-paste", to_paste),
        Command(
            "duplicate",
            "Duplicate",
            partial(clipboard.duplicate, editor),
            ("Ctrl+D",),
            "content-duplicate",
            to_duplicate,
        ),
    ]


def _naming_step(verb: str, label: str | None) -> str:
    return f"{verb} {label[0].lower()}{label[1:]}" if label else verb
