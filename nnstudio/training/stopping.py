"""When a run should end before its last epoch."""

import math

from nnstudio.numerals import count_of
from nnstudio.training.settings import TrainingSettings


class EarlyStopping:
    """Is shown the losses after every epoch of a run."""

    def __init__(self, settings: TrainingSettings) -> None:
        self._settings = settings
        self._best_loss, self._best_epoch = math.inf, 0

    def reason_to_stop(self, epoch: int, train_loss: float, test_loss: float) -> str:
        """A sentence for the user, or "" to go on. Without test rows, `test_loss` is NaN."""
        goal, patience = self._settings.stop_loss, self._settings.patience
        if goal is not None and train_loss <= goal:
            return f"Stopped at epoch {epoch:,}: the train loss reached {goal:g}."
        rows, loss = ("train", train_loss) if math.isnan(test_loss) else ("test", test_loss)
        if loss < self._best_loss:
            self._best_loss, self._best_epoch = loss, epoch
        elif patience is not None and epoch - self._best_epoch >= patience:
            return (
                f"Stopped at epoch {epoch:,}: the {rows} loss has not improved for "
                f"{count_of(patience, 'epoch')}. It was lowest at epoch {self._best_epoch:,}."
            )
        return ""
