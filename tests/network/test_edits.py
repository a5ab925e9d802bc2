import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnstudio.errors import StudioError
from nnstudio.network import edits, reshaping
from nnstudio.network.building import dense
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.naming import Names
from nnstudio.network.parts import Bias, Edge, Neuron, Renumbering, value_of
from tests.support.networks import contents, networks, quick, weights_by_key

CHOICE = st.integers(0, 11)


def without(weights, keys):
    return {ends: weight for ends, weight in weights.items() if not set(ends) & set(keys)}


@quick
@given(networks(), CHOICE, st.integers(1, 6))
def test_resizing_keeps_all_other_weights(network, choice, size):
    at = choice % len(network.layers)
    resized = reshaping.resize_layer(network, at, size, seed=0)
    changed = set(network.layers[at].neuron_keys) ^ set(resized.layers[at].neuron_keys)
    assert resized.sizes[at] == size
    assert len(changed) == abs(size - network.sizes[at])
    assert without(weights_by_key(resized), changed) == without(weights_by_key(network), changed)


@quick
@given(networks(), CHOICE, CHOICE)
def test_removing_a_new_neuron_gives_the_old_network(network, choice, place):
    at = choice % len(network.layers)
    index = place % (network.sizes[at] + 1)
    grown = reshaping.add_neuron(network, at, index, seed=0)
    assert contents(reshaping.remove_neurons(grown, at, [index])) == contents(network)


@quick
@given(networks(), CHOICE)
def test_an_inserted_layer_replaces_only_the_direct_connection(network, choice):
    at = choice % (len(network.layers) + 1)
    grown = reshaping.insert_layer(network, at, 2, seed=0)
    is_inside = 0 < at < len(network.layers)
    kept = weights_by_key(edits.disconnect(network, at - 1, at) if is_inside else network)
    assert without(weights_by_key(grown), grown.layers[at].neuron_keys) == kept


@quick
@given(networks(), CHOICE)
def test_removing_a_layer_keeps_the_weights_that_avoid_it(network, choice):
    at = choice % len(network.layers)
    kept = without(weights_by_key(network), network.layers[at].neuron_keys)
    assert kept.items() <= weights_by_key(reshaping.remove_layer(network, at, seed=0)).items()


def test_removing_a_layer_joins_its_neighbours():
    assert reshaping.remove_layer(dense([2, 3, 4]), 1).weight_count == 8


def test_setting_a_weight_leaves_the_original_and_shares_the_rest():
    network, edge = dense([2, 3, 1]), Edge(0, 1, 1, 2)
    before = contents(network)
    edited = edits.set_value(network, edge, 7)
    assert value_of(edited, edge) == 7
    assert np.count_nonzero(edited.connections[0].weights != network.connections[0].weights) == 1
    assert edited.connections[1] is network.connections[1]
    assert contents(network) == before


def test_single_edges_come_and_go():
    skip = Edge(0, 2, 1, 0)
    network = edits.add_edges(dense([2, 3, 1]), [skip])
    assert (value_of(network, skip), value_of(network, Edge(0, 2, 0, 0))) == (1, None)
    assert value_of(edits.connect(network, 0, 2, seed=0), skip) == 1
    assert edits.remove_edges(network, [skip]).connection(0, 2) is None


def test_a_shared_bias_starts_as_the_mean():
    network = edits.set_value(dense([1, 2]), Bias(1, 0), 3)
    assert value_of(edits.set_bias_kind(network, 1, "shared"), Bias(1, 1)) == 1.5


@pytest.mark.parametrize("value", [0.1, 1e308])
def test_equal_biases_are_shared_exactly(value):
    network = Network((Layer(1), Layer(3, bias=[value] * 3)))
    assert value_of(edits.set_bias_kind(network, 1, "shared"), Bias(1, 0)) == value


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda network: edits.add_edges(network, [Edge(1, 0, 0, 0)]), "backward"),
        (lambda network: edits.add_edges(network, [Edge(1, 1, 0, 1)]), "one layer"),
        (lambda network: edits.set_value(network, Edge(0, 1, 0, 0), np.inf), "finite"),
        (lambda network: edits.set_activation(network, 0, "relu"), "input layer"),
        (lambda network: reshaping.resize_layer(network, 1, 10**9), "1 to 4,096"),
        (lambda network: reshaping.remove_layer(network, -1), "no layer -1"),
        (lambda network: reshaping.insert_layer(network, 3, 1), "no layer 3"),
        (lambda network: Connection.of(0, 1, [[1], [1, 2]]), "rows of numbers"),
    ],
)
def test_impossible_edits_are_refused(edit, message):
    with pytest.raises(StudioError, match=message):
        edit(dense([2, 2]))


def test_parts_are_followed_through_an_edit():
    network = dense([2, 3, 1])
    follow = Renumbering(network, reshaping.remove_neurons(network, 1, [0])).follow
    assert follow(Edge(0, 1, 1, 2)) == Edge(0, 1, 1, 1)
    assert follow(Neuron(1, 0)) is None


def test_a_half_built_network_says_what_it_lacks():
    network = dense([2, 3, 1])
    assert Names(network).what_is_missing() is None
    assert "Nothing leaves layer A" in Names(edits.disconnect(network, 1, 2)).what_is_missing()
