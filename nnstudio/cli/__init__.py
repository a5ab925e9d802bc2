"""The `nnstudio` command. Each subcommand is a module here, imported only when it runs."""

import gc
import importlib
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import NoReturn

import click

from nnstudio.cli.printing import print_note
from nnstudio.errors import StudioError

COMMANDS = ("convert", "inspect", "predict", "trace", "train")
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = getattr(_load(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """A first word that is not a command is a file for the window."""
        word, *rest = args
        if word in COMMANDS:
            return word, self.get_command(ctx, word), rest
        if not Path(word).suffix and not Path(word).exists():
            import difflib

            close = difflib.get_close_matches(word, COMMANDS, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"Try {', '.join(COMMANDS)}."
            ctx.fail(f"“{word}” is neither a command nor a file. {hint}")
        if rest:
            ctx.fail("The window opens one file, and takes no options.")
        return word, click.Command(word, callback=lambda: _open_window(Path(word))), []


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[FILE | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="nnstudio", message="%(package)s %(version)s")
@click.pass_context
def _studio(context: click.Context) -> None:
    """Draw a neural network, step through its arithmetic, train it and save it.

    Without a command, this opens the window, on FILE if you give one. Commands need no display.
    """
    if context.invoked_subcommand is None:
        _open_window(None)


def _open_window(path: Path | None) -> NoReturn:
    from nnstudio.ui.startup.preflight import check_display

    check_display()  # before Qt loads, which aborts the process where it cannot start
    sys.exit(_load("nnstudio.ui.startup.application").run(path))


def _load(module: str) -> ModuleType:
    """Import a module. What that makes lasts to the end, so the collector need never search it."""
    if module not in sys.modules:
        gc.disable()
        try:
            importlib.import_module(module)
        finally:
            gc.freeze()
            gc.enable()
    return sys.modules[module]


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line. Any failure is one plain message on standard error."""
    try:
        _studio.main(arguments, prog_name="nnstudio", standalone_mode=False)
    except StudioError as error:
        _fail(str(error), 1)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("Interrupted.", _INTERRUPTED)
    except OSError as error:
        _fail(f"Could not use {error.filename or 'a file'}: {error.strerror or error}.", 1)
    except MemoryError:
        _fail("There is not enough memory for this.", 1)


def _fail(message: str, status: int) -> NoReturn:
    print_note(*f"nnstudio: {message}".split("\n"))
    sys.exit(status)
