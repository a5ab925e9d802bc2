"""What a training run is told to do."""

import msgspec


class TrainingSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    optimizer: str = "adam"
    learning_rate: float = 0.01
    batch_size: int = 32
    epochs: int = 300
    loss: str | None = None  # None follows the output layer
    seed: int = 0
