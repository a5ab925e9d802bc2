"""Finished loss curves, kept for comparison, and what went into each."""

from dataclasses import dataclass

import msgspec

from nnstudio.network.arrays import Array
from nnstudio.network.model import Network
from nnstudio.training.settings import TrainingSettings

MAX_RUNS = 5


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The shape and the settings with which a curve's newest epoch was trained."""

    sizes: tuple[int, ...]
    activations: tuple[str, ...]  # of each layer after the input
    settings: TrainingSettings
    skips: int = 0  # connections that pass over a layer

    @classmethod
    def of(cls, network: Network, settings: TrainingSettings) -> "Recipe":
        activations = tuple(layer.activation for layer in network.layers[1:])
        skips = sum(each.target - each.source > 1 for each in network.connections)
        return cls(network.sizes, activations, settings, skips)


@dataclass(frozen=True, eq=False)
class Run:
    curve: Array
    recipe: Recipe | None = None
