"""What an exercise keeps out of sight just now. Every view asks here before it shows a number."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nnstudio.explain.exercise import Answer, Exercise, Verdict
from nnstudio.explain.marking import Marker
from nnstudio.explain.quantities import BACKWARD_KINDS, Kind, Quantity
from nnstudio.explain.timeline import needs_every_sum
from nnstudio.explain.wiring import edges_into
from nnstudio.network.arrays import Mask
from nnstudio.network.model import Network
from nnstudio.network.parts import Bias, Edge, Neuron, value_of


class _Stop(NamedTuple):
    """A few kinds of blank at one neuron. The arithmetic is a list of these, not of its edges."""

    kinds: tuple[Kind, ...]
    neuron: Neuron


@dataclass(frozen=True, eq=False)
class Veil:
    """A blank is a quantity that is asked for. It is hidden until it is answered or shown.

    The sum that a hidden weight goes into is always given, so that the weight can be found.
    """

    network: Network
    exercise: Exercise | None = None
    marker: Marker | None = None

    @property
    def is_active(self) -> bool:
        return self.exercise is not None

    def hides(self, quantity: Quantity) -> bool:
        if not self.kinds:
            return False
        part = quantity.part
        if isinstance(part, Bias) and quantity.kind is Kind.GRADIENT:
            # A bias's gradient is its neuron's δ, or the sum of its layer's.
            deltas = self.hidden_neurons(Kind.DELTA, part.layer)
            is_shared = self.network.layers[part.layer].bias_kind == "shared"
            return bool(deltas.any() if is_shared else deltas[part.index])
        return self.is_blank(quantity) and not self.is_solved(quantity)

    def hides_any(self, *kinds: Kind) -> bool:
        """Whether a blank of one of these kinds is still open; of any kind, if none is named."""
        return not self.open_kinds.isdisjoint(kinds or self.kinds)

    @cached_property
    def open_kinds(self) -> frozenset[Kind]:
        return frozenset(self._totals - self._solved)

    def hidden_neurons(self, kind: Kind, layer: int) -> Mask:
        is_asked = layer > 0 and kind in self.kinds - {Kind.WEIGHT, Kind.GRADIENT}
        mask = np.full(self.network.sizes[layer], is_asked)
        if is_asked:
            mask[self._uncovered.get((kind, layer), [])] = False
        return mask

    @cached_property
    def hidden_weights(self) -> frozenset[Edge]:
        asked = self._asked_weights.values()
        return frozenset(edge for edge in asked if not self.is_solved(Quantity(Kind.WEIGHT, edge)))

    def attempt(self, quantity: Quantity) -> float | None:
        """The last answer, if it was wrong."""
        answer = self.answers.get(quantity)
        return answer.value if answer and answer.verdict is Verdict.WRONG else None

    def is_solved(self, quantity: Quantity) -> bool:
        """Whether it was answered rightly, or shown."""
        answer = self.answers.get(quantity)
        return answer is not None and answer.verdict is not Verdict.WRONG

    def is_blank(self, quantity: Quantity) -> bool:
        kind, part = quantity.kind, quantity.part
        if kind not in self.kinds or isinstance(part, Bias):
            return False
        if isinstance(part, Neuron):
            is_given = part.layer == 0 or (kind is Kind.SUM and part in self._asked_weights)
            return not is_given and kind not in (Kind.WEIGHT, Kind.GRADIENT)
        if kind is Kind.WEIGHT:
            return self._asked_weights.get(part.end) == part
        return kind is Kind.GRADIENT and value_of(self.network, part) is not None

    @cached_property
    def kinds(self) -> frozenset[Kind]:
        """What is asked for. Without a target there is no backward pass to ask about."""
        if self.exercise is None or self.marker is None:
            return frozenset()
        asked = frozenset(self.exercise.hide)
        return asked if self.marker.descent else asked - BACKWARD_KINDS

    @cached_property
    def answers(self) -> dict[Quantity, Answer]:
        """The newest last. One whose verdict an edit has overturned no longer counts."""
        if self.exercise is None or self.marker is None:
            return {}
        return {
            quantity: answer
            for answer in self.exercise.answers
            if self.is_blank(quantity := answer.quantity)
            and self.marker.accepts(quantity, answer.value) != (answer.verdict is Verdict.WRONG)
        }

    @property
    def blank_count(self) -> int:
        return self._totals.total()

    def count(self, verdict: Verdict) -> int:
        return sum(answer.verdict is verdict for answer in self.answers.values())

    def blanks(self, after: Quantity | None = None, step: int = 1) -> Iterator[Quantity]:
        """Every blank in the order of the arithmetic (or against it), once round from `after`."""
        stops = self._stops[::step]
        before: list[Quantity] = []
        if after and self.is_blank(after):
            neuron = after.part.end if isinstance(after.part, Edge) else after.part
            at = next(
                at
                for at, stop in enumerate(stops)
                if stop.neuron == neuron and after.kind in stop.kinds
            )
            here = self._blanks_at(stops[at])[::step]
            cut = here.index(after) + 1
            yield from here[cut:]
            stops, before = stops[at + 1 :] + stops[:at], here[:cut]
        for stop in stops:
            yield from self._blanks_at(stop)[::step]
        yield from before

    def _blanks_at(self, stop: _Stop) -> list[Quantity]:
        kinds, neuron = stop
        found: list[Quantity] = []
        for kind in kinds:
            if kind is Kind.GRADIENT:
                found += [Quantity(kind, edge) for edge in edges_into(self.network, neuron)]
            elif kind is Kind.WEIGHT and neuron in self._asked_weights:
                found.append(Quantity(kind, self._asked_weights[neuron]))
            elif self.is_blank(Quantity(kind, neuron)):
                found.append(Quantity(kind, neuron))
        return found

    @cached_property
    def _stops(self) -> list[_Stop]:
        layers = range(1, len(self.network.layers))
        sweeps: list[tuple[tuple[Kind, ...], int]] = []
        for layer in layers:
            if needs_every_sum(self.network.layers[layer]):
                sweeps += [((Kind.WEIGHT, Kind.SUM), layer), ((Kind.ACTIVATION,), layer)]
            else:
                sweeps.append(((Kind.WEIGHT, Kind.SUM, Kind.ACTIVATION), layer))
        for layer in reversed(layers):
            sweeps += [((Kind.DELTA,), layer), ((Kind.GRADIENT,), layer)]
        return [
            _Stop(asked, Neuron(layer, index))
            for kinds, layer in sweeps
            if (asked := tuple(kind for kind in kinds if kind in self.kinds))
            for index in range(self.network.sizes[layer])
        ]

    @cached_property
    def _asked_weights(self) -> dict[Neuron, Edge]:
        """By receiver. A weight that this input leaves undetermined is not asked for."""
        if self.exercise is None or self.marker is None or Kind.WEIGHT not in self.kinds:
            return {}
        return {edge.end: edge for edge in self.exercise.edges if self.marker.can_find(edge)}

    @cached_property
    def _totals(self) -> Counter[Kind]:
        neurons, weights = sum(self.network.sizes[1:]), len(self._asked_weights)
        others = {
            Kind.SUM: neurons - weights,
            Kind.WEIGHT: weights,
            Kind.GRADIENT: self.network.weight_count,
        }
        return Counter({kind: others.get(kind, neurons) for kind in self.kinds})

    @cached_property
    def _solved(self) -> Counter[Kind]:
        return Counter(quantity.kind for quantity in self.answers if self.is_solved(quantity))

    @cached_property
    def _uncovered(self) -> dict[tuple[Kind, int], list[int]]:
        given = [Quantity(Kind.SUM, neuron) for neuron in self._asked_weights]
        indices: dict[tuple[Kind, int], list[int]] = {}
        for each in (*given, *filter(self.is_solved, self.answers)):
            if isinstance(each.part, Neuron):
                indices.setdefault((each.kind, each.part.layer), []).append(each.part.index)
        return indices
