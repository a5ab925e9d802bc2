"""Training a document, and undoing that."""

from collections.abc import Callable
from dataclasses import replace

from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.learning import job_for, progress_of, with_data, with_settings
from nnstudio.network.arrays import Array
from nnstudio.network.parameters import with_trained
from nnstudio.training.progress import Progress
from nnstudio.training.rewinding import rewind
from nnstudio.training.settings import TrainingSettings
from nnstudio.training.trainer import Trainer


def with_training(document: Document, vector: Array, curve: Array) -> Document:
    """Take a trainer's weights and loss curve."""
    progress = Progress(progress_of(document).start, curve)
    return replace(document, network=with_trained(document.network, vector), progress=progress)


def train(
    document: Document,
    data: DataSource | str | None = None,
    settings: TrainingSettings | None = None,
    *,
    on_epoch: Callable[[], object] | None = None,
    **changes: object,
) -> Document:
    """Run `epochs` more epochs, as in `train(document, "iris", epochs=100)`.

    The data and the settings default to the document's own; keywords change single settings.
    Raises `StudioError` if the data does not fit the network, or the loss stops being finite.
    """
    from threadpoolctl import threadpool_limits

    document = with_data(document, data) if data else document
    document = with_settings(replace(document, training=settings or document.training), **changes)
    trainer = Trainer(job_for(document))
    with threadpool_limits(1):  # as in the window's worker, so that sums round in the same way
        for _ in range(document.training.epochs):
            trainer.run_epoch()
            if on_epoch:
                on_epoch()
    return with_training(document, trainer.vector, trainer.recorder.curve)


def reset(document: Document) -> Document:
    """Go back to the weights from before training. Later changes of shape and names stay."""
    if document.progress is None:
        return document
    network = rewind(document.network, document.progress.start)
    return replace(document, network=network, progress=None)
