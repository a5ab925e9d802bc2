"""The commands of an exercise."""

from typing import TYPE_CHECKING

from nnstudio.document.lessons import practice
from nnstudio.ui.actions import Command
from nnstudio.ui.answering import show_me
from nnstudio.ui.commands.conditions import unless
from nnstudio.ui.practice.export import export_worksheet
from nnstudio.ui.practice.setup import set_exercise

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow


def practice_commands(window: "MainWindow") -> list[Command]:
    editor = window.editor

    def what_is_missing() -> str | None:
        return editor.document.names.what_is_missing()

    def has_blanks() -> bool:
        return editor.document.veil.hides_any()

    needs_exercise = unless(lambda: editor.document.exercise, "Start with Practice… first.")
    needs_blank = unless(has_blanks, "No blank is open.")
    return [
        Command(
            "practice",
            "Practice…",
            lambda: set_exercise(window, editor),
            icon="school-outline",
            why_not=what_is_missing,
        ),
        Command(
            "show_me", "Show me", lambda: show_me(editor), icon="eye-outline", why_not=needs_blank
        ),
        Command(
            "new_numbers",
            "New numbers",
            lambda: editor.apply("New numbers", practice.new_numbers),
            icon="dice-multiple-outline",
            why_not=needs_exercise,
        ),
        Command(
            "export_worksheet",
            "Worksheet…",
            lambda: export_worksheet(window, editor),
            icon="file-pdf-box",
            why_not=what_is_missing,
        ),
        Command(
            "end_practice",
            "End practice",
            lambda: editor.apply("End practice", practice.end),
            why_not=needs_exercise,
        ),
    ]
