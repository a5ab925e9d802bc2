"""Finished loss curves, kept for comparison, and what went into each."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated

import msgspec

from nnstudio.data.encoding import Encoding
from nnstudio.errors import StudioError
from nnstudio.network.activations import activation_named
from nnstudio.network.arrays import Array
from nnstudio.network.losses import LOSSES, loss_for
from nnstudio.network.model import Network
from nnstudio.numerals import count_of, format_exact
from nnstudio.training.optimizers import OPTIMIZERS
from nnstudio.training.settings import TrainingSettings
from nnstudio.training.snapshots import Moment

MAX_RUNS = 5
_SHORT_NAMES = {"learning_rate": "rate", "batch_size": "batch", "l1": "L1", "l2": "L2"}
_ShapeFields = tuple[tuple[int, ...], tuple[str, ...], int]


class Shape(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    sizes: tuple[int, ...]
    activations: tuple[str, ...]  # of each layer after the input
    skips: int = 0  # connections that pass over a layer

    def __post_init__(self) -> None:
        if not 0 < len(self.activations) == len(self.sizes) - 1:
            raise StudioError("A recipe needs one activation for each layer after the input.")
        names = tuple(activation_named(each).name for each in self.activations)
        msgspec.structs.force_setattr(self, "activations", names)

    @property
    def shape(self) -> _ShapeFields:
        return self.sizes, self.activations, self.skips

    def phrases(self) -> dict[str, str]:
        *hidden, output = (activation_named(name).title for name in self.activations)
        return {
            "sizes": "-".join(map(str, self.sizes)),
            "hidden": "/".join(hidden if len(set(hidden)) > 1 else hidden[:1]),
            "output": f"{output} output",
            "skips": count_of(self.skips, "skip"),
        }


class EarlierShape(Shape, frozen=True, kw_only=True):
    until: Annotated[int, msgspec.Meta(ge=1)]  # the last epoch that was trained with it


class Recipe(Shape, frozen=True, kw_only=True):
    """The shape and the settings of a curve's newest epoch, and the shapes that came before."""

    settings: TrainingSettings
    earlier: tuple[EarlierShape, ...] = ()

    @classmethod
    def of(cls, network: Network, settings: TrainingSettings) -> "Recipe":
        return cls(*shape_of(network), settings=settings)

    def continued(self, epoch: int, network: Network, settings: TrainingSettings) -> "Recipe":
        """For a run that goes on after `epoch` with this network and these settings."""
        shape, earlier = shape_of(network), self.earlier
        if shape != self.shape:
            earlier += (EarlierShape(*self.shape, until=epoch),)
        return Recipe(*shape, settings=settings, earlier=earlier)

    def cut_at(self, epoch: int) -> "Recipe":
        """Without the shapes that came after `epoch`."""
        for at, then in enumerate(self.earlier):
            if epoch <= then.until:
                return Recipe(*then.shape, settings=self.settings, earlier=self.earlier[:at])
        return self

    @property
    def loss_title(self) -> str:
        name = self.settings.loss
        return (LOSSES[name] if name else loss_for(None, self.activations[-1])).title

    def traits(self) -> dict[str, str]:
        """A phrase for each thing in which two runs can differ, but for their length."""
        shapes = [each.phrases() for each in (*self.earlier, self)]
        traits = {key: _succession(each[key] for each in shapes) for key in shapes[0]}
        for name, value in msgspec.structs.asdict(self.settings).items():
            traits[name] = f"{_SHORT_NAMES.get(name, name.replace('_', ' '))} {_shown(value)}"
        del traits["epochs"]
        optimizer = OPTIMIZERS[self.settings.optimizer].title
        return traits | {"optimizer": optimizer, "loss": self.loss_title}


@dataclass(frozen=True, eq=False)
class Ending:
    """What it takes to bring a run back."""

    moment: Moment  # the newest epoch
    start: Network
    encoding: Encoding | None  # what the inputs and outputs stood for


@dataclass(frozen=True, eq=False)
class Run:
    curve: Array
    recipe: Recipe | None = None
    ending: Ending | None = None


def shape_of(network: Network) -> _ShapeFields:
    activations = tuple(layer.activation for layer in network.layers[1:])
    skips = sum(each.target - each.source > 1 for each in network.connections)
    return network.sizes, activations, skips


def _succession(phrases: Iterable[str]) -> str:
    """`2-4-1 → 2-8-1`. Of more than three, only the first and the last are named."""
    steps = [phrase for phrase, _ in groupby(filter(None, phrases))]
    return " → ".join(steps if len(steps) <= 3 else (steps[0], "…", steps[-1]))


def _shown(setting: object) -> str:
    if isinstance(setting, float):
        return format_exact(setting)
    return "off" if setting is None else str(setting)
