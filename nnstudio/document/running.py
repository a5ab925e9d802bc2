"""Training a document, and undoing that."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.learning import job_for, progress_of, with_data, with_settings
from nnstudio.network.arrays import Array
from nnstudio.network.parameters import with_trained
from nnstudio.training.rewinding import rewind
from nnstudio.training.settings import TrainingSettings
from nnstudio.training.trainer import Trainer


@dataclass(frozen=True)
class Finished:
    """`stopped` says which stopping rule ended the run. It is "" if none did."""

    document: Document
    epochs: int
    stopped: str
    train_loss: float  # over every training row


def with_training(document: Document, vector: Array, curve: Array) -> Document:
    """Take a trainer's weights and loss curve."""
    network = with_trained(document.network, vector)
    progress = progress_of(document).advanced(
        curve, network, before=document.network, settings=document.training
    )
    return replace(document, network=network, progress=progress)


def run(document: Document, on_epoch: Callable[[], object] | None = None) -> Finished:
    """One run, with the document's own data and settings."""
    from threadpoolctl import threadpool_limits

    trainer, epochs = Trainer(job_for(document)), 0
    with threadpool_limits(trainer.job.threads()):
        while epochs < document.training.epochs and not trainer.stopped:
            trainer.run_epoch()
            epochs += 1
            if on_epoch:
                on_epoch()
    trained = with_training(document, trainer.vector, trainer.recorder.curve)
    return Finished(trained, epochs, trainer.stopped, trainer.train_loss())


def train(
    document: Document,
    data: DataSource | str | None = None,
    settings: TrainingSettings | None = None,
    *,
    on_epoch: Callable[[], object] | None = None,
    **changes: object,
) -> Document:
    """Run up to `epochs` more epochs, as in `train(document, "iris", epochs=100)`.

    The data and the settings default to the document's own; keywords change single settings.
    Raises `StudioError` if the data does not fit the network, or the loss stops being finite.
    """
    document = with_data(document, data) if data else document
    document = with_settings(replace(document, training=settings or document.training), **changes)
    return run(document, on_epoch).document


def can_reset(document: Document) -> bool:
    return document.progress is not None and not document.progress.is_reset


def reset(document: Document) -> Document:
    """Go back to the weights from before training. Later changes of shape and names stay.

    The loss curve is kept as an earlier run, to compare the next one with.
    """
    if not can_reset(document):
        return document
    progress = progress_of(document)
    network = rewind(document.network, progress.start)
    return replace(document, network=network, progress=progress.restarted())
