"""All that a trainer needs to know, as plain values."""

from dataclasses import dataclass

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array
from nnstudio.network.losses import Loss, loss_for
from nnstudio.network.model import Network
from nnstudio.network.parameters import trainable
from nnstudio.training.settings import TrainingSettings


@dataclass(frozen=True, eq=False)
class Samples:
    """Encoded rows: `inputs` is shaped (rows, inputs) and `targets` (rows, outputs)."""

    inputs: Array
    targets: Array

    def __len__(self) -> int:
        return len(self.inputs)


@dataclass(frozen=True, eq=False)
class Job:
    """`curve` is the loss curve so far, as in `Progress`. Training goes on from its last epoch."""

    network: Network
    settings: TrainingSettings
    train: Samples
    test: Samples
    curve: Array

    @property
    def loss(self) -> Loss:
        return loss_for(self.settings.loss, self.network.layers[-1].activation)

    def check(self) -> None:
        """Refuse a job from which nothing could be learnt."""
        output = self.network.layers[-1]
        loss_for(self.settings.loss, output.activation)
        if (output.activation, output.size) == ("softmax", 1):
            raise StudioError("Softmax over one output is always 1. Make the output Sigmoid.")
        if not trainable(self.network).any():
            raise StudioError("Every weight and bias is frozen, so there is nothing to train.")
