"""Rules that turn a gradient into a step, for all parameters at once in one flat vector."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from nnstudio.network.arrays import Array

_REMNANT = 1e-20  # adding it and taking it away rounds off what is far smaller


class Optimizer(ABC):
    """A parameter whose gradient has always been 0 never moves.

    Constants are kept as arrays, which spares NumPy converting them at every step.
    """

    title: ClassVar[str]
    decays_weights: ClassVar[bool] = False  # `Penalties.decay` comes before each step

    def __init__(self, parameters: Array) -> None:
        self._dtype = parameters.dtype
        self._running: list[Array] = []

    def _constant(self, value: float) -> Array:
        return np.array(value, self._dtype)

    def _running_sum(self, like: Array) -> Array:
        self._running.append(np.zeros_like(like))
        return self._running[-1]

    def drop_remnants(self) -> None:
        """Zero the running sums that have all but decayed. Denormal numbers are very slow."""
        for each in self._running:
            np.subtract(each + _REMNANT, _REMNANT, each)

    @abstractmethod
    def step(self, parameters: Array, gradient: Array, rate: float) -> None:
        """Update `parameters` in place. `gradient` is used up as working space."""


class GradientDescent(Optimizer):
    """w ← w − rate · g"""

    title = "SGD"

    def step(self, parameters: Array, gradient: Array, rate: float) -> None:
        gradient *= rate
        parameters -= gradient


class Momentum(Optimizer):
    """v ← 0.9 v + g, then w ← w − rate · v"""

    title = "Momentum"
    DECAY = 0.9

    def __init__(self, parameters: Array) -> None:
        super().__init__(parameters)
        self._velocity = self._running_sum(parameters)
        self._decay = self._constant(self.DECAY)

    def step(self, parameters: Array, gradient: Array, rate: float) -> None:
        self._velocity *= self._decay
        self._velocity += gradient
        parameters -= np.multiply(self._velocity, rate, gradient)


class RMSProp(Optimizer):
    """v ← 0.9 v + 0.1 g², then w ← w − rate · g / (√v + ε)"""

    title = "RMSProp"
    DECAY = 0.9
    EPSILON = 1e-8

    def __init__(self, parameters: Array) -> None:
        super().__init__(parameters)
        self._mean_square = self._running_sum(parameters)
        self._change = np.empty_like(parameters)

    def step(self, parameters: Array, gradient: Array, rate: float) -> None:
        change = np.square(gradient, out=self._change)
        change *= 1 - self.DECAY
        self._mean_square *= self.DECAY
        self._mean_square += change
        np.sqrt(self._mean_square, out=change)
        change += self.EPSILON
        np.divide(gradient, change, out=change)
        change *= rate
        parameters -= change


class Adam(Optimizer):
    """w ← w − rate · m̂ / (√v̂ + ε), where m̂ and v̂ are running means of g and g²."""

    title = "Adam"
    MEAN_DECAY = 0.9
    SQUARE_DECAY = 0.999
    EPSILON = 1e-8

    def __init__(self, parameters: Array) -> None:
        super().__init__(parameters)
        self._sums = self._running_sum(parameters), self._running_sum(parameters)
        self._decays = self._constant(self.MEAN_DECAY), self._constant(self.SQUARE_DECAY)
        self._weights = 0.0, 0.0

    def step(self, parameters: Array, gradient: Array, rate: float) -> None:
        (total, squares), (decay, square_decay) = self._sums, self._decays
        total *= decay
        total += gradient
        squares *= square_decay
        squares += np.square(gradient, gradient)
        # A mean is a decayed sum over its total weight. Those divisions are folded into scalars.
        weight, square_weight = self._weights = (
            self._weights[0] * self.MEAN_DECAY + 1,
            self._weights[1] * self.SQUARE_DECAY + 1,
        )
        root_weight = math.sqrt(square_weight)
        change = np.sqrt(squares, gradient)
        change += self.EPSILON * root_weight
        np.divide(total, change, change)
        change *= rate * root_weight / weight
        parameters -= change


class AdamW(Adam):
    """w ← w · (1 − rate · decay), then Adam's step. The decay never enters the running means."""

    title = "AdamW"
    decays_weights = True


OPTIMIZERS: dict[str, type[Optimizer]] = {
    "sgd": GradientDescent,
    "momentum": Momentum,
    "rmsprop": RMSProp,
    "adam": Adam,
    "adamw": AdamW,
}
