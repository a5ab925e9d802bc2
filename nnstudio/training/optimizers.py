"""Rules that turn a gradient into a step, for all parameters at once in one flat vector.

Nothing is allocated in a step: the last argument of a NumPy function is where its result goes.
"""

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
        change = np.square(gradient, self._change)
        change *= 1 - self.DECAY
        self._mean_square *= self.DECAY
        self._mean_square += change
        np.sqrt(self._mean_square, change)
        change += self.EPSILON
        np.divide(gradient, change, change)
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
        # A running mean is a decayed sum, divided by a count that decays in the same way.
        self._sum, self._count = self._running_sum(parameters), 0.0
        self._square_sum, self._square_count = self._running_sum(parameters), 0.0
        self._decay = self._constant(self.MEAN_DECAY)
        self._square_decay = self._constant(self.SQUARE_DECAY)

    def step(self, parameters: Array, gradient: Array, rate: float) -> None:
        self._sum *= self._decay
        self._sum += gradient
        self._count = self._count * self.MEAN_DECAY + 1
        self._square_sum *= self._square_decay
        self._square_sum += np.square(gradient, gradient)
        self._square_count = self._square_count * self.SQUARE_DECAY + 1
        # The counts go into the scalars, which spares two passes over the arrays.
        root_count = math.sqrt(self._square_count)
        change = np.sqrt(self._square_sum, gradient)
        change += self.EPSILON * root_count
        np.divide(self._sum, change, change)
        change *= rate * root_count / self._count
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
