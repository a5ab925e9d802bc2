"""Each example, trained with its own settings, does what its description says."""

import math

import numpy as np
import pytest

from nnstudio import load_example, train
from nnstudio.document.learning import fitting, jobs


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("spiral", 0.95),
        ("digits", 0.96),
        ("autoencoder", 0.93),
        ("weather", 0.9),
        ("skip-connection", 0.95),
    ],
)
def test_it_learns(name, least):
    assert jobs.score(train(load_example(name))).value >= least


@pytest.mark.parametrize("name", ["perceptron", "vanishing"])
def test_it_stays_at_a_coin_toss(name):
    loss = train(load_example(name)).progress.curve[-1, 1]
    assert loss == pytest.approx(math.log(2), abs=0.01)


def test_the_perceptron_learns_and():
    document = fitting.fit_to_data(fitting.with_data(load_example("perceptron"), "and"))
    assert jobs.score(train(document)).value == 1


def test_the_skip_connection_is_the_only_difference():
    plain, cured = load_example("vanishing"), load_example("skip-connection")
    assert (plain.training, plain.data) == (cured.training, cured.data)
    assert len(cured.network.connections) == len(plain.network.connections) + 1
    for each in plain.network.connections:
        assert np.array_equal(each.weights, cured.network.connection(*each.ends).weights)


def test_overfitting_shows_and_a_penalty_helps():
    document = load_example("overfitting")
    _, train_loss, test_loss = train(document).progress.curve.T
    assert train_loss[-1] < 0.1
    assert test_loss[-1] > 2 * test_loss.min()
    assert train(document, l2=0.03).progress.curve[-1, 2] < test_loss[-1] / 2
