import numpy as np
import pytest

from nnstudio.network.building import dense
from nnstudio.network.parameters import with_trained
from nnstudio.network.trace import predict
from nnstudio.training import update
from nnstudio.training.job import Job, Samples
from nnstudio.training.optimizers import Adam
from nnstudio.training.settings import TrainingSettings
from nnstudio.training.trainer import Trainer


def trained(rows):
    rng = np.random.default_rng(0)
    samples = Samples(rng.normal(size=(rows, 300)), rng.normal(size=(rows, 2)))
    settings = TrainingSettings(batch_size=500, l2=0.01, learning_rate=0.001)
    trainer = Trainer(
        Job(dense([300, 200, 2]), settings, samples, samples.sample(0), np.empty((0, 3)))
    )
    trainer.run_epoch()
    return trainer


def test_updating_in_blocks_changes_no_bit(monkeypatch):
    in_blocks = trained(1000).vector
    monkeypatch.setattr(update, "_BLOCK", 10**9)
    assert np.array_equal(trained(1000).vector, in_blocks)


def test_the_curve_watches_a_sample_but_the_final_loss_is_over_every_row():
    trainer = trained(4000)
    job = trainer.job
    outputs = predict(with_trained(job.network, trainer.vector), job.train.inputs)
    exact = np.square(outputs - job.train.targets).mean()
    assert job.watched_rows == 1000
    assert trainer.train_loss() == pytest.approx(exact, rel=1e-5)
    assert trainer.recorder.curve[-1, 1] == pytest.approx(exact, rel=0.1)


def test_decayed_momentum_is_dropped_before_it_turns_denormal():
    parameters = np.zeros(2, np.float32)
    adam = Adam(parameters)
    adam.step(parameters, np.array([1e-30, 1], np.float32), 0.1)
    adam.drop_remnants()
    assert adam._sum.tolist() == [0, 1]
