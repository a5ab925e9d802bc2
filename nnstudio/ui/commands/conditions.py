"""When a command can run, and the reason given when it cannot."""

from collections.abc import Callable

from nnstudio.ui.editor import Editor


def unless(is_possible: Callable[[], object], reason: str) -> Callable[[], str | None]:
    return lambda: None if is_possible() else reason


def needs_layers(editor: Editor) -> Callable[[], str | None]:
    return unless(lambda: editor.network.layers, "The canvas is empty.")
