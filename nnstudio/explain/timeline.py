"""A forward pass, and the backward pass after it, as a numbered sequence of steps."""

import bisect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from nnstudio.network.arrays import Indices
from nnstudio.network.model import Layer, Network
from nnstudio.network.parts import Edge, Renumbering

_MOST_NEURONS_ONE_BY_ONE = 24


class Phase(StrEnum):
    INPUT = "input"
    SUM = "sum"
    ACTIVATE = "activate"
    LOSS = "loss"
    DELTA = "delta"
    GRADIENT = "gradient"  # of the weights and the bias into a neuron
    UPDATE = "update"
    OUTCOME = "outcome"  # the loss before and after


_FORWARD = (Phase.INPUT, Phase.SUM, Phase.ACTIVATE)
_OF_THE_NETWORK = (Phase.INPUT, Phase.LOSS, Phase.OUTCOME)  # one step each, whatever the grain


class Grain(StrEnum):
    """How much one step computes."""

    PRODUCT = "product"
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
    term: int | None = None  # one of the edges into the neuron, from 0; None is all, and the bias

    @property
    def is_backward(self) -> bool:
        return self.phase not in _FORWARD

    def edge(self, network: Network) -> Edge | None:
        """The one edge that this step is about, if it is about one."""
        if self.neuron is None or self.term is None:
            return None
        term = self.term
        for connection in network.incoming(self.layer):
            senders = np.flatnonzero(connection.present[:, self.neuron])
            if term < len(senders):
                return Edge(connection.source, self.layer, int(senders[term]), self.neuron)
            term -= len(senders)
        return None

    def known(self, network: Network, layer: int) -> tuple[int, int]:
        """How many leading neurons of `layer` have their z, and their a, after this step."""
        size = network.sizes[layer]
        if self.is_backward:
            return size, size
        if layer > self.layer:
            return 0, 0
        if layer < self.layer or self.phase is Phase.INPUT:
            return size, size
        done = size if self.neuron is None else self.neuron + 1
        sums_first = self.neuron is None or needs_every_sum(network.layers[layer])
        if self.phase is Phase.SUM:
            summed = done if self.term is None else done - 1
            return summed, 0 if sums_first else done - 1
        return size if sums_first else done, done

    def known_deltas(self, network: Network, layer: int) -> int:
        """How many leading neurons of `layer` have their δ after this step. Inputs have none."""
        if layer == 0 or not self.is_backward or self.phase is Phase.LOSS:
            return 0
        if self.phase in (Phase.DELTA, Phase.GRADIENT) and layer < self.layer:
            return 0
        if self.phase is Phase.DELTA and layer == self.layer and self.neuron is not None:
            return self.neuron + 1
        return network.sizes[layer]


@dataclass(frozen=True)
class _Run:
    """Steps that go once through a layer: each neuron's products, if any, then its `phases`."""

    network: Network
    grain: Grain
    layer: int
    phases: tuple[Phase, ...]

    @property
    def _is_whole(self) -> bool:
        return self.grain is Grain.LAYER or self.phases[0] in _OF_THE_NETWORK

    @property
    def _has_products(self) -> bool:
        return self.grain is Grain.PRODUCT and self.phases[0] in (Phase.SUM, Phase.GRADIENT)

    @cached_property
    def _starts(self) -> Indices:
        """Where each neuron's steps begin, and where the last one's end."""
        lengths = np.full(self.network.sizes[self.layer], len(self.phases))
        if self._has_products:
            for connection in self.network.incoming(self.layer):
                lengths += np.count_nonzero(connection.present, axis=0)
        return np.concatenate(([0], np.cumsum(lengths)))

    def __len__(self) -> int:
        if self._is_whole:
            return len(self.phases)
        arriving = self.network.incoming(self.layer) if self._has_products else ()
        products = sum(connection.edge_count for connection in arriving)
        return products + len(self.phases) * self.network.sizes[self.layer]

    def __getitem__(self, offset: int) -> Step:
        if self._is_whole:
            return Step(self.phases[offset], self.layer)
        neuron = int(np.searchsorted(self._starts, offset, side="right")) - 1
        start, products = self._span(neuron)
        if offset - start < products:
            return Step(self.phases[0], self.layer, neuron, offset - start)
        return Step(self.phases[offset - start - products], self.layer, neuron)

    def offset_of(self, step: Step) -> int:
        phase = self.phases.index(step.phase)
        if self._is_whole:
            return phase
        if step.neuron is None:
            return len(self) - 1 if step.phase is Phase.ACTIVATE else 0
        start, products = self._span(min(step.neuron, self.network.sizes[self.layer] - 1))
        return start + (products + phase if step.term is None else min(step.term, products))

    def _span(self, neuron: int) -> tuple[int, int]:
        """Where a neuron's steps begin, and how many of them are products."""
        start, end = self._starts[neuron : neuron + 2].tolist()
        return start, end - start - len(self.phases)


