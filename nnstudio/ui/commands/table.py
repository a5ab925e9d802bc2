"""Every command of a window."""

from typing import TYPE_CHECKING

from nnstudio.ui.actions import Command
from nnstudio.ui.commands.data import data_commands
from nnstudio.ui.commands.edit import edit_commands
from nnstudio.ui.commands.export import export_commands
from nnstudio.ui.commands.file import file_commands
from nnstudio.ui.commands.help import help_commands
from nnstudio.ui.commands.history import history_commands
from nnstudio.ui.commands.network import network_commands
from nnstudio.ui.commands.practice import practice_commands
from nnstudio.ui.commands.run import stepping_commands, training_commands
from nnstudio.ui.commands.view import view_commands

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow

_GROUPS = (
    file_commands,
    export_commands,
    edit_commands,
    network_commands,
    data_commands,
    view_commands,
    stepping_commands,
    training_commands,
    history_commands,
    practice_commands,
    help_commands,
)


def commands(window: "MainWindow") -> list[Command]:
    return [command for group in _GROUPS for command in group(window)]
