"""Finished loss curves, kept for comparison, and what went into each."""

from dataclasses import dataclass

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


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The shape and the settings with which a curve's newest epoch was trained."""

    sizes: tuple[int, ...]
    activations: tuple[str, ...]  # of each layer after the input
    settings: TrainingSettings
    skips: int = 0  # connections that pass over a layer

    def __post_init__(self) -> None:
        if not 0 < len(self.activations) == len(self.sizes) - 1:
            raise StudioError("A recipe needs one activation for each layer after the input.")
        for name in set(self.activations):
            activation_named(name)

    @classmethod
    def of(cls, network: Network, settings: TrainingSettings) -> "Recipe":
        activations = tuple(layer.activation for layer in network.layers[1:])
        skips = sum(each.target - each.source > 1 for each in network.connections)
        return cls(network.sizes, activations, settings, skips)

    @property
    def loss_title(self) -> str:
        name = self.settings.loss
        return (LOSSES[name] if name else loss_for(None, self.activations[-1])).title

    def traits(self) -> dict[str, str]:
        """A phrase for each thing in which two runs can differ, but for their length."""
        *hidden, output = (activation_named(name).title for name in self.activations)
        traits = {
            "sizes": "-".join(map(str, self.sizes)),
            "hidden": "/".join(hidden if len(set(hidden)) > 1 else hidden[:1]),
            "output": f"{output} output",
            "skips": count_of(self.skips, "skip"),
        }
        for name, value in msgspec.structs.asdict(self.settings).items():
            traits[name] = f"{_SHORT_NAMES.get(name, name.replace('_', ' '))} {_shown(value)}"
        del traits["epochs"]
        optimizer = OPTIMIZERS[self.settings.optimizer].title
        return traits | {"optimizer": optimizer, "loss": self.loss_title}


@dataclass(frozen=True, eq=False)
class Ending:
    """What it takes to bring a run back. It is kept in memory only."""

    moment: Moment  # the newest epoch
    start: Network
    encoding: Encoding | None  # what the inputs and outputs stood for


@dataclass(frozen=True, eq=False)
class Run:
    curve: Array
    recipe: Recipe | None = None
    ending: Ending | None = None


def _shown(setting: object) -> str:
    if isinstance(setting, float):
        return format_exact(setting)
    return "off" if setting is None else str(setting)
