"""Each hint is provoked, is absent from a near miss, and is cured by its remedy."""

from dataclasses import replace

import numpy as np
import pytest

import nnstudio
from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.learning import fitting, jobs, running
from nnstudio.document.learning.checkup import examine
from nnstudio.document.learning.remedies import remedy_for
from nnstudio.network import bulk
from nnstudio.network.building import dense, parse_shape
from nnstudio.network.edits import remove_edges, set_activation, with_connection, with_layer
from nnstudio.network.initialisers import randomise
from nnstudio.network.parts import Edge, Neuron, WholeLayer, value_of
from nnstudio.training.diagnosis.evidence import Kind


def start(data="circle", hidden=(8,), activation="relu", **settings):
    document = fitting.network_for(data, hidden)
    network = document.network
    for at in range(1, len(hidden) + 1):
        network = set_activation(network, at, activation)
    return jobs.with_settings(document.with_network(randomise(network, 0)), **settings)


def with_weights(document, change):
    network = document.network
    for each in network.connections:
        network = with_connection(network, each.with_weights(change(each.weights)))
    return document.with_network(network)


def with_bias(document, bias, layer=1):
    old = document.network.layers[layer]
    new = replace(old, bias=np.broadcast_to(bias, old.size).astype(float))
    return document.with_network(with_layer(document.network, layer, new))


def with_output(document, activation):
    last = len(document.network.layers) - 1
    return document.with_network(set_activation(document.network, last, activation))


def cured(document):
    return remedy_for(examine(document), document).edit(document)


def score_after(document, epochs=40):
    return jobs.score(running.train(document, epochs=epochs)).value


def overfitted():
    data = DataSource("circle", size=60, noise=0.8, test_fraction=0.5)
    return running.train(start(data, (32, 32)), epochs=300)


SICK = {
    "explodes while finite": (
        Kind.DIVERGENCE,
        lambda: running.train(start("line", (8,), "linear", learning_rate=100), epochs=2),
    ),
    "dead": (Kind.DEAD_RELUS, lambda: with_bias(start(), -20)),
    "saturated": (
        Kind.SATURATION,
        lambda: with_weights(start(activation="tanh"), lambda w: w * 300),
    ),
    "deep sigmoids": (
        Kind.VANISHING_GRADIENTS,
        lambda: start(hidden=(8,) * 12, activation="sigmoid", optimizer="sgd", learning_rate=0.5),
    ),
    "all zero": (Kind.IDENTICAL_NEURONS, lambda: with_weights(start(), np.zeros_like)),
    "all equal": (Kind.IDENTICAL_NEURONS, lambda: with_weights(start(), np.ones_like)),
    "step": (Kind.STEP, lambda: start(hidden=(4,), activation="step", learning_rate=0.05)),
    "out of range": (Kind.UNSUITED_LOSS, lambda: with_output(start("line"), "sigmoid")),
    "sure but wrong": (
        Kind.UNSUITED_LOSS,
        lambda: with_bias(start("iris", loss="mse"), [30, 0, 0], layer=2),
    ),
}
NEAR_MISSES = {
    "a high rate that works": lambda: running.train(start(learning_rate=0.1), epochs=20),
    "a bad edit in mid-run": lambda: running.train(
        with_bias(running.train(start("line"), epochs=20), 50, layer=2), epochs=3
    ),
    "a few dead": lambda: with_bias(start(), [-20, -20, 0, 0, 0, 0, 0, 0]),
    "saturated but right": lambda: with_weights(
        running.train(start("gaussians", activation="tanh"), epochs=20), lambda w: w * 300
    ),
    "tanh": lambda: start(activation="tanh"),
    "three sigmoid layers": lambda: start(hidden=(8,) * 3, activation="sigmoid"),
    "twelve ReLU layers": lambda: start(hidden=(16,) * 12),
    "equal weights but other biases": lambda: with_bias(
        with_weights(start(), np.ones_like), np.linspace(0, 1, 8)
    ),
    "a step that is right": lambda: with_output(running.train(start("xor")), "step"),
    "squared error on classes": lambda: running.train(start("iris", loss="mse"), epochs=20),
    "a large network with enough data": lambda: running.train(start("moons", (32, 32))),
    "no rows": lambda: start("paint"),
}


