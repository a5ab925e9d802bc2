"""What every export needs to know: which layers matter, their scaling, and what fits float32."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nnstudio.data.features import Feature, Scaled
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array
from nnstudio.network.model import Network
from nnstudio.network.naming import Names


def layers_in_use(network: Network) -> list[int]:
    """The layers after the input that the output depends on, in order."""
    if not network.layers:
        raise StudioError("The network has no layers yet, so there is nothing to export.")
    used = {len(network.layers) - 1}
    for at in reversed(range(len(network.layers))):
        if at in used:
            used.update(connection.source for connection in network.incoming(at))
    return sorted(used - {0})


def scaling(features: Sequence[Feature]) -> tuple[Array, Array]:
    """Each neuron's mean and scale: 0 and 1 unless it stands for a plain number."""
    pairs = [(each.mean, each.scale) if isinstance(each, Scaled) else (0, 1) for each in features]
    means, scales = np.array(pairs, float).reshape(-1, 2).T
    return means, scales


def as_float32(values: ArrayLike, what: str) -> NDArray[np.float32]:
    with np.errstate(over="ignore"):
        narrowed = np.asarray(values, np.float32)
    if not np.isfinite(narrowed).all():
        raise StudioError(
            f"{what} is beyond 3.4e38, the largest float32 number. "
            "Make it smaller, or export a NumPy script, which computes in float64."
        )
    return narrowed


def check_float32(network: Network) -> None:
    """Refuse weights, biases and alphas that float32 cannot hold."""
    for at in layers_in_use(network):
        layer, phrase = network.layers[at], Names(network).layer_phrase(at)
        as_float32(layer.effective_alpha, f"The alpha of {phrase}")
        as_float32(0 if layer.bias is None else layer.bias, f"A bias of {phrase}")
        for connection in network.incoming(at):
            as_float32(connection.weights, f"A weight into {phrase}")
