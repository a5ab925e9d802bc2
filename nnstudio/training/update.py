"""From a gradient to new parameters: penalties, held values, then the optimizer's step."""

import numpy as np

from nnstudio.network.arrays import Array, Mask
from nnstudio.network.model import Network
from nnstudio.network.parameters import trainable
from nnstudio.training.optimizers import OPTIMIZERS
from nnstudio.training.penalties import Penalties, penalised
from nnstudio.training.settings import TrainingSettings

_BLOCK = 48_000  # parameters; an update's dozen passes over so many stay in the processor's cache
_STEPS_BETWEEN_SWEEPS = 100


class Update:
    """Works on two flat vectors in place, a block at a time."""

    def __init__(
        self, network: Network, settings: TrainingSettings, parameters: Array, gradient: Array
    ) -> None:
        self._held, is_penalised = ~trainable(network), penalised(network)
        self._blocks = [
            _Block(settings, parameters[part], gradient[part], self._held[part], is_penalised[part])
            for part in (slice(at, at + _BLOCK) for at in range(0, len(parameters), _BLOCK))
        ]
        self._steps = 0

    def take_over_from(self, earlier: "Update") -> None:
        """Keep the momentum of an update of the same parameters by the same kind of optimizer."""
        if np.array_equal(self._held, earlier._held):
            self._steps = earlier._steps
            for block, old in zip(self._blocks, earlier._blocks, strict=True):
                block.optimizer = old.optimizer

    def step(self) -> None:
        for block in self._blocks:
            block.step()
        self._steps += 1
        if self._steps % _STEPS_BETWEEN_SWEEPS == 0:
            for block in self._blocks:
                block.optimizer.drop_remnants()


class _Block:
    def __init__(
        self,
        settings: TrainingSettings,
        parameters: Array,
        gradient: Array,
        held: Mask,
        is_penalised: Mask,
    ) -> None:
        self.optimizer = OPTIMIZERS[settings.optimizer](parameters)
        self._parameters, self._gradient, self._rate = parameters, gradient, settings.learning_rate
        self._held = np.flatnonzero(held) if held.any() else None
        self._penalties = Penalties(is_penalised.astype(parameters.dtype), settings)

    def step(self) -> None:
        parameters, gradient = self._parameters, self._gradient
        if self._penalties.has_gradient:
            self._penalties.add_gradient(parameters, gradient)
        if self._held is not None:
            gradient[self._held] = 0
        if self.optimizer.decays_weights:
            self._penalties.decay(parameters)
        self.optimizer.step(parameters, gradient, self._rate)
