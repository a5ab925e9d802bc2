"""All that a trainer needs to know, as plain values."""

import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, Indices
from nnstudio.network.losses import Loss, loss_for
from nnstudio.network.model import Network
from nnstudio.network.parameters import trainable
from nnstudio.training.settings import TrainingSettings

_LARGE_JOB = 200_000_000  # weights × rows
_FEWEST_WATCHED = 1000
_WORK_FOR_A_THREAD = 40_000_000  # weights × rows of a batch
_MOST_THREADS = 4


@dataclass(frozen=True, eq=False)
class Samples:
    """Encoded rows: `inputs` is shaped (rows, inputs) and `targets` (rows, outputs)."""

    inputs: Array
    targets: Array

    def __len__(self) -> int:
        return len(self.inputs)

    def in_precision(self, dtype: DTypeLike) -> "Samples":
        return Samples(np.asarray(self.inputs, dtype), np.asarray(self.targets, dtype))

    def sample(self, count: int) -> "Samples":
        if count >= len(self):
            return self
        rows = fixed_sample(len(self), count)
        return Samples(self.inputs[rows], self.targets[rows])


@dataclass(frozen=True, eq=False)
class Job:
    """`curve` is the loss curve so far. Training goes on from its last epoch."""

    network: Network
    settings: TrainingSettings
    train: Samples
    test: Samples
    curve: Array

    @property
    def loss(self) -> Loss:
        return loss_for(self.settings.loss, self.network.layers[-1].activation)

    @property
    def watched_rows(self) -> int:
        return watched_rows(self.network, len(self.train))

    def threads(self) -> int:
        """How many threads to multiply with. On small matrices, more than one get in the way.

        The count changes how sums round, so the window and the command line must use the same.
        """
        work = self.network.weight_count * min(self.settings.batch_size, len(self.train))
        return max(1, min(os.cpu_count() or 1, _MOST_THREADS, work // _WORK_FOR_A_THREAD))

    def check(self) -> None:
        """Refuse a job from which nothing could be learnt."""
        output = self.network.layers[-1]
        loss_for(self.settings.loss, output.activation)
        if (output.activation, output.size) == ("softmax", 1):
            raise StudioError("Softmax over one output is always 1. Make the output Sigmoid.")
        if not trainable(self.network).any():
            raise StudioError("Every weight and bias is frozen, so there is nothing to train.")


def watched_rows(network: Network, train_rows: int) -> int:
    """On how many rows the train loss is measured after each epoch: all, unless the job is large.

    Measuring every row costs a third of a run's time.
    """
    if network.weight_count * train_rows < _LARGE_JOB:
        return train_rows
    return min(train_rows, max(_FEWEST_WATCHED, train_rows // 20))


def fixed_sample(rows: int, count: int) -> Indices:
    """`count` places among `rows`, drawn at random but always the same."""
    if count >= rows:
        return np.arange(rows)
    return np.sort(np.random.RandomState(0).permutation(rows)[:count])
