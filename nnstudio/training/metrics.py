"""How well outputs match their targets, in terms easier to judge than a loss."""

import numpy as np

from nnstudio.data.encoding import class_indices
from nnstudio.network.arrays import Array


def accuracy(outputs: Array, targets: Array) -> float:
    """The share of rows that pick the right class."""
    return float(np.mean(class_indices(outputs) == class_indices(targets)))


@np.errstate(over="ignore")
def r_squared(outputs: Array, targets: Array) -> float:
    """The share of each target's variance that is explained, averaged over the targets."""
    unexplained = np.square(outputs - targets).mean(axis=0)
    variance = targets.var(axis=0)
    shares = np.divide(unexplained, variance, out=np.sign(unexplained), where=variance > 0)
    return float(1 - shares.mean())
