import numpy as np
import pytest
from hypothesis import given

from nnstudio.errors import StudioError
from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.building import dense
from nnstudio.network.descent import descend
from nnstudio.network.losses import LOSSES, loss_for
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.parameters import Parameters, flatten, trainable, with_trained
from nnstudio.network.parts import Edge, value_of
from nnstudio.network.propagation import Propagation
from nnstudio.network.trace import predict, trace
from tests.support.networks import networks, quick

VALID_PAIRS = [
    (activation, loss)
    for activation in ACTIVATIONS
    for loss in LOSSES
    if loss != "cross_entropy" or activation in ("sigmoid", "softmax")
]


def tangled(hidden, output, rng):
    """Skip connections, missing edges, and each kind of bias."""
    layers = (
        Layer(3),
        Layer(4, hidden, rng.normal(size=())),
        Layer(2, "tanh"),
        Layer(3, hidden, rng.normal(size=3)),
        Layer(3, output, rng.normal(size=3)),
    )
    connections = []
    for source, target in [(0, 1), (1, 2), (2, 3), (3, 4), (0, 3), (1, 4), (0, 4)]:
        weights = rng.normal(0, 0.7, (layers[source].size, layers[target].size))
        connections.append(Connection.of(source, target, weights, ~np.eye(*weights.shape, 0, bool)))
    return Network(layers, tuple(connections))


@pytest.mark.parametrize("hidden", ACTIVATIONS)
@pytest.mark.parametrize(("output", "loss_name"), VALID_PAIRS)
def test_gradients_match_finite_differences(hidden, output, loss_name):
    rng = np.random.default_rng(1)
    network, loss = tangled(hidden, output, rng), loss_for(loss_name, output)
    inputs, targets = rng.normal(size=(5, 3)), rng.uniform(size=(5, 3))
    vector = flatten(network)
    passes = Propagation(network, Parameters.viewing(vector, network), len(inputs))
    gradient = np.full_like(vector, np.nan)
    passes.forward(inputs)
    passes.backward(targets, loss, Parameters.viewing(gradient, network))

    def loss_with(at, value):
        vector[at] = value
        passes.forward(inputs)
        return passes.loss(targets, loss)

    for at in np.flatnonzero(trainable(network)):
        value, step = vector[at], 1e-6
        slope = (loss_with(at, value + step) - loss_with(at, value - step)) / (2 * step)
        vector[at] = value
        assert abs(gradient[at] - slope) < 1e-6 * max(1, abs(slope))


@quick
@given(networks())
def test_each_sum_matches_a_loop_over_single_edges(network):
    values = trace(network, np.linspace(-1, 2, network.sizes[0]))
    for target in range(1, len(network.layers)):
        layer = network.layers[target]
        for j in range(layer.size):
            products = [
                values.a[source][0, i] * (value_of(network, Edge(source, target, i, j)) or 0)
                for source in range(target)
                for i in range(network.sizes[source])
            ]
            assert values.z[target][0, j] == pytest.approx(sum(products) + (layer.bias_of(j) or 0))


@quick
@given(networks())
def test_only_trainable_values_come_back_from_training(network):
    vector = flatten(network)
    trained = flatten(with_trained(network, vector + 1))
    np.testing.assert_array_equal(trained, np.where(trainable(network), vector + 1, vector))


def test_prediction_in_batches_equals_one_pass():
    network = dense([3, 1000, 2])
    inputs = np.random.default_rng(0).normal(size=(700, 3))
    np.testing.assert_allclose(predict(network, inputs), trace(network, inputs).a[-1], atol=1e-12)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ([1, 2, 3], "takes 2 inputs, but a row has 3 values"),
        ([[1, 2], [1]], "all of one length"),
        ([[[1, 2]]], "rows of numbers"),
        ([1, 10**400], "rows of numbers"),
        ([1, np.nan], "finite"),
        ([1e308, 1e308], "Overflow"),
    ],
)
def test_unusable_inputs_are_refused(inputs, message):
    network = Network((Layer(2), Layer(1)), (Connection.of(0, 1, [[2], [2]]),))
    with pytest.raises(StudioError, match=message):
        predict(network, inputs)


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ([[1], [2]], "3 cases, but 2 rows of targets"),
        ([[1, 2]] * 3, "1 output, but the target has 2 values"),
        ([["a"]] * 3, "rows of numbers"),
    ],
)
def test_unusable_targets_are_refused(targets, message):
    with pytest.raises(StudioError, match=message):
        descend(trace(dense([2, 1]), np.ones((3, 2))), targets, None, 0.1)
