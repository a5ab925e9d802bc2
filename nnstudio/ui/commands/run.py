"""The Run menu: stepping and training."""

from typing import TYPE_CHECKING

from nnstudio.document.lessons.backprop import why_target_stays
from nnstudio.ui.actions import Command
from nnstudio.ui.backward import operations
from nnstudio.ui.commands.conditions import unless

if TYPE_CHECKING:
    from nnstudio.ui.window import MainWindow


def stepping_commands(window: "MainWindow") -> list[Command]:
    editor, stepper = window.editor, window.stepper
    why_not = unless(lambda: stepper.count, "There is nothing to compute yet: add a layer.")
    return [
        Command(
            "play",
            lambda: "Pause" if stepper.playing else "Play",
            stepper.toggle_play,
            ("P",),
            lambda: "pause" if stepper.playing else "play",
            why_not,
        ),
        Command(
            "forward", "Step forward", stepper.forward, (".", "PgDown"), "chevron-right", why_not
        ),
        Command("back", "Step back", stepper.back, (",", "PgUp"), "chevron-left", why_not),
        Command("first", "First step", stepper.first, ("Home",), "page-first", why_not),
        Command("last", "Last step", stepper.last, ("End",), "page-last", why_not),
        Command(
            "leave",
            "Leave stepping",
            stepper.leave,
            why_not=unless(lambda: stepper.step, "Every value is on show already."),
        ),
        Command(
            "set_target",
            lambda: "Clear the target" if editor.document.target else "Set a target",
            lambda: (
                operations.clear_target(editor)
                if editor.document.target
                else operations.go_backward(editor, stepper)
            ),
            icon="target",
            why_not=lambda: why_not() or why_target_stays(editor.document),
        ),
        Command(
            "apply_step",
            "Apply the gradient step",
            lambda: operations.apply_step(editor),
            why_not=lambda: operations.why_not_apply(editor),
        ),
    ]


def training_commands(window: "MainWindow") -> list[Command]:
    editor, training, panel = window.editor, window.training, window.training_panel

    def what_is_missing() -> str | None:
        return None if training.running else editor.document.names.what_is_missing()

    return [
        Command(
            "train",
            lambda: (
                "Pause training" if training.running else "Resume" if training.active else "Train"
            ),
            panel.train,
            ("Ctrl+T",),
            lambda: "pause" if training.running else "play",
            what_is_missing,
        ),
        Command(
            "train_epoch",
            "Train one epoch",
            panel.step_epoch,
            ("Ctrl+Shift+T",),
            "skip-next",
            what_is_missing,
        ),
        Command(
            "stop_training",
            "Stop training",
            training.stop,
            icon="stop",
            why_not=unless(lambda: training.active, "No training is under way."),
        ),
        Command(
            "reset_training",
            "Reset to before training",
            training.reset,
            icon="restore",
            why_not=unless(lambda: training.can_reset, "There is no training to take back."),
        ),
    ]
