"""Rules that turn a gradient into a step, for all parameters at once in one flat vector."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from nnstudio.network.arrays import Array


class Optimizer(ABC):
    """A parameter whose gradient has always been 0 never moves."""

    title: ClassVar[str]
    decays_weights: ClassVar[bool] = False  # `Penalties.decay` comes before each step

    def __init__(self, parameters: Array) -> None:
        self._change = np.empty_like(parameters)

    @abstractmethod
    def step(self, parameters: Array, gradient: Array, rate: float) -> None:
        """Update `parameters` in place."""


class GradientDescent(Optimizer):
    """w ← w − rate · g"""

    title = "SGD"

    def step(self, parameters: Array, gradient: Array, rate: float) -> None:
        parameters -= np.multiply(gradient, rate, out=self._change)


class Momentum(Optimizer):
    """v ← 0.9 v + g, then w ← w − rate · v"""

    title = "Momentum"
    DECAY = 0.9

    def __init__(self, parameters: Array) -> None:
        super().__init__(parameters)
        self._velocity = np.zeros_like(parameters)

    def step(self, parameters: Array, gradient: Array, rate: float) -> None:
        self._velocity *= self.DECAY
        self._velocity += gradient
        parameters -= np.multiply(self._velocity, rate, out=self._change)


class RMSProp(Optimizer):
    """v ← 0.9 v + 0.1 g², then w ← w − rate · g / (√v + ε)"""

    title = "RMSProp"
    DECAY = 0.9
    EPSILON = 1e-8

    def __init__(self, parameters: Array) -> None:
        super().__init__(parameters)
        self._mean_square = np.zeros_like(parameters)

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
        self._sum = np.zeros_like(parameters)
        self._square_sum = np.zeros_like(parameters)
        self._steps = 0

    def step(self, parameters: Array, gradient: Array, rate: float) -> None:
        change = self._change
        self._steps += 1
        self._sum *= self.MEAN_DECAY
        self._sum += gradient
        self._square_sum *= self.SQUARE_DECAY
        self._square_sum += np.square(gradient, out=change)
        # A mean is a decayed sum over its total weight. Those divisions are folded into scalars.
        weight = self._total_weight(self.MEAN_DECAY)
        root_weight = math.sqrt(self._total_weight(self.SQUARE_DECAY))
        np.sqrt(self._square_sum, out=change)
        change += self.EPSILON * root_weight
        np.divide(self._sum, change, out=change)
        change *= rate * root_weight / weight
        parameters -= change

    def _total_weight(self, decay: float) -> float:
        return (1 - decay**self._steps) / (1 - decay)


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
