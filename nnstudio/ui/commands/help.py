"""The Help menu."""

from typing import TYPE_CHECKING

from nnstudio.ui.actions import Command
from nnstudio.ui.commands.command_list import choose_command
from nnstudio.ui.widgets.dialogs import tell

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow


def help_commands(window: "MainWindow") -> list[Command]:
    def about() -> None:
        from importlib.metadata import version

        tell(window, f"nnstudio {version('nnstudio')}", "The neural network you can take apart.")

    def find_command() -> None:
        if action := choose_command(window, window.actions_by_name):
            action.trigger()

    def manual(page: str = "") -> None:
        from nnstudio.ui.help.manual import show_manual

        show_manual(window, page)

    return [
        Command("manual", "Manual", manual, ("Shift+F1",), "book-open-outline"),
        Command("tutorial", "Tutorial", lambda: manual("tutorial.md")),
        Command("first_steps", "Show first steps", window.guide.bring_back),
        Command(
            "find_command",
            "Commands and shortcuts…",
            find_command,
            ("Ctrl+K", "F1"),
            "keyboard-outline",
        ),
        Command("about", "About nnstudio", about),
    ]
