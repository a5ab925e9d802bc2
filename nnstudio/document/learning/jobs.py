"""A document as a trainer sees it: its settings, progress, rows and score."""

from dataclasses import dataclass, replace

import msgspec

from nnstudio.data.source import DataSource
from nnstudio.data.splitting import Split
from nnstudio.document.document import Document
from nnstudio.document.learning.feeding import data_of, samples_of
from nnstudio.errors import StudioError
from nnstudio.network.trace import predict
from nnstudio.training.job import Job
from nnstudio.training.metrics import accuracy, r_squared
from nnstudio.training.progress import Progress
from nnstudio.training.trainer import Trainer, precision_for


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


def score(document: Document) -> Score:
    data = data_of(document)
    split = _split_of(data)
    samples = samples_of(document, split.test if len(split.test) else split.train)
    classifies = data.table.class_column is not None
    measure = accuracy if classifies else r_squared
    value = measure(predict(document.network, samples.inputs), samples.targets)
    return Score(value, classifies, len(split.test) > 0, len(samples))


def losses(document: Document) -> tuple[float, float]:
    """The train and test loss of the weights and rows as they are, edits included."""
    return Trainer(job_for(document)).present_losses()


def _split_of(data: DataSource) -> Split:
    if data.problem:
        raise StudioError(data.problem)
    if not len(data.table):
        raise StudioError("There are no points yet. Paint some on the plot first.")
    return data.split
