import numpy as np
import pytest

from nnstudio.document.learning import fitting, jobs, running
from nnstudio.training.settings import TrainingSettings
from nnstudio.training.stopping import EarlyStopping


def run_iris(**settings):
    return running.run(jobs.with_settings(fitting.network_for("iris", [16, 16]), **settings))


def test_a_run_stops_at_the_first_epoch_that_reaches_the_loss():
    run = run_iris(stop_loss=0.1)
    losses = run.document.progress.curve[:, 1]
    assert losses[-1] <= 0.1 < losses[:-1].min()
    assert run.stopped == f"Stopped at epoch {len(losses) - 1}: the train loss reached 0.1."


def test_patience_names_the_best_epoch_and_a_shorter_run_reaches_it():
    run = run_iris(patience=7)
    losses = run.document.progress.curve[:, 2]
    best = int(losses.argmin())
    assert run.epochs == best + 7
    assert run.stopped.endswith(f"not improved for 7 epochs. It was lowest at epoch {best}.")
    assert run_iris(epochs=best).document.progress.curve[-1, 2] == losses[best]


@pytest.mark.parametrize("rows", ["train", "test"])
def test_patience_starts_again_at_each_improvement(rows):
    stopping = EarlyStopping(TrainingSettings(patience=2))
    reasons = [
        stopping.reason_to_stop(epoch, *((loss, np.nan) if rows == "train" else (1 / epoch, loss)))
        for epoch, loss in enumerate([5, 6, 4, 4, 4], 1)
    ]
    assert not any(reasons[:-1])
    assert f"the {rows} loss" in reasons[-1]
