"""Passes over batches of any size, and the loss over many rows."""

import math
from collections.abc import Iterator

import numpy as np

from nnstudio.network.arrays import Array
from nnstudio.network.losses import Loss
from nnstudio.network.model import Network
from nnstudio.network.parameters import Parameters
from nnstudio.network.propagation import Propagation
from nnstudio.training.job import Samples

_ROWS_MEASURED_AT_ONCE = 1024


class Passes:
    """They compute with whatever `vector` holds at the time, in its precision."""

    def __init__(self, network: Network, vector: Array) -> None:
        self._network, self._dtype = network, vector.dtype
        self._parameters = Parameters.viewing(vector, network)
        self._by_rows: dict[int, Propagation] = {}

    def over(self, rows: int) -> Propagation:
        if rows not in self._by_rows:
            self._by_rows[rows] = Propagation(self._network, self._parameters, rows, self._dtype)
        return self._by_rows[rows]

    def mean_loss(self, samples: Samples, loss: Loss) -> float:
        """NaN without rows."""
        with np.errstate(all="ignore"):
            shares = self.loss_shares(samples.in_precision(self._dtype), loss)
            return sum(shares) if len(samples) else math.nan

    def loss_shares(self, samples: Samples, loss: Loss) -> Iterator[float]:
        """What each stretch of rows adds to the mean loss."""
        for start in range(0, len(samples), _ROWS_MEASURED_AT_ONCE):
            rows = slice(start, start + _ROWS_MEASURED_AT_ONCE)
            inputs = samples.inputs[rows]
            passes = self.over(len(inputs))
            passes.forward(inputs)
            yield passes.loss(samples.targets[rows], loss) * (len(inputs) / len(samples))
