"""A backward pass in which terms that cancel leave 0, as they do on paper."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.explain.definitions import STRAIGHT
from nnstudio.network.arrays import Array
from nnstudio.network.descent import Descent
from nnstudio.network.parts import Bias, Edge

_NOISE = 1e-12  # of the terms' sizes; floating point keeps 16 digits, less what earlier steps lost


def without_noise(total: ArrayLike, size: ArrayLike) -> Array:
    """0 for a `total` that is lost beside Σ|term|, its `size`. Tiny terms keep their tiny sum."""
    is_lost = np.isfinite(size) & (np.abs(total) < _NOISE * np.asarray(size))
    return np.where(is_lost, 0.0, total)


@dataclass(frozen=True, eq=False)
class Errors:
    """The numbers of a descent's first case. What follows from a cancelled sum is 0 too."""

    descent: Descent

    def blame(self, layer: int) -> Array:
        """∂L/∂a of a layer: from the loss itself, or from the δ of every layer that it feeds."""
        return self._passed_back[0][layer]

    def delta(self, layer: int) -> Array:
        return self._passed_back[1][layer]

    def gradient_of(self, part: Edge | Bias) -> float:
        gradient = self.descent.gradient_of(part)
        if isinstance(part, Edge):
            return gradient if self.delta(part.target)[part.receiver] else 0.0
        deltas = self.delta(part.layer)
        if self.descent.trace.network.layers[part.layer].bias_kind != "shared":
            return gradient if deltas[part.index] else 0.0
        with np.errstate(all="ignore"):
            return float(without_noise(deltas.sum(), np.abs(deltas).sum()))

    @cached_property
    def _passed_back(self) -> tuple[dict[int, Array], dict[int, Array]]:
        descent, trace = self.descent, self.descent.trace
        last = len(trace.a) - 1
        blames: dict[int, Array] = {}
        deltas = {0: descent.delta[0][0]}
        with np.errstate(all="ignore"):
            for at in range(last, 0, -1):
                blames[at] = self._from_loss() if at == last else self._from_later(at, deltas)
                layer, left = trace.network.layers[at], blames[at].copy()
                if at < last or not descent.loss.includes_activation:
                    z, a = trace.z[at][0], trace.a[at][0]
                    layer.function.pull_back(left, z, a, layer.effective_alpha)
                deltas[at] = np.where(left == 0, 0.0, descent.delta[at][0])
        return blames, deltas

    def _from_loss(self) -> Array:
        trace, y = self.descent.trace, self.descent.targets
        blame: Array = self.descent.loss.gradient(trace.a[-1], y)[0]
        if trace.network.layers[-1].activation not in STRAIGHT:
            return blame  # a curve only nears its target, so a tiny difference is a true one
        return without_noise(blame, np.abs(trace.a[-1][0]) + np.abs(y[0]))

    def _from_later(self, layer: int, deltas: dict[int, Array]) -> Array:
        network = self.descent.trace.network
        total, size = np.zeros((2, network.sizes[layer]))
        for each in network.outgoing(layer):
            total += each.weights @ deltas[each.target]
            size += np.abs(each.weights) @ np.abs(deltas[each.target])
        return without_noise(total, size)
