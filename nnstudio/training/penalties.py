"""Three ways to keep weights small. None of them touches a bias, or a missing or frozen edge."""

import numpy as np

from nnstudio.network.arrays import Array, Mask
from nnstudio.network.model import Network
from nnstudio.network.parameters import trainable
from nnstudio.training.settings import TrainingSettings


def penalised(network: Network) -> Mask:
    """Which entries of the flat vector are weights that may change."""
    mask = trainable(network)
    mask[sum(each.weights.size for each in network.connections) :] = False  # the biases
    return mask


class Penalties:
    """`penalised` is 1 for each parameter that they act on, and 0 for each that they spare."""

    def __init__(self, penalised: Array, settings: TrainingSettings) -> None:
        self.has_gradient = bool(settings.l1 or settings.l2)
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
