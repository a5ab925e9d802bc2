import itertools

from hypothesis import given
from hypothesis import strategies as st

from nnstudio.network.moves import move_layer, move_neurons, split_off_neurons
from nnstudio.network.parts import Neuron
from tests.support.networks import contents, networks, weights_by_key


def keys_of(network):
    return [list(layer.neuron_keys) for layer in network.layers]


def labels_by_key(network):
    pairs = (zip(each.neuron_keys, each.labels, strict=True) for each in network.layers)
    return dict(itertools.chain(*pairs))


def draw_neurons(data, network, besides=None):
    """Some neurons, and their keys."""
    keys = keys_of(network)
    pool = [
        Neuron(at, i) for at, each in enumerate(keys) if at != besides for i in range(len(each))
    ]
    neurons = sorted(data.draw(st.sets(st.sampled_from(pool), min_size=1, max_size=4)))
    return neurons, [keys[each.layer][each.index] for each in neurons]


def keys_without(network, moved):
    return [[key for key in layer if key not in moved] for layer in keys_of(network)]


def check_bystanders(before, after, moved, parted=()):
    """Names all stay, and so does each edge between unmoved neurons that were not parted."""
    assert labels_by_key(after) == labels_by_key(before)
    now = weights_by_key(after)
    for ends, weight in weights_by_key(before).items():
        if not set(ends) & set(moved) and ends not in parted:
            assert now[ends] == weight
    assert after.layers[0].bias is None


def pairs_across(network, slot):
    keys = keys_of(network)
    return set(itertools.product(keys[slot - 1], keys[slot])) if 0 < slot < len(keys) else set()


@given(networks(), st.data())
def test_a_moved_layer_is_joined_to_its_new_neighbours_and_the_rest_is_kept(network, data):
    count = len(network.layers)
    layer, slot = data.draw(st.integers(0, count - 1)), data.draw(st.integers(0, count))
    after = move_layer(network, layer, slot, 0)
    if slot in (layer, layer + 1):
        assert after is network
        return
    keys = keys_of(network)
    moved = keys[layer]
    expected = [k for k in keys[:slot] if k != moved] + [moved]
    expected += [k for k in keys[slot:] if k != moved]
    assert keys_of(after) == expected
    place = expected.index(moved)
    for source in {place - 1, place} & set(range(count - 1)):
        assert after.connection(source, source + 1)
    check_bystanders(network, after, moved, pairs_across(network, slot))
    assert contents(after) == contents(move_layer(network, layer, slot, 0))


@given(networks(), st.data())
def test_moved_neurons_arrive_in_order_and_the_rest_is_kept(network, data):
    layer = data.draw(st.integers(0, len(network.layers) - 1))
    index = data.draw(st.integers(0, network.sizes[layer]))
    neurons, moved = draw_neurons(data, network, besides=layer)
    after = move_neurons(network, neurons, layer, index, 0)
    expected = keys_without(network, moved)
    expected[layer][index:index] = moved
    assert keys_of(after) == [each for each in expected if each]
    check_bystanders(network, after, moved)


@given(networks(min_layers=3), st.data())
def test_a_moved_neuron_keeps_its_bias_and_the_weights_that_still_fit(network, data):
    home, layer = data.draw(st.permutations(range(1, len(network.layers))))[:2]
    key = network.layers[home].neuron_keys[0]
    after = move_neurons(network, [Neuron(home, 0)], layer, 0, 0)
    was, now = weights_by_key(network), weights_by_key(after)
    for ends in was.keys() & now.keys():
        if key in ends and network.sizes[home] > 1:
            assert now[ends] == was[ends]
    (arrived,) = [each for each in after.layers if each.neuron_keys[0] == key]
    if arrived.bias_kind == "each":
        assert arrived.bias[0] == (network.layers[home].bias_of(0) or 0)


@given(networks(), st.data())
def test_neurons_split_off_make_a_layer_of_their_own_and_the_rest_is_kept(network, data):
    slot = data.draw(st.integers(0, len(network.layers)))
    neurons, moved = draw_neurons(data, network)
    after = split_off_neurons(network, neurons, slot, 0)
    expected = keys_without(network, moved)
    expected.insert(slot, moved)
    assert keys_of(after) == [each for each in expected if each]
    check_bystanders(network, after, moved, pairs_across(network, slot))
