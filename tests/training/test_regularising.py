from dataclasses import replace

import numpy as np
import pytest

from nnstudio.document.learning import fitting, running
from nnstudio.network.building import dense
from nnstudio.network.edits import with_connection
from nnstudio.network.losses import MSE
from nnstudio.network.model import Connection
from nnstudio.network.parameters import Parameters, flatten
from nnstudio.network.propagation import Dropout, Propagation
from nnstudio.training.job import Job, Samples
from nnstudio.training.optimizers import OPTIMIZERS
from nnstudio.training.settings import TrainingSettings
from nnstudio.training.trainer import Trainer

RATE, DECAY = 0.05, 0.3


def published_step(name, w, g, m, v, t, is_weight):
    """RMSProp as Tieleman and Hinton give it, Adam as Kingma and Ba, AdamW as PyTorch."""
    if name == "sgd":
        return w - RATE * g, m, v
    if name == "momentum":
        m = 0.9 * m + g
        return w - RATE * m, m, v
    if name == "rmsprop":
        v = 0.9 * v + 0.1 * g**2
        return w - RATE * g / (np.sqrt(v) + 1e-8), m, v
    m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
    step = (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
    return w - RATE * (step + (name == "adamw") * DECAY * w * is_weight), m, v


@pytest.mark.parametrize(("l1", "l2"), [(0, 0), (0.02, 0), (0, 0.1), (0.02, 0.1)])
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_linear_regression_follows_the_published_formulas(name, l1, l2):
    rng = np.random.default_rng(0)
    rows, network = Samples(rng.normal(size=(12, 3)), rng.normal(size=(12, 1))), dense([3, 1])
    settings = TrainingSettings(name, RATE, weight_decay=DECAY, l1=l1, l2=l2)
    trainer = Trainer(Job(network, settings, rows, rows, np.empty((0, 3))))
    x, y, is_weight = np.c_[rows.inputs, np.ones(12)], rows.targets[:, 0], np.array([1, 1, 1, 0])
    w, m, v = flatten(network), 0, 0
    for t in range(1, 31):
        g = 2 * x.T @ (x @ w - y) / 12 + is_weight * (l1 * np.sign(w) + l2 * w)
        w, m, v = published_step(name, w, g, m, v, t, is_weight)
        trainer.run_epoch()
        np.testing.assert_allclose(trainer.vector, w, atol=1e-9)
    assert trainer.recorder.curve[-1, 1] == pytest.approx(np.mean((x @ w - y) ** 2))


@pytest.mark.parametrize("activation", ["tanh", "sigmoid", "gelu", "softmax"])
def test_the_gradient_under_dropout_matches_finite_differences(activation):
    rng = np.random.default_rng(0)
    skip = Connection.of(1, 3, rng.normal(size=(5, 2)))
    network = with_connection(dense([3, 5, 4, 2], activation), skip)
    inputs, targets = rng.normal(size=(6, 3)), rng.normal(size=(6, 2))

    def passes_at(vector):
        passes = Propagation(network, Parameters.viewing(vector, network), len(inputs))
        passes.forward(inputs, Dropout(0.4, np.random.default_rng(1)))
        return passes

    vector = flatten(network)
    gradient = np.empty_like(vector)
    passes_at(vector).backward(targets, MSE, Parameters.viewing(gradient, network))
    rises = [
        passes_at(vector + h).loss(targets, MSE) - passes_at(vector - h).loss(targets, MSE)
        for h in 1e-6 * np.eye(len(vector))
    ]
    np.testing.assert_allclose(gradient, np.array(rises) / 2e-6, atol=1e-8)


def test_dropout_silences_its_share_keeps_the_mean_and_lasts_one_pass():
    network, inputs = dense([1, 1, 1], "linear"), np.ones((20_000, 1))
    passes = Propagation(network, Parameters.of(network), len(inputs))
    plain = passes.forward(inputs).copy()
    dropped = passes.forward(inputs, Dropout(0.25, np.random.default_rng(0)))
    assert np.mean(dropped == 0) == pytest.approx(0.25, abs=0.01)
    assert dropped.mean() == pytest.approx(plain.mean(), rel=0.02)
    assert np.array_equal(passes.forward(inputs), plain)


def test_dropout_depends_only_on_seed_and_epoch():
    settings = TrainingSettings("sgd", epochs=2, dropout=0.5)
    document = replace(fitting.network_for("iris"), training=settings)
    whole = flatten(running.train(document, epochs=4).network)
    assert np.array_equal(whole, flatten(running.train(running.train(document)).network))
    assert not np.allclose(whole, flatten(running.train(document, epochs=4, dropout=0).network))
