"""Drop-downs that switch optional settings on, so that their fields appear only when in use."""

from dataclasses import dataclass
from itertools import combinations

from nnstudio.document.document import Document
from nnstudio.document.learning import jobs
from nnstudio.training.settings import TrainingSettings
from nnstudio.ui.editor import Editor
from nnstudio.ui.widgets.fields import Choice

_OFF = TrainingSettings()


@dataclass(frozen=True)
class Extra:
    name: str  # of a field of `TrainingSettings` whose default is off
    title: str
    usual: float  # its value when it is switched on
    fewest_layers: int = 0  # that a network needs for it to have any effect


STOPPING = (Extra("stop_loss", "At a loss", 0.01), Extra("patience", "No progress", 20))
REGULARISING = (
    Extra("l1", "L1", 0.001),
    Extra("l2", "L2", 0.001),
    Extra("dropout", "Dropout", 0.2, fewest_layers=3),
)


class ExtrasChoice(Choice):
    """Offers every combination of the `extras`. A value is the names of those that are on."""

    def __init__(self, editor: Editor, name: str, none: str, extras: tuple[Extra, ...]) -> None:
        super().__init__(name)
        self.names = tuple(each.name for each in extras)
        self._editor, self._none, self._extras = editor, none, extras
        self.committed.connect(self._switch)

    def show_document(self, document: Document) -> tuple[str, ...]:
        """Returns the names of the extras that are on."""
        in_use = tuple(name for name in self.names if _is_on(document.training, name))
        offered = [
            each
            for each in self._extras
            if each.name in in_use or len(document.network.layers) >= each.fewest_layers
        ]
        self.set_options(
            (tuple(one.name for one in some), " + ".join(one.title for one in some) or self._none)
            for count in range(len(offered) + 1)
            for some in combinations(offered, count)
        )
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
        self._editor.apply(label, lambda document: jobs.with_settings(document, **changes))


def _is_on(settings: TrainingSettings, name: str) -> bool:
    return bool(getattr(settings, name) != getattr(_OFF, name))
