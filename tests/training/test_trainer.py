from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import log_loss, r2_score
from sklearn.neural_network import MLPClassifier

from nnstudio.document.learning import fitting, jobs, running
from nnstudio.errors import StudioError
from nnstudio.network.edits import set_activation, with_connection, with_layer
from nnstudio.network.model import Connection
from nnstudio.network.parameters import flatten, trainable
from nnstudio.network.trace import predict
from nnstudio.training.curve import MAX_CURVE_POINTS, CurveRecorder
from nnstudio.training.metrics import r_squared
from nnstudio.training.optimizers import OPTIMIZERS
from nnstudio.training.settings import TrainingSettings
from nnstudio.training.trainer import DivergedError, Trainer


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_whole_batch_training_matches_scikit_learn():
    document = fitting.network_for("iris", [5])
    rows = jobs.job_for(document).train
    classes = rows.targets.argmax(axis=1)
    oracle = MLPClassifier(
        (5,), solver="sgd", alpha=0, momentum=0, learning_rate_init=0.1, batch_size=120
    ).partial_fit(rows.inputs, classes, classes=[0, 1, 2])
    oracle.coefs_ = [each.weights.copy() for each in document.network.connections]
    oracle.intercepts_ = [each.bias.copy() for each in document.network.layers[1:]]
    for _ in range(20):
        oracle.partial_fit(rows.inputs, classes)
    trained = running.train(document, optimizer="sgd", learning_rate=0.1, batch_size=999, epochs=20)
    expected = oracle.predict_proba(rows.inputs)
    np.testing.assert_allclose(predict(trained.network, rows.inputs), expected, atol=1e-10)
    assert trained.progress.curve[-1, 1] == pytest.approx(log_loss(classes, expected))


def test_the_order_of_rows_depends_only_on_seed_and_epoch():
    document = jobs.with_settings(fitting.network_for("iris"), optimizer="sgd", epochs=3)
    whole = flatten(running.train(document, epochs=6).network)
    assert np.array_equal(whole, flatten(running.train(running.train(document)).network))
    assert not np.array_equal(whole, flatten(running.train(document, epochs=6, seed=1).network))


@pytest.mark.parametrize("hidden", [[5], [80, 80]], ids=["float64", "float32"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("extra", [{}, {"l1": 0.01}, {"l2": 0.1}, {"dropout": 0.3}], ids=str)
def test_missing_and_frozen_values_stay_exact(optimizer, hidden, extra):
    document = fitting.network_for("iris", hidden)
    weights = document.network.connections[0].weights + 1 / 3
    present, frozen = np.ones(weights.shape, bool), np.zeros(weights.shape, bool)
    present[0], frozen[1] = False, True
    network = with_connection(document.network, Connection.of(0, 1, weights, present, frozen))
    network = with_layer(network, 1, replace(network.layers[1], freeze_bias=True))
    document = jobs.with_settings(document.with_network(network), optimizer=optimizer, **extra)
    trainer, held = Trainer(jobs.job_for(document)), ~trainable(network)
    before = trainer.vector.copy()
    for _ in range(3):
        trainer.run_epoch()
    assert np.array_equal(trainer.vector[held], before[held])
    trained = running.with_training(document, trainer.vector, trainer.recorder.curve)
    after = trained.network.connections[0]
    assert not after.present[0].any()
    assert np.array_equal(after.weights[1], weights[1])
    assert not np.allclose(after.weights[2], weights[2])
    assert not trained.network.layers[1].bias.any()
    rows = jobs.job_for(trained).train
    loss = log_loss(rows.targets, predict(trained.network, rows.inputs))
    assert trained.progress.curve[-1, 1] == pytest.approx(loss, rel=1e-4)


def test_interruptions_leave_no_mark_and_show_only_whole_epochs():
    job = jobs.job_for(jobs.with_settings(fitting.network_for("iris"), dropout=0.2))
    steady, broken = Trainer(job), Trainer(job)
    for _ in range(3):
        calls = 0
        while broken.epoch == steady.epoch:
            assert np.array_equal(broken.vector, steady.vector)
            broken.run_epoch(interrupted=lambda: True)
            calls += 1
        steady.run_epoch()
        assert calls > len(job.train) / job.settings.batch_size
    assert np.array_equal(broken.vector, steady.vector)
    assert np.array_equal(broken.recorder.curve, steady.recorder.curve)


def test_divergence_keeps_the_last_good_weights():
    document = fitting.network_for("iris")
    document = document.with_network(set_activation(document.network, 2, "linear"))
    document = document.with_network(set_activation(document.network, 1, "linear"))
    document = jobs.with_settings(document, optimizer="sgd", learning_rate=5, batch_size=999)
    trainer, history = Trainer(jobs.job_for(document)), []

    def run():
        for _ in range(100):
            history.append(trainer.vector.copy())
            trainer.run_epoch()

    with pytest.raises(DivergedError, match="Lower the learning rate"):
        run()
    assert trainer.epoch == len(history) - 1 > 0
    assert np.array_equal(trainer.vector, history[-1])
    assert np.isfinite(trainer.recorder.curve).all()


def test_going_on_from_epoch_0_records_it_once():
    document = fitting.network_for("iris")
    trainer = Trainer(replace(jobs.job_for(document), curve=np.array([[0.0, 9, 9]])))
    trainer.run_epoch()
    assert trainer.recorder.curve[:, 0].tolist() == [0, 1]
    assert tuple(trainer.recorder.curve[0, 1:]) == jobs.Assessment(document).losses()


def test_the_curve_stays_bounded_even_and_current():
    recorder = CurveRecorder(np.empty((0, 3)))
    for epoch in range(20_004):
        recorder.add(epoch, 1, 2)
        if epoch == 7001:
            recorder = CurveRecorder(recorder.curve)
    epochs = recorder.curve[:, 0]
    assert MAX_CURVE_POINTS / 2 <= len(epochs) <= MAX_CURVE_POINTS + 2
    assert (epochs[0], epochs[-1]) == (0, 20_003)
    assert len(set(np.diff(epochs[:-1]))) == 1


def test_r_squared_matches_scikit_learn():
    outputs, targets = np.random.default_rng(0).normal(size=(2, 30, 3))
    targets[:, 2] = 1
    assert r_squared(outputs, targets) == pytest.approx(r2_score(targets, outputs))


@pytest.mark.parametrize(
    "fields",
    [
        {"optimizer": "lbfgs"},
        {"loss": "hinge"},
        {"learning_rate": 0},
        {"learning_rate": float("nan")},
        {"batch_size": 0},
        {"epochs": 10**10},
        {"seed": -1},
        {"dropout": 1},
        {"weight_decay": -1},
        {"stop_loss": float("inf")},
        {"patience": 0},
    ],
)
def test_bad_settings_are_refused(fields):
    with pytest.raises(StudioError, match=next(iter(fields)).replace("_", " ")):
        TrainingSettings(**fields)
