"""The View menu."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from nnstudio.document.evaluation.plane import plane_columns
from nnstudio.ui.actions import Command
from nnstudio.ui.commands.conditions import needs_layers, unless
from nnstudio.ui.editor import Editor
from nnstudio.ui.math.notation_picker import notation_commands
from nnstudio.ui.preferences import preferences
from nnstudio.ui.shell.bottom_tabs import TITLES, BottomTabs
from nnstudio.ui.theme import THEMES, theme

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow

DECIMALS = range(7)


def view_commands(window: "MainWindow") -> list[Command]:
    canvas = window.canvas
    return [
        Command("zoom_in", "Zoom in", canvas.zoom_in, ("Ctrl++", "Ctrl+="), "magnify-plus-outline"),
        Command("zoom_out", "Zoom out", canvas.zoom_out, ("Ctrl+-",), "magnify-minus-outline"),
        Command("actual_size", "Actual size", canvas.actual_size, ("Ctrl+0",)),
        Command(
            "fit", "Fit", canvas.fit, ("F",), "fit-to-screen-outline", needs_layers(window.editor)
        ),
        Command(
            "present",
            "Presentation mode",
            window.presentation.toggle,
            ("F5",),
            checked=lambda: window.presentation.is_on,
        ),
        Command("next_panel", "Next panel", partial(window.focus_panel, 1), ("F6",)),
        Command("previous_panel", "Previous panel", partial(window.focus_panel, -1), ("Shift+F6",)),
        *(_bottom_tab(window.tabs, at) for at in range(len(TITLES))),
        _neuron_maps(window.editor),
        *notation_commands(window.editor),
        *window.math_panel.copy_commands(),
        *(_decimals(window.editor, count) for count in DECIMALS),
        *(_theme(choice) for choice in THEMES),
    ]


def _bottom_tab(tabs: BottomTabs, at: int) -> Command:
    show = partial(tabs.setCurrentIndex, at)
    return Command(f"tab_{TITLES[at].lower()}", TITLES[at], show, (f"Ctrl+{at + 1}",))


def _neuron_maps(editor: Editor) -> Command:
    def toggle() -> None:
        shown = not editor.document.neuron_maps
        label = "Show maps in neurons" if shown else "Hide maps in neurons"
        editor.apply(label, lambda document: replace(document, neuron_maps=shown))

    return Command(
        "neuron_maps",
        "Maps in neurons",
        toggle,
        why_not=unless(lambda: plane_columns(editor.document), "Maps need data with two inputs."),
        checked=lambda: editor.document.neuron_maps,
    )


def _decimals(editor: Editor, count: int) -> Command:
    def is_chosen() -> bool:
        return editor.document.decimals == count

    def choose() -> None:
        if not is_chosen():
            editor.apply("Change decimals", lambda document: replace(document, decimals=count))

    return Command(f"decimals_{count}", str(count), choose, checked=is_chosen)


def _theme(choice: str) -> Command:
    def choose() -> None:
        preferences().setValue("theme", choice)
        theme.choose(choice)

    return Command(
        f"theme_{choice}", choice.title(), choose, checked=lambda: theme.choice == choice
    )
