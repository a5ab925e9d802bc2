"""One forward and one backward pass over a few rows, kept for looking at."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnstudio.network.arrays import Array, Mask
from nnstudio.network.descent import Descent, descend
from nnstudio.network.losses import HALF_SSE
from nnstudio.network.model import Network
from nnstudio.network.trace import trace

FEWEST_ROWS, MOST_ROWS = 32, 256
_PRODUCTS_A_PASS = 5_000_000


def rows_to_probe(network: Network) -> int:
    """Fewer for a larger network, so that a probe takes about the same time."""
    return min(MOST_ROWS, max(FEWEST_ROWS, _PRODUCTS_A_PASS // max(network.weight_count, 1)))


@dataclass(frozen=True, eq=False)
class Probe:
    descent: Descent
    has_targets: bool

    @classmethod
    def of(
        cls, network: Network, inputs: Array, targets: Array | None = None, loss: str | None = None
    ) -> "Probe":
        """Without targets there is no loss, and the gradients are those of the first output."""
        forward = trace(network, inputs)
        if targets is not None:
            return cls(descend(forward, targets, loss, 0.0), has_targets=True)
        one_below = forward.a[-1] - np.eye(1, network.sizes[-1])
        return cls(descend(forward, one_below, HALF_SSE.name, 0.0), has_targets=False)

    @property
    def network(self) -> Network:
        return self.descent.trace.network

    @cached_property
    def gradient_sizes(self) -> tuple[float, ...]:
        """For each layer, the root mean square of one row's ∂L/∂z. The input layer's is 0."""
        return tuple(root_mean_square(delta) * len(delta) for delta in self.descent.delta)


def root_mean_square(values: Array) -> float:
    return math.sqrt(np.vdot(values, values) / max(values.size, 1))


def can_learn(network: Network, layer: int) -> Mask:
    """The neurons that have an incoming weight which is neither missing nor frozen."""
    free = np.zeros(network.sizes[layer], bool)
    for each in network.incoming(layer):
        free |= each.trainable.any(axis=0)
    return free
