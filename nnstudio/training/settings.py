"""What a training run is told to do."""

import math

import msgspec

from nnstudio.data.source import check_seed
from nnstudio.errors import StudioError
from nnstudio.network.limits import check_whole
from nnstudio.network.losses import loss_named
from nnstudio.training.optimizers import OPTIMIZERS

MAX_COUNT = 1_000_000_000


class TrainingSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    optimizer: str = "adamw"
    learning_rate: float = 0.01
    batch_size: int = 32
    epochs: int = 300  # of one run, at most; the next run goes on from there
    loss: str | None = None  # None follows the output layer
    seed: int = 0  # of the order in which rows are met, and of dropout
    weight_decay: float = 0.03  # AdamW's; the other optimizers have none
    l1: float = 0.0  # adds l1 · Σ |w| to what is minimised
    l2: float = 0.0  # adds ½ · l2 · Σ w²
    dropout: float = 0.0  # the chance that a hidden neuron is silenced for one row
    stop_loss: float | None = None  # end the run once the train loss is this low
    patience: int | None = None  # end the run after this many epochs without a better test loss

    def __post_init__(self) -> None:
        if self.optimizer not in OPTIMIZERS:
            known = ", ".join(OPTIMIZERS)
            raise StudioError(f"“{self.optimizer}” is not an optimizer. Use one of {known}.")
        if self.loss is not None:
            loss_named(self.loss)
        if not 0 < self.learning_rate < math.inf:
            raise StudioError("The learning rate must be a finite number above 0, such as 0.01.")
        counts = {
            "batch size": self.batch_size,
            "number of epochs": self.epochs,
            "patience": self.patience,
        }
        for noun, count in counts.items():
            if count is None:
                continue
            check_whole(count, f"The {noun}")
            if not 1 <= count <= MAX_COUNT:
                raise StudioError(f"The {noun} must be from 1 to {MAX_COUNT:,}, not {count:,}.")
        amounts = {
            "weight decay": self.weight_decay,
            "L1 penalty": self.l1,
            "L2 penalty": self.l2,
            "stop loss": self.stop_loss,
        }
        for noun, amount in amounts.items():
            if amount is not None and not 0 <= amount < math.inf:
                raise StudioError(f"The {noun} must be a finite number, 0 or above.")
        if not 0 <= self.dropout < 1:
            raise StudioError("The dropout must be at least 0 and below 1, such as 0.2.")
        check_seed(self.seed)
