"""A forward pass as a numbered sequence of steps."""

import bisect
import itertools
from dataclasses import dataclass, replace
from enum import StrEnum

from nnstudio.network.model import Layer, Network
from nnstudio.network.parts import Renumbering

_MOST_NEURONS_ONE_BY_ONE = 24


class Phase(StrEnum):
    INPUT = "input"
    SUM = "sum"
    ACTIVATE = "activate"


class Grain(StrEnum):
    """How much one step computes."""

    NEURON = "neuron"
    LAYER = "layer"

    @classmethod
    def suiting(cls, network: Network) -> "Grain":
        return cls.NEURON if sum(network.sizes[1:]) <= _MOST_NEURONS_ONE_BY_ONE else cls.LAYER


@dataclass(frozen=True)
class Step:
    phase: Phase
    layer: int
    neuron: int | None = None  # None is the whole layer

    def known(self, network: Network, layer: int) -> tuple[int, int]:
        """How many leading neurons of `layer` have their z, and their a, after this step."""
        size = network.sizes[layer]
        if layer > self.layer:
            return 0, 0
        if layer < self.layer or self.phase is Phase.INPUT:
            return size, size
        done = size if self.neuron is None else self.neuron + 1
        sums_first = self.neuron is None or _needs_every_sum(network.layers[layer])
        if self.phase is Phase.SUM:
            return done, 0 if sums_first else done - 1
        return size if sums_first else done, done


START = Step(Phase.INPUT, 0)


class Timeline:
    """Positions run from 0, where only the inputs are known, to `last`. No step is stored."""

    def __init__(self, network: Network, grain: Grain) -> None:
        self.network, self.grain = network, grain
        lengths = (2 * size if grain is Grain.NEURON else 2 for size in network.sizes[1:])
        self._ends = list(itertools.accumulate(lengths, initial=0))  # each layer's last position
        self.last = self._ends[-1]

    def __len__(self) -> int:
        return self.last + 1

    def __getitem__(self, position: int) -> Step:
        if not 0 <= position <= self.last:
            raise IndexError(position)
        if position == 0:
            return START
        layer = bisect.bisect_left(self._ends, position)
        offset = position - self._ends[layer - 1] - 1
        neuron: int | None
        if self.grain is Grain.LAYER:
            activates, neuron = offset, None
        elif _needs_every_sum(self.network.layers[layer]):
            activates, neuron = divmod(offset, self.network.sizes[layer])
        else:
            neuron, activates = divmod(offset, 2)
        return Step(Phase.ACTIVATE if activates else Phase.SUM, layer, neuron)

    def after(self, position: int) -> Step | None:
        return self[position + 1] if position < self.last else None

    def position_of(self, step: Step) -> int:
        """Where `step` is, or the nearest one if it has another grain or lies past the end."""
        if step.layer == 0:
            return 0
        if step.layer >= len(self._ends):
            return self.last
        layer, activates = self.network.layers[step.layer], step.phase is Phase.ACTIVATE
        first = self._ends[step.layer - 1] + 1
        if self.grain is Grain.LAYER:
            return first + activates
        if step.neuron is None:
            return self._ends[step.layer] if activates else first
        neuron = min(step.neuron, layer.size - 1)
        if _needs_every_sum(layer):
            return first + activates * layer.size + neuron
        return first + 2 * neuron + activates

    def follow(self, step: Step, old: Network) -> int:
        """The position of a step of `old`, the network that this one was edited from."""
        if step.phase is Phase.INPUT:
            return 0
        renumbering = Renumbering(old, self.network)
        if step.neuron is not None and (now := renumbering.neuron(step.layer, step.neuron)):
            return self.position_of(Step(step.phase, now.layer, now.index))
        layer = renumbering.layer(step.layer)
        if layer is None:
            return self.position_of(Step(Phase.SUM, step.layer))
        return self.position_of(replace(step, layer=layer))


def _needs_every_sum(layer: Layer) -> bool:
    return layer.activation == "softmax"