@pytest.mark.parametrize("name", SICK)
def test_a_fault_is_named_and_its_remedy_lets_the_network_learn(name):
    kind, make = SICK[name]
    sick = make()
    assert examine(sick).kind is kind
    well = cured(sick)
    assert examine(well) is None
    assert score_after(well) > max(0.8, score_after(sick) + 0.1)


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_gets_no_hint(name):
    assert examine(NEAR_MISSES[name]()) is None


def test_a_run_that_overflowed_is_divergence():
    sick = start("line", optimizer="sgd", learning_rate=1e6)
    with pytest.raises(nnstudio.StudioError):
        running.train(sick)
    finding = examine(sick, diverged=True)
    assert finding.kind is Kind.DIVERGENCE
    assert score_after(remedy_for(finding, sick).edit(sick)) > 0.8


def test_overfitting_is_named_and_a_penalty_lowers_the_test_loss():
    sick = overfitted()
    assert examine(sick).kind is Kind.OVERFITTING
    well = running.train(cured(sick))
    assert well.progress.curve[-1, 2] < 0.5 * sick.progress.curve[-1, 2]


def test_cross_entropy_without_probabilities_gets_softmax():
    sick = with_output(start("iris", loss="cross_entropy"), "relu")
    assert examine(sick).parts == (WholeLayer(2),)
    assert score_after(cured(sick)) > 0.8


def test_only_the_dead_are_pointed_at_and_changed():
    sick = with_bias(start(), [0] + [-20] * 7)
    assert examine(sick).parts == tuple(Neuron(1, at) for at in range(1, 8))
    before, after = (each.network.connections[0].weights for each in (sick, cured(sick)))
    assert (before[:, 0] == after[:, 0]).all()


@pytest.mark.parametrize("name", ["dead", "saturated", "all equal"])
def test_remedies_keep_frozen_weights_and_missing_edges(name):
    sick = SICK[name][1]()
    frozen, missing = Edge(0, 1, 0, 0), Edge(0, 1, 1, 1)
    sick = sick.with_network(bulk.freeze(remove_edges(sick.network, [missing]), [frozen]))
    network = cured(sick).network
    assert value_of(network, frozen) == value_of(sick.network, frozen)
    assert value_of(network, missing) is None


def test_an_ignored_kind_gives_way_to_the_next():
    sick = SICK["all zero"][1]()
    assert examine(sick, {Kind.IDENTICAL_NEURONS}).kind is Kind.DEAD_RELUS


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("data", ["iris", "xor", "circle", "moons", "spiral", "line"])
def test_a_healthy_run_gets_no_hint(data, seed):
    document = fitting.network_for(DataSource(data, seed=seed), seed=seed)
    for epochs in (1, 1, 3, 10, 35, 50, 100, 100):
        assert examine(document) is None
        document = running.train(document, epochs=epochs)
    assert examine(document) is None


@pytest.mark.parametrize("activation", ["step", "relu", "sigmoid"])
def test_a_textbook_network_without_data_is_left_in_peace(activation):
    document = Document(dense((2, 3, 3, 1), activation))
    assert examine(with_weights(document, lambda w: np.full_like(w, -20))) is None


def test_a_deep_network_says_that_its_signal_has_died_out():
    sick = Document(dense(parse_shape("4-6*100-2")))
    assert examine(sick).kind is Kind.VANISHING_GRADIENTS
    inputs = np.random.default_rng(0).normal(size=(20, 4))
    assert sick.predict(inputs).std(axis=0).max() < 1e-4 < cured(sick).predict(inputs).std()
    assert examine(cured(sick)) is None
