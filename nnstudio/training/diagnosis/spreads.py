"""How the weights, activations and gradients of one layer are spread."""

from dataclasses import dataclass

import numpy as np

from nnstudio.network.arrays import Array, Indices
from nnstudio.training.diagnosis.probe import Probe

BINS = 21  # odd, so that 0 has a bin of its own


@dataclass(frozen=True, eq=False)
class Spread:
    """`counts` are of equal bins from −m to m, where m is the largest size of any value."""

    low: float
    high: float
    counts: Indices


def spread_of(values: Array) -> Spread | None:
    """None if there are no values, or some have overflowed."""
    if not values.size or not np.isfinite(values).all():
        return None
    low, high = float(values.min()), float(values.max())
    places = (values.ravel() / (max(-low, high) or 1.0) + 1) * (BINS / 2)
    bins = np.minimum(places.astype(np.intp), BINS - 1)
    return Spread(low, high, np.bincount(bins, minlength=BINS))


def layer_values(probe: Probe, layer: int) -> tuple[Array, Array, Array]:
    """The weights that reach a layer, its activations, and the gradients of those weights."""
    weights: list[Array] = [np.empty(0)]
    gradients: list[Array] = [np.empty(0)]
    for each, gradient in zip(
        probe.network.connections, probe.descent.gradients.weights, strict=True
    ):
        if each.target == layer:
            weights.append(each.weights[each.present])
            gradients.append(gradient[each.present])
    return np.concatenate(weights), probe.descent.trace.a[layer], np.concatenate(gradients)
