"""Training a document, and undoing that."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.learning.fitting import with_data
from nnstudio.document.learning.jobs import job_for, progress_of, with_settings
from nnstudio.errors import StudioError
from nnstudio.network import initialisers
from nnstudio.network.arrays import Array, Seed
from nnstudio.network.parameters import trainable, with_trained
from nnstudio.training.rewinding import rewind
from nnstudio.training.settings import TrainingSettings
from nnstudio.training.trainer import DivergedError, Trainer


@dataclass(frozen=True)
class Finished:
    """`stopped` says which stopping rule ended the run. It is "" if none did."""

    document: Document
    epochs: int
    stopped: str
    train_loss: float  # over every training row

    @property
    def test_loss(self) -> float:
        """NaN without test rows."""
        _epoch, _train, test = progress_of(self.document).curve[-1]
        return float(test)


class UnfinishedError(StudioError):
    """A run diverged or was interrupted. `document` is as it was after `epochs` good epochs."""

    def __init__(self, reason: str, document: Document, epochs: int) -> None:
        super().__init__(reason)
        self.document, self.epochs = document, epochs


def with_training(document: Document, vector: Array, curve: Array) -> Document:
    """Take a trainer's weights and loss curve."""
    network = with_trained(document.network, vector)
    progress = progress_of(document).advanced(
        curve,
        network,
        before=document.network,
        settings=document.training,
        encoding=document.encoding,
    )
    return replace(document, network=network, progress=progress)


def run(
    document: Document,
    on_epoch: Callable[[], object] | None = None,
    interrupted: Callable[[], bool] = lambda: False,
) -> Finished:
    """One run, with the document's own data and settings. Raises `UnfinishedError`.

    `interrupted` is asked after each batch.
    """
    from threadpoolctl import threadpool_limits

    trainer = Trainer(job_for(document))
    first = trainer.epoch

    def trained() -> Document:
        if trainer.epoch == first:
            return document
        return with_training(document, trainer.vector, trainer.recorder.curve)

    with threadpool_limits(trainer.job.threads()):
        while trainer.epoch - first < document.training.epochs and not trainer.stopped:
            try:
                trainer.run_epoch(interrupted)
            except DivergedError as error:
                raise UnfinishedError(str(error), trained(), trainer.epoch - first) from None
            if interrupted():
                raise UnfinishedError("Interrupted.", trained(), trainer.epoch - first)
            if on_epoch:
                on_epoch()
    return Finished(trained(), trainer.epoch - first, trainer.stopped, trainer.train_loss())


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
    In that last case, the error's `document` has the last good weights.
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


def randomise(document: Document, seed: Seed, scheme: str | None = None) -> Document:
    """New weights wherever they are not frozen. Training starts over from them."""
    if not trainable(document.network).any():
        return document
    network = initialisers.randomise(document.network, seed, scheme)
    return replace(document.with_network(network), progress=None)
