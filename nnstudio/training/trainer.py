"""Mini-batch gradient descent. The window's worker and the command line both run this."""

import math
from collections.abc import Callable, Generator, Iterator

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array
from nnstudio.network.model import Network
from nnstudio.network.parameters import Parameters, flatten
from nnstudio.network.propagation import Dropout
from nnstudio.training.curve import CurveRecorder, last_epoch
from nnstudio.training.job import Job, Samples
from nnstudio.training.passes import Passes
from nnstudio.training.stopping import EarlyStopping
from nnstudio.training.update import Update

_SINGLE_PRECISION_FROM = 5000  # weights; below this, float32 is no faster


def precision_for(network: Network) -> type[np.float32 | np.float64]:
    """The type of number in which this network trains."""
    return np.float32 if network.weight_count >= _SINGLE_PRECISION_FROM else np.float64


class DivergedError(StudioError):
    """The loss stopped being finite."""


class Trainer:
    """`vector` holds every weight and bias, as they were after `epoch` whole epochs.

    `stopped` says why the run should end here, once a stopping rule is met.
    """

    def __init__(self, job: Job) -> None:
        self.job = job
        self.epoch = last_epoch(job.curve)
        self.recorder = CurveRecorder(job.curve)
        self.stopped = ""
        dtype = precision_for(job.network)
        with np.errstate(over="ignore"):  # what is too large for float32, the first epoch reports
            self.vector: Array = flatten(job.network).astype(dtype)
            self._working = self.vector.copy()  # the parameters in the middle of an epoch
            gradient = np.zeros_like(self.vector)
            self._update = Update(job.network, job.settings, self._working, gradient)
            self._train, self._test = job.train.in_precision(dtype), job.test.in_precision(dtype)
        self._passes = Passes(job.network, self._working)
        self._gradients = Parameters.viewing(gradient, job.network)
        self._stopping = EarlyStopping(job.settings)
        self._loss = job.loss.simplified_for(job.train.targets)
        self._watched = self._train.sample(job.watched_rows)
        self._rest_of_epoch: Iterator[None] | None = None

    def take_over_from(self, earlier: "Trainer") -> None:
        """Keep the optimizer's momentum across an edit, if it is still for the same parameters."""
        if self._layout() == earlier._layout():
            self._update.take_over_from(earlier._update)

    def run_epoch(self, interrupted: Callable[[], bool] = lambda: False) -> None:
        """Meet each training row once. On `DivergedError`, `vector` is as it was before.

        `interrupted` is asked after each batch. If it says yes, the next call goes on from there.
        """
        work = self._rest_of_epoch or self._one_epoch()
        self._rest_of_epoch = None
        with np.errstate(all="ignore"):
            for _ in work:
                if interrupted():
                    self._rest_of_epoch = work
                    return

    def train_loss(self) -> float:
        """Over every training row, where the curve may have watched only some. Between epochs."""
        if self._watched is self._train:
            return float(self.recorder.curve[-1, 1])
        return self._passes.mean_loss(self._train, self._loss)

    def _one_epoch(self) -> Iterator[None]:
        """Each `yield`, here and below, is a place at which the epoch can be interrupted."""
        if self.epoch == 0:
            yield from self._record(0)
        yield from self._descend()
        losses = yield from self._record(self.epoch + 1)
        self.epoch += 1
        np.copyto(self.vector, self._working)
        self.stopped = self._stopping.reason_to_stop(self.epoch, *losses)

    def _descend(self) -> Iterator[None]:
        settings, rows = self.job.settings, self._train
        # Seeding each epoch afresh makes a run independent of its pauses.
        rng = np.random.default_rng((settings.seed, self.epoch))
        order = rng.permutation(len(rows))
        dropout = Dropout(settings.dropout, rng) if settings.dropout else None
        size, passes = settings.batch_size, self._passes.over(min(settings.batch_size, len(rows)))
        for start in range(0, len(rows), size):
            batch = order[start : start + size]
            if len(batch) < size:
                passes = self._passes.over(len(batch))
            passes.forward(rows.inputs.take(batch, 0), dropout)
            passes.backward(rows.targets.take(batch, 0), self._loss, self._gradients)
            self._update.step()
            yield

    def _record(self, epoch: int) -> Generator[None, None, tuple[float, float]]:
        train_loss = yield from self._measure(self._watched)
        test_loss = yield from self._measure(self._test)
        total = train_loss + test_loss if len(self._test) else train_loss
        if not (math.isfinite(total) and np.isfinite(self._working).all()):
            np.copyto(self._working, self.vector)
            raise DivergedError(
                f"The loss stopped being finite in epoch {epoch:,}: the steps were too large. "
                "Lower the learning rate."
                if epoch
                else "The loss is not finite even before training. "
                "A weight, or a value in the data, is too large."
            )
        self.recorder.add(epoch, train_loss, test_loss)
        return train_loss, test_loss

    def _measure(self, samples: Samples) -> Generator[None, None, float]:
        total = 0.0
        for share in self._passes.loss_shares(samples, self._loss):
            total += share
            yield
        return total if len(samples) else math.nan

    def _layout(self) -> object:
        """Equal for two trainers whose optimizers' sums stand for the same parameters."""
        network = self.job.network
        layers = [(layer.neuron_keys, layer.bias_kind) for layer in network.layers]
        return self.job.settings.optimizer, layers, [each.ends for each in network.connections]
