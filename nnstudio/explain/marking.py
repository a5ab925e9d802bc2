"""The true value of a quantity, and whether an answer is near enough to it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.explain.cancellation import Errors
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.arrays import Array, Mask
from nnstudio.network.descent import Descent
from nnstudio.network.parts import Edge, Neuron, value_of
from nnstudio.network.trace import Trace

_FAINTEST_SENDER = 0.1  # dividing by less would magnify the rounding more than tenfold


@dataclass(frozen=True, eq=False)
class Marker:
    trace: Trace
    descent: Descent | None
    decimals: int

    def truth(self, quantity: Quantity) -> float:
        kind, part = quantity.kind, quantity.part
        if not isinstance(part, Neuron):
            if kind is Kind.WEIGHT:
                return value_of(self.trace.network, part) or 0.0
            return self._errors.gradient_of(part) if self._errors else 0.0
        if kind is Kind.DELTA:
            return float(self._errors.delta(part.layer)[part.index]) if self._errors else 0.0
        values = self.trace.z if kind is Kind.SUM else self.trace.a
        return float(values[part.layer][0, part.index])

    def accepts(self, quantity: Quantity, answer: float) -> bool:
        """Right to the decimals on show, whether worked exactly or from rounded values."""
        truth = self.truth(quantity)
        if self.is_near(answer, truth) and answer * truth >= 0:
            return True
        values = [truth, *(paper.value(quantity) for paper in self._papers)]
        values = [value for value in values if math.isfinite(value)]
        if not values:
            return False
        nearest = min(max(answer, min(values)), max(values))
        return self.is_near(answer, nearest) and answer * nearest >= 0

    def is_near(self, answer: float, value: float) -> bool:
        half_unit = 0.500001 * 10.0**-self.decimals
        return math.isclose(answer, value, rel_tol=1e-12, abs_tol=half_unit)

    def can_find(self, edge: Edge) -> bool:
        """Whether the sum that this edge goes into, and all else in it, determine its weight."""
        sent = self.truth(Quantity(Kind.ACTIVATION, edge.start))
        total = self.truth(Quantity(Kind.SUM, edge.end))
        return bool(self.is_audible(sent)) and math.isfinite(total)

    @staticmethod
    def is_audible(sent: ArrayLike) -> Mask:
        audible: Mask = np.abs(sent) >= _FAINTEST_SENDER
        return audible

    def rounded(self, values: ArrayLike) -> Array:
        """As on screen, where what would round to nothing keeps its digits."""
        near = np.round(np.asarray(values, dtype=np.float64), self.decimals)
        return np.where(near == 0, values, near)

    @cached_property
    def _errors(self) -> Errors | None:
        return Errors(self.descent) if self.descent else None

    @cached_property
    def _papers(self) -> tuple["_Paper", ...]:
        with np.errstate(all="ignore"):
            return _Paper(self, carries=False), _Paper(self, carries=True)


class _Paper:
    """The pass as a student redoes it from rounded numbers.

    One who `carries` also rounds each product, and goes on from their own results. The other
    starts each line afresh from the numbers on the screen.
    """

    def __init__(self, marker: Marker, *, carries: bool) -> None:
        self._marker, self._carries = marker, carries
        self._results: dict[tuple[Kind, int], Array] = {}
        self._written = {(Kind.ACTIVATION, 0): marker.rounded(marker.trace.a[0][0])}
        layers = range(1, len(marker.trace.a))
        for layer in layers:
            self._forward(layer)
        if marker.descent:
            for layer in reversed(layers):
                self._backward(layer, marker.descent)

    def value(self, quantity: Quantity) -> float:
        kind, part, marker = quantity.kind, quantity.part, self._marker
        if isinstance(part, Neuron):
            return float(self._results[kind, part.layer][part.index])
        if not isinstance(part, Edge):
            return marker.truth(quantity)
        sent = float(self._written[Kind.ACTIVATION, part.source][part.sender])
        if kind is Kind.GRADIENT:
            return sent * float(self._written[Kind.DELTA, part.target][part.receiver])
        total = Quantity(Kind.SUM, part.end)
        shortfall = float(marker.rounded(marker.truth(total))) - self.value(total)
        weight = float(marker.rounded(marker.truth(quantity)))
        return weight + shortfall / sent if sent else math.nan

    def _forward(self, at: int) -> None:
        marker = self._marker
        trace, layer = marker.trace, marker.trace.network.layers[at]
        z = np.zeros(layer.size) + (0 if layer.bias is None else marker.rounded(layer.bias))
        for each in trace.network.incoming(at):
            z += self._sums(self._written[Kind.ACTIVATION, each.source], each.weights)
        written = self._write(Kind.SUM, at, z, trace.z[at])
        a = layer.function(written, layer.effective_alpha)
        self._write(Kind.ACTIVATION, at, a, trace.a[at])

    def _backward(self, at: int, descent: Descent) -> None:
        network = descent.trace.network
        layer, is_output = network.layers[at], at == len(network.layers) - 1
        z, a = self._written[Kind.SUM, at], self._written[Kind.ACTIVATION, at]
        error = np.zeros(layer.size)
        if is_output:
            error += descent.loss.gradient(a[None], self._marker.rounded(descent.targets))[0]
        for each in network.outgoing(at):
            error += self._sums(self._written[Kind.DELTA, each.target], each.weights.T)
        if not (is_output and descent.loss.includes_activation):
            if self._carries and layer.function.slope:
                error *= self._marker.rounded(layer.function.slope(z, a, layer.effective_alpha))
            else:
                layer.function.pull_back(error, z, a, layer.effective_alpha)
        self._write(Kind.DELTA, at, error, descent.delta[at])

    def _sums(self, values: Array, weights: Array) -> Array:
        products = values[:, None] * self._marker.rounded(weights)
        sums: Array = (self._marker.rounded(products) if self._carries else products).sum(axis=0)
        return sums

    def _write(self, kind: Kind, layer: int, result: Array, truth: Array) -> Array:
        self._results[kind, layer] = result
        self._written[kind, layer] = self._marker.rounded(result if self._carries else truth[0])
        return self._written[kind, layer]
