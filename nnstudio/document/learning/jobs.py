"""A document as a trainer sees it: its settings, progress, rows and score."""

import math
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from nnstudio.data.source import DataSource
from nnstudio.data.splitting import Split
from nnstudio.document.document import Document
from nnstudio.document.learning.feeding import data_of, samples_of
from nnstudio.errors import StudioError
from nnstudio.network.losses import loss_for
from nnstudio.network.parameters import flatten
from nnstudio.network.trace import predict
from nnstudio.training.job import Job, fixed_sample, watched_rows
from nnstudio.training.metrics import accuracy, r_squared
from nnstudio.training.passes import Passes
from nnstudio.training.progress import Progress
from nnstudio.training.trainer import precision_for


def with_settings(document: Document, **changes: object) -> Document:
    """Change some fields of `TrainingSettings`."""
    settings = msgspec.structs.replace(document.training, **changes)
    return document if settings == document.training else replace(document, training=settings)


def progress_of(document: Document) -> Progress:
    return document.progress or Progress(document.network)


def job_for(document: Document) -> Job:
    """The document as a trainer wants it. Raises `StudioError` with whatever is in the way."""
    split = _split_of(data_of(document))
    if missing := document.names.what_is_missing():
        raise StudioError(missing)
    # Rows that the trainer would round anyway are never held in double precision.
    dtype = precision_for(document.network)
    train_rows, test_rows = (
        samples_of(document, rows, dtype) for rows in (split.train, split.test)
    )
    curve = progress_of(document).curve
    job = Job(document.network, document.training, train_rows, test_rows, curve)
    job.check()
    return job


@dataclass(frozen=True)
class Score:
    """Accuracy for a classifier, else R². Measured on the test rows, if there are any."""

    value: float
    is_accuracy: bool
    on_test_rows: bool
    rows: int


class Assessment:
    """How the weights do on the rows as both are, edits included. Raises `StudioError`.

    The score and the losses share one encoding of the rows.
    """

    def __init__(self, document: Document) -> None:
        self._document, self._split = document, _split_of(data_of(document))
        self._has_test = len(self._split.test) > 0
        rows = self._split.test if self._has_test else self._split.train
        self._judged = samples_of(document, rows)

    def score(self) -> Score:
        document, judged = self._document, self._judged
        classifies = data_of(document).table.class_column is not None
        measure = accuracy if classifies else r_squared
        value = measure(predict(document.network, judged.inputs), judged.targets)
        return Score(value, classifies, self._has_test, len(judged))

    def losses(self) -> tuple[float, float]:
        """The train and test loss, as the curve would record them."""
        document, network, train = self._document, self._document.network, self._split.train
        loss = loss_for(document.training.loss, network.layers[-1].activation)
        dtype, count = precision_for(network), watched_rows(network, len(train))
        with np.errstate(over="ignore"):  # what is too large for float32 shows in the loss
            passes = Passes(network, flatten(network).astype(dtype))
        if not self._has_test:
            return passes.mean_loss(self._judged.sample(count), loss), math.nan
        watched = samples_of(document, train[fixed_sample(len(train), count)], dtype)
        return passes.mean_loss(watched, loss), passes.mean_loss(self._judged, loss)


def score(document: Document) -> Score:
    return Assessment(document).score()


def _split_of(data: DataSource) -> Split:
    if data.problem:
        raise StudioError(data.problem)
    if not len(data.table):
        raise StudioError("There are no points yet. Paint some on the plot first.")
    return data.split
