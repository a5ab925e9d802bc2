"""Drop-downs that switch optional settings on, so that their fields appear only when in use."""

from dataclasses import dataclass
from itertools import combinations

from nnstudio.document import learning
from nnstudio.training.settings import TrainingSettings
from nnstudio.ui.editor import Editor
from nnstudio.ui.widgets.fields import Choice

_OFF = TrainingSettings()


@dataclass(frozen=True)
class Extra:
    name: str  # of a field of `TrainingSettings` whose default is off
    title: str
    usual: float  # its value when it is switched on


STOPPING = (Extra("stop_loss", "At a loss", 0.01), Extra("patience", "No progress", 20))
REGULARISING = (
    Extra("l1", "L1", 0.001),
    Extra("l2", "L2", 0.001),
    Extra("dropout", "Dropout", 0.2),
)


class ExtrasChoice(Choice):
    """Offers every combination of the `extras`. A value is the names of those that are on."""

    def __init__(self, editor: Editor, name: str, none: str, extras: tuple[Extra, ...]) -> None:
        options = [
            (tuple(each.name for each in chosen), " + ".join(each.title for each in chosen) or none)
            for count in range(len(extras) + 1)
            for chosen in combinations(extras, count)
        ]
        super().__init__(name, options)
        self.names = tuple(each.name for each in extras)
        self._editor, self._extras = editor, extras
        self.committed.connect(self._switch)

    def show_settings(self, settings: TrainingSettings) -> tuple[str, ...]:
        """Returns the names of the extras that are on."""
        in_use = tuple(name for name in self.names if _is_on(settings, name))
        self.show_value(in_use)
        return in_use

    def _switch(self, chosen: tuple[str, ...]) -> None:
        settings = self._editor.document.training
        changes = {
            each.name: each.usual if each.name in chosen else getattr(_OFF, each.name)
            for each in self._extras
            if _is_on(settings, each.name) != (each.name in chosen)
        }
        label = f"Change {self.accessibleName()}"
        self._editor.apply(label, lambda document: learning.with_settings(document, **changes))


def _is_on(settings: TrainingSettings, name: str) -> bool:
    return bool(getattr(settings, name) != getattr(_OFF, name))