class Timeline:
    """Positions run from 0, where only the inputs are known, to `last`. No step is stored."""

    def __init__(self, network: Network, grain: Grain, *, backward: bool = False) -> None:
        self.network, self.grain = network, grain
        self._runs = [_Run(network, grain, *each) for each in _plan(network, backward)]
        self._starts = list(itertools.accumulate(map(len, self._runs), initial=0))
        self._numbers = {
            (phase, run.layer): at for at, run in enumerate(self._runs) for phase in run.phases
        }
        self.last = self._starts[-1] - 1
        loss = self._numbers.get((Phase.LOSS, len(network.layers) - 1))
        self.turn = None if loss is None else self._starts[loss]  # where the backward part begins

    def __len__(self) -> int:
        return self.last + 1

    def __getitem__(self, position: int) -> Step:
        if not 0 <= position <= self.last:
            raise IndexError(position)
        at = bisect.bisect_right(self._starts, position) - 1
        return self._runs[at][position - self._starts[at]]

    def after(self, position: int) -> Step | None:
        return self[position + 1] if position < self.last else None

    def position_of(self, step: Step) -> int:
        """Where `step` is, or the nearest one if it has another grain or lies past the end."""
        if step.phase is Phase.INPUT:
            return 0
        output = len(self.network.layers) - 1
        if step.is_backward:
            layer = output if step.phase in _OF_THE_NETWORK else max(1, min(step.layer, output))
            step = replace(step, layer=layer)
        if step.layer == 0:
            return 0
        at = self._numbers.get((step.phase, step.layer))
        if at is None:
            return self.last if self.turn is None else self.turn - 1
        return self._starts[at] + self._runs[at].offset_of(step)

    def follow(self, step: Step, old: Network) -> int:
        """The position of a step of `old`, the network that this one was edited from."""
        if step.phase in _OF_THE_NETWORK:
            return self.position_of(step)
        renumbering = Renumbering(old, self.network)
        if step.neuron is not None and (now := renumbering.neuron(step.layer, step.neuron)):
            return self.position_of(replace(step, layer=now.layer, neuron=now.index))
        layer = renumbering.layer(step.layer)
        if layer is None:
            return self.position_of(Step(step.phase if step.is_backward else Phase.SUM, step.layer))
        return self.position_of(replace(step, layer=layer))


def _plan(network: Network, backward: bool) -> Iterator[tuple[int, tuple[Phase, ...]]]:
    """The layer and the phases of each run, in order."""
    computed = range(1, len(network.layers))
    yield 0, (Phase.INPUT,)
    for at in computed:
        if needs_every_sum(network.layers[at]):
            yield from ((at, (Phase.SUM,)), (at, (Phase.ACTIVATE,)))
        else:
            yield at, (Phase.SUM, Phase.ACTIVATE)
    if not (backward and computed):
        return
    yield computed[-1], (Phase.LOSS,)
    for at in reversed(computed):
        # Every δ comes first, as a shared bias needs them all.
        yield from ((at, (Phase.DELTA,)), (at, (Phase.GRADIENT,)))
    yield from ((at, (Phase.UPDATE,)) for at in computed)
    yield computed[-1], (Phase.OUTCOME,)


def needs_every_sum(layer: Layer) -> bool:
    return layer.activation == "softmax"
