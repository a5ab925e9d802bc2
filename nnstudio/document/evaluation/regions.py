"""From a coarse survey of the plane to a finer picture with smooth borders."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from nnstudio.data.encoding import class_scores
from nnstudio.network.arrays import Array, Indices

Grid = NDArray[np.float32]

_SIDE = 128
_LARGEST = 1e30  # sums of these still fit a float32


def regions(outputs: Array, activation: str) -> tuple[Indices, Grid]:
    """The class picked at each place, and by how clear a lead, from 0 to 1.

    `outputs` is shaped (rows, columns, neurons). Probabilities are interpolated as logarithms,
    which vary gently even where the border is sharp, so that the grid leaves no stairs.
    """
    scores = np.moveaxis(class_scores(outputs), -1, 0)
    is_probability = activation in ("softmax", "sigmoid")
    first, *others = surface(np.log(scores.clip(1e-15)) if is_probability else 4 * scores)
    picked, best, second = np.zeros(first.shape, np.intp), first, np.full_like(first, -np.inf)
    for at, evidence in enumerate(others, 1):
        picked[evidence > best] = at
        second = np.maximum(second, np.minimum(best, evidence))
        best = np.maximum(best, evidence)
    return picked, np.tanh((best - second) / 2)


def surface(values: Array) -> Grid:
    """The last two axes, enlarged by linear interpolation. Overflowed values stay finite."""
    stretch = _stretch(values.shape[-1])
    finite = np.nan_to_num(values.clip(-_LARGEST, _LARGEST)).astype(np.float32, order="C")
    enlarged: Grid = stretch @ finite @ stretch.T
    return enlarged


@lru_cache(maxsize=4)
def _stretch(side: int) -> Grid:
    places = ((np.arange(_SIDE) + 0.5) * side / _SIDE - 0.5).clip(0, side - 1)
    weights: Grid = (1 - np.abs(places[:, None] - np.arange(side))).clip(0).astype(np.float32)
    return weights
