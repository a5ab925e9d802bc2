"""Every loss, with its gradient beside it.

Arrays are shaped (rows, outputs): `z` is the output layer's weighted sum, `a` its activation and
`y` the target. A batch's loss is the mean over its rows.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network.activations import activation_named, safe_for_exp
from nnstudio.network.arrays import Array, row_sums


@dataclass(frozen=True)
class Writing:
    """A loss as it is worked on paper, for n outputs."""

    total: str  # with Σ for the sum of the terms
    term: str
    gradient: str


@dataclass(frozen=True)
class Loss:
    """A row's loss is the sum of its `terms`, divided by its `divisor`."""

    name: str
    title: str
    definition: str
    writing: Writing
    terms: Callable[[Array, Array, Array], Array]  # (z, a, y), one for each output
    divisor: Callable[[int], int]  # given the number of outputs
    gradient: Callable[[Array, Array], Array]  # (a, y), of one row's loss
    includes_activation: bool = False  # the gradient is ∂L/∂z already, not ∂L/∂a

    def per_row(self, z: Array, a: Array, y: Array) -> Array:
        losses: Array = row_sums(self.terms(z, a, y))[:, 0] / self.divisor(a.shape[1])
        return losses + 0.0  # never −0

    def simplified_for(self, y: Array) -> "Loss":
        """The same loss, with a quicker gradient where these targets allow one."""
        if self is CROSS_ENTROPY and (row_sums(y) == 1).all():
            return replace(self, gradient=np.subtract)
        return self


def _log_softmax(z: Array) -> Array:
    shifted = safe_for_exp(z)
    log_a: Array = shifted - np.log(row_sums(np.exp(shifted)))
    return np.minimum(log_a, 0)  # rounding must not make a probability above 1


HALF_SSE = Loss(
    name="half_sse",
    title="Half squared error",
    definition="½ Σ (a − y)²",
    writing=Writing("½·(Σ)", "(a − y)²", "a − y"),
    terms=lambda z, a, y: np.square(a - y),
    divisor=lambda n: 2,
    gradient=lambda a, y: a - y,
)
MSE = Loss(
    name="mse",
    title="Mean squared error",
    definition="mean of (a − y)²",
    writing=Writing("(Σ) / n", "(a − y)²", "2·(a − y) / n"),
    terms=lambda z, a, y: np.square(a - y),
    divisor=lambda n: n,
    gradient=lambda a, y: (a - y) * (2 / a.shape[1]),
)
MAE = Loss(
    name="mae",
    title="Mean absolute error",
    definition="mean of |a − y|",
    writing=Writing("(Σ) / n", "|a − y|", "sign(a − y) / n"),
    terms=lambda z, a, y: np.abs(a - y),
    divisor=lambda n: n,
    gradient=lambda a, y: np.sign(a - y) / a.shape[1],
)
CROSS_ENTROPY = Loss(
    name="cross_entropy",
    title="Cross-entropy",
    definition="−Σ y ln a",
    writing=Writing("−(Σ)", "y·ln(a)", "a − y"),
    terms=lambda z, a, y: y * _log_softmax(z),
    divisor=lambda n: -1,
    # The familiar a − y, when the targets add up to 1.
    gradient=lambda a, y: a * row_sums(y) - y,
    includes_activation=True,
)
BINARY_CROSS_ENTROPY = Loss(
    name="cross_entropy",
    title="Cross-entropy",
    definition="−Σ (y ln a + (1 − y) ln(1 − a))",
    writing=Writing("−(Σ)", "y·ln(a) + (1 − y)·ln(1 − a)", "a − y"),
    terms=lambda z, a, y: (y - 1) * np.logaddexp(0, z) - y * np.logaddexp(0, -z),
    divisor=lambda n: -1,
    gradient=lambda a, y: a - y,
    includes_activation=True,
)
LOSSES = {loss.name: loss for loss in (HALF_SSE, MSE, MAE, CROSS_ENTROPY)}
_CROSS_ENTROPY_AFTER = {"softmax": CROSS_ENTROPY, "sigmoid": BINARY_CROSS_ENTROPY}


def loss_named(name: str) -> Loss:
    if name not in LOSSES:
        raise StudioError(f"“{name}” is not a loss. Use one of {', '.join(LOSSES)}.")
    return LOSSES[name]


def loss_for(name: str | None, output_activation: str) -> Loss:
    """The named loss in the form that fits the output layer. `None` picks the usual one."""
    if name is None:
        return _CROSS_ENTROPY_AFTER.get(output_activation, MSE)
    if name != CROSS_ENTROPY.name:
        return loss_named(name)
    if output_activation not in _CROSS_ENTROPY_AFTER:
        raise StudioError(
            "Cross-entropy needs probabilities, but the output layer is "
            f"{activation_named(output_activation).title}. Make it Softmax or Sigmoid, "
            "or use mean squared error (mse)."
        )
    return _CROSS_ENTROPY_AFTER[output_activation]
