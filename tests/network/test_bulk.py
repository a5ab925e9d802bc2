from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given

from nnstudio.errors import StudioError
from nnstudio.network import bulk
from nnstudio.network.building import dense
from nnstudio.network.coverage import coverage, everything
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.parts import Annotation, Bias, Block, Edge, Neuron, WholeLayer, value_of
from tests.support.networks import networks, quick


def small():
    layers = (Layer(2), Layer(2, bias=np.array([0.1, 0.26])))
    present, frozen = [[1, 1], [0, 1]], [[0, 1], [0, 0]]
    return Network(layers, (Connection.of(0, 1, [[0.1, 0.04], [0, -2]], present, frozen),))


def test_a_neuron_is_its_incoming_weights_and_its_bias():
    new = bulk.set_to(small(), [Neuron(1, 0), Annotation(3)], 7)
    assert new.connections[0].weights.tolist() == [[7, 0.04], [0, -2]]
    assert new.layers[1].bias.tolist() == [7, 0.26]


@pytest.mark.parametrize("start", ["0.1", "-0.2", "1000.1", "123456789.1", "0.007"])
def test_adding_matches_decimal_arithmetic(start):
    edge = Edge(0, 1, 0, 0)
    network = bulk.set_to(small(), [edge], float(start))
    for step in range(1, 30):
        network = bulk.add_to(network, [edge], 0.2)
        assert value_of(network, edge) == float(Decimal(start) + step * Decimal("0.2"))


def test_overflow_is_refused():
    huge = bulk.set_to(small(), [WholeLayer(1)], 1e308)
    with pytest.raises(StudioError, match="finite"):
        bulk.add_to(huge, [WholeLayer(1)], 1e308)
    assert bulk.round_to(huge, [WholeLayer(1)], 5) is huge


def test_round_prune_and_remove():
    whole = everything(small())
    assert bulk.round_to(small(), whole, 1).layers[1].bias.tolist() == [0.1, 0.3]
    assert bulk.prune(small(), whole, 0.5).connections[0].present.tolist() == [[0, 1], [0, 1]]
    assert bulk.remove(small(), [Block(0, 1, range(1), range(2)), *whole]).weight_count == 1
    assert not bulk.remove(small(), [Block(0, 1, range(2), range(2))]).connections


def test_one_neuron_does_not_freeze_the_biases_of_the_others():
    one = bulk.freeze(small(), [Neuron(1, 0)])
    assert one.connections[0].frozen[0, 0]
    assert not one.layers[1].freeze_bias
    assert bulk.freeze(one, [Bias(1, 0), Bias(1, 1)]).layers[1].freeze_bias


def test_a_block_is_drawn_for_the_fan_in_of_its_connection():
    old = dense([400, 100])
    new = bulk.randomise(old, [Block(0, 1, range(100), range(100))], "he", 1).connections[0].weights
    assert new[:100].std() == pytest.approx((2 / 400) ** 0.5, rel=0.03)
    assert np.array_equal(new[100:], old.connections[0].weights[100:])


@quick
@given(networks())
def test_what_is_frozen_survives_randomising_and_pruning(network):
    whole = everything(network)
    frozen = bulk.freeze(network, whole)
    assert coverage(frozen, whole).frozen_count == network.weight_count + network.bias_count
    assert bulk.prune(bulk.randomise(frozen, whole, "uniform", 0), whole, 9) is frozen
    assert coverage(bulk.freeze(frozen, whole, False), whole).frozen_count == 0
