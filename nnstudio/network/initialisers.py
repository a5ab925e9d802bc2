"""Random starting weights."""

import math
from dataclasses import replace

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, Seed
from nnstudio.network.model import Layer, Network

SCHEMES = {"he": "He", "xavier": "Xavier", "uniform": "Uniform", "integers": "Small integers"}
_HAND_SIZED = 32  # up to this fan-in, drawn weights are short enough to copy onto paper


def draw_weights(
    fan_in: int, receiver: Layer, seed: Seed, scheme: str | None = None, rows: int | None = None
) -> Array:
    """A (fan_in, receiver.size) matrix. Without a `scheme`: He for rectifiers, else Xavier.

    `rows` asks for fewer rows from the same distribution.
    """
    rng = np.random.default_rng(seed)
    shape = (rows or fan_in, receiver.size)
    usual = "he" if receiver.function.rectifier else "xavier"
    match scheme or usual:
        case "he":
            weights = rng.normal(0, math.sqrt(2 / fan_in), shape)
        case "xavier":
            bound = math.sqrt(6 / (fan_in + receiver.size))
            weights = rng.uniform(-bound, bound, shape)
        case "uniform":
            weights = rng.uniform(-1, 1, shape)
        case "integers":
            weights = rng.integers(-2, 3, shape).astype(float)
        case _:
            raise StudioError(f"“{scheme}” is not an initialisation. Use {', '.join(SCHEMES)}.")
    return weights.round(2) + 0.0 if fan_in <= _HAND_SIZED else weights  # + 0.0 turns −0 into 0


def randomise(network: Network, seed: Seed = None, scheme: str | None = None) -> Network:
    """Draw new weights and zero the biases. Missing edges and frozen values stay as they are."""
    rng = np.random.default_rng(seed)
    connections = []
    for old in network.connections:
        drawn = draw_weights(network.sizes[old.source], network.layers[old.target], rng, scheme)
        connections.append(old.with_weights(np.where(old.frozen, old.weights, drawn)))
    layers = tuple(
        layer
        if layer.bias is None or layer.freeze_bias
        else replace(layer, bias=np.zeros_like(layer.bias))
        for layer in network.layers
    )
    return Network(layers, tuple(connections))
