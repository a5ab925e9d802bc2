"""Whole networks from a shape such as 8-9-9-4."""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Seed
from nnstudio.network.initialisers import draw_weights
from nnstudio.network.limits import check_size
from nnstudio.network.model import Connection, Layer, Network


def parse_shape(text: str) -> tuple[int, ...]:
    """Read layer sizes: `8-9-9-4`, `8, 9, 9, 4`, or with a repeat, `8-9*2-4`."""
    sizes: list[int] = []
    tidy = re.sub(r" ?\* ?", "*", " ".join(text.split()))
    for term in re.split(r" ?(?:->|[-–−→,;]) ?| ", tidy):
        found = re.fullmatch(r"(\d{1,9})(?:\*([1-9]\d{0,2}))?", term)
        if not found:
            raise StudioError("Write the layer sizes with dashes between them, such as 8-9-9-4.")
        sizes += [int(found[1])] * int(found[2] or 1)
    check_size(sizes, _neighbours(sizes))
    return tuple(sizes)


def dense(
    sizes: Sequence[int], activation: str = "relu", output: str = "linear", seed: Seed = 0
) -> Network:
    """Each layer joined fully to the next, with random weights and zero biases."""
    check_size(sizes, _neighbours(sizes))
    rng = np.random.default_rng(seed)
    layers = [
        Layer(size, output if at == len(sizes) - 1 else activation, np.zeros(size))
        if at > 0
        else Layer(size)
        for at, size in enumerate(sizes)
    ]
    connections = (
        Connection.of(source, target, draw_weights(sizes[source], layers[target], rng))
        for source, target in _neighbours(sizes)
    )
    return Network(tuple(layers), tuple(connections))


def _neighbours(sizes: Sequence[int]) -> list[tuple[int, int]]:
    return list(itertools.pairwise(range(len(sizes))))
