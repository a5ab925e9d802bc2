import numpy as np
import pytest
from hypothesis import given

from nnstudio.explain.timeline import Grain, Phase, Step, Timeline
from nnstudio.network.building import dense
from nnstudio.network.parts import Edge
from nnstudio.network.reshaping import add_neuron, insert_layer, remove_layer, remove_neurons
from tests.support.networks import networks, quick

NETWORK = dense([3, 2, 2], output="softmax")


def test_softmax_needs_all_its_sums_before_any_activation():
    order = [(s.phase.value, s.layer, s.neuron) for s in Timeline(NETWORK, Grain.NEURON)]
    assert order == [
        ("input", 0, None),
        *[("sum", 1, 0), ("activate", 1, 0), ("sum", 1, 1), ("activate", 1, 1)],
        *[("sum", 2, 0), ("sum", 2, 1), ("activate", 2, 0), ("activate", 2, 1)],
    ]


@pytest.mark.parametrize("grain", Grain)
def test_what_is_known_is_what_the_steps_so_far_computed(grain):
    timeline = Timeline(NETWORK, grain)
    tally = [[3, 3], [0, 0], [0, 0]]
    for position, step in enumerate(timeline):
        if position and step.term is None:
            tally[step.layer][step.phase is Phase.ACTIVATE] += 2 if step.neuron is None else 1
        assert [list(step.known(NETWORK, at)) for at in range(3)] == tally
        assert timeline.position_of(step) == position
    assert tally == [[3, 3], [2, 2], [2, 2]]


@pytest.mark.parametrize("sizes", [[], [3]])
def test_a_network_without_a_second_layer_has_nothing_to_compute(sizes):
    assert list(Timeline(dense(sizes), Grain.NEURON)) == [Step(Phase.INPUT, 0)]


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        (add_neuron(NETWORK, 1, 0), Step(Phase.ACTIVATE, 1, 2)),
        (insert_layer(NETWORK, 1, 4), Step(Phase.ACTIVATE, 2, 1)),
        (remove_neurons(NETWORK, 1, [1]), Step(Phase.ACTIVATE, 1, 0)),
        (remove_layer(NETWORK, 1), Step(Phase.SUM, 1, 0)),
        (remove_layer(NETWORK, 0), Step(Phase.INPUT, 0)),
    ],
)
def test_a_step_follows_its_neuron_through_a_change_of_shape(edited, expected):
    timeline = Timeline(edited, Grain.NEURON)
    assert timeline[timeline.follow(Step(Phase.ACTIVATE, 1, 1), NETWORK)] == expected


@quick
@given(networks())
def test_by_product_every_edge_has_one_step_each_way(network):
    timeline = Timeline(network, Grain.PRODUCT, backward=True)
    edges = sorted(
        Edge(*each.ends, *ends)
        for each in network.connections
        for ends in np.argwhere(each.present).tolist()
    )
    for phase in (Phase.SUM, Phase.GRADIENT):
        met = (step.edge(network) for step in timeline if step.phase is phase)
        assert sorted(filter(None, met)) == edges
    assert [timeline.position_of(step) for step in timeline] == list(range(len(timeline)))


def test_the_backward_part_runs_from_the_last_layer_to_the_first():
    timeline = Timeline(NETWORK, Grain.LAYER, backward=True)
    steps = list(timeline)[timeline.turn :]
    assert [(s.phase, s.layer, s.known_deltas(NETWORK, 1)) for s in steps] == [
        ("loss", 2, 0),
        *[("delta", 2, 0), ("gradient", 2, 0), ("delta", 1, 2), ("gradient", 1, 2)],
        *[("update", 1, 2), ("update", 2, 2), ("outcome", 2, 2)],
    ]


def test_a_million_products_are_counted_without_being_listed():
    network = dense([1000, 999])
    timeline = Timeline(network, Grain.PRODUCT)
    assert timeline.last == 999 * 1002
    assert timeline[timeline.last - 2].edge(network) == Edge(0, 1, 999, 998)
