"""The Run menu's entries for the history of training."""

from typing import TYPE_CHECKING

from nnstudio.ui.actions import Command

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow


def history_commands(window: "MainWindow") -> list[Command]:
    return window.training_panel.monitor.tools.commands
