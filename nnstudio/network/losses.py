"""Every loss, with its gradient beside it.

Arrays are shaped (rows, outputs): `z` is the output layer's weighted sum, `a` its activation and
`y` the target. A batch's loss is the mean over its rows.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network.activations import activation_named
from nnstudio.network.arrays import Array


@dataclass(frozen=True)
class Loss:
    name: str
    title: str
    definition: str
    per_row: Callable[[Array, Array, Array], Array]  # (z, a, y)
    gradient: Callable[[Array, Array], Array]  # (a, y), of one row's loss
    includes_activation: bool = False  # the gradient is ∂L/∂z already, not ∂L/∂a


def _softmax_cross_entropy(z: Array, a: Array, y: Array) -> Array:
    shifted = z - z.max(axis=1, keepdims=True)
    log_a = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    losses: Array = (y * -log_a).sum(axis=1)
    return losses


HALF_SSE = Loss(
    "half_sse",
    "Half squared error",
    "½ Σ (a − y)²",
    lambda z, a, y: np.square(a - y).sum(axis=1) / 2,
    lambda a, y: a - y,
)
MSE = Loss(
    "mse",
    "Mean squared error",
    "mean of (a − y)²",
    lambda z, a, y: np.square(a - y).mean(axis=1),
    lambda a, y: (a - y) * (2 / a.shape[1]),
)
MAE = Loss(
    "mae",
    "Mean absolute error",
    "mean of |a − y|",
    lambda z, a, y: np.abs(a - y).mean(axis=1),
    lambda a, y: np.sign(a - y) / a.shape[1],
)
CROSS_ENTROPY = Loss(
    "cross_entropy",
    "Cross-entropy",
    "−Σ y ln a",
    _softmax_cross_entropy,
    # The familiar a − y, when the targets add up to 1.
    lambda a, y: a * y.sum(axis=1, keepdims=True) - y,
    includes_activation=True,
)
BINARY_CROSS_ENTROPY = Loss(
    "cross_entropy",
    "Cross-entropy",
    "−Σ (y ln a + (1 − y) ln(1 − a))",
    lambda z, a, y: (y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z)).sum(axis=1),
    lambda a, y: a - y,
    includes_activation=True,
)
LOSSES = {loss.name: loss for loss in (HALF_SSE, MSE, MAE, CROSS_ENTROPY)}
_CROSS_ENTROPY_AFTER = {"softmax": CROSS_ENTROPY, "sigmoid": BINARY_CROSS_ENTROPY}


def loss_for(name: str | None, output_activation: str) -> Loss:
    """The named loss in the form that fits the output layer. `None` picks the usual one."""
    if name is None:
        return _CROSS_ENTROPY_AFTER.get(output_activation, MSE)
    if name not in LOSSES:
        raise StudioError(f"“{name}” is not a loss. Use one of {', '.join(LOSSES)}.")
    if name != CROSS_ENTROPY.name:
        return LOSSES[name]
    if output_activation not in _CROSS_ENTROPY_AFTER:
        raise StudioError(
            "Cross-entropy needs probabilities, but the output layer is "
            f"{activation_named(output_activation).title}. Make it Softmax or Sigmoid, "
            "or use mean squared error (mse)."
        )
    return _CROSS_ENTROPY_AFTER[output_activation]
