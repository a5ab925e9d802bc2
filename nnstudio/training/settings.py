"""What a training run is told to do."""

import math

import msgspec

from nnstudio.data.source import check_seed
from nnstudio.errors import StudioError
from nnstudio.network.losses import LOSSES
from nnstudio.training.optimizers import OPTIMIZERS

MAX_COUNT = 1_000_000_000


class TrainingSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    optimizer: str = "adam"
    learning_rate: float = 0.01
    batch_size: int = 32
    epochs: int = 300  # of one run; the next run goes on from there
    loss: str | None = None  # None follows the output layer
    seed: int = 0  # of the order in which rows are met

    def __post_init__(self) -> None:
        if self.optimizer not in OPTIMIZERS:
            known = ", ".join(OPTIMIZERS)
            raise StudioError(f"“{self.optimizer}” is not an optimizer. Use one of {known}.")
        if self.loss is not None and self.loss not in LOSSES:
            raise StudioError(f"“{self.loss}” is not a loss. Use one of {', '.join(LOSSES)}.")
        if not 0 < self.learning_rate < math.inf:
            raise StudioError("The learning rate must be a finite number above 0, such as 0.01.")
        for noun, count in (("batch size", self.batch_size), ("number of epochs", self.epochs)):
            if not 1 <= count <= MAX_COUNT:
                raise StudioError(f"The {noun} must be from 1 to {MAX_COUNT:,}, not {count:,}.")
        check_seed(self.seed)
