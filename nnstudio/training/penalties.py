"""Three ways to keep weights small. None of them touches a bias, or a missing or frozen edge."""

import numpy as np
from numpy.typing import DTypeLike

from nnstudio.network.arrays import Array
from nnstudio.network.model import Network
from nnstudio.network.parameters import trainable
from nnstudio.training.settings import TrainingSettings


class Penalties:
    """Works on the flat vector of all parameters, with a strength of 0 for those it spares."""

    def __init__(self, network: Network, settings: TrainingSettings, dtype: DTypeLike) -> None:
        penalised = trainable(network).astype(dtype)
        penalised[sum(each.weights.size for each in network.connections) :] = 0  # the biases
        self._l1 = penalised * settings.l1 if settings.l1 else None
        self._l2 = penalised * settings.l2 if settings.l2 else None
        # However large the rate, decay stops at 0 and never flips a sign.
        self._kept = 1 - penalised * min(1.0, settings.learning_rate * settings.weight_decay)
        self._term = np.empty_like(penalised)

    def add_gradient(self, parameters: Array, gradient: Array) -> None:
        """g ← g + l1 · sign(w) + l2 · w"""
        term = self._term
        if self._l1 is not None:
            gradient += np.multiply(np.sign(parameters, out=term), self._l1, out=term)
        if self._l2 is not None:
            gradient += np.multiply(parameters, self._l2, out=term)

    def decay(self, parameters: Array) -> None:
        """w ← w · (1 − rate · decay)"""
        parameters *= self._kept
