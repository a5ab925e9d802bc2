import pytest

from nnstudio.explain.timeline import START, Grain, Phase, Step, Timeline
from nnstudio.network.building import dense
from nnstudio.network.reshaping import add_neuron, insert_layer, remove_layer, remove_neurons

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
        if position:
            tally[step.layer][step.phase is Phase.ACTIVATE] += 2 if step.neuron is None else 1
        assert [list(step.known(NETWORK, at)) for at in range(3)] == tally
        assert timeline.position_of(step) == position
    assert tally == [[3, 3], [2, 2], [2, 2]]


@pytest.mark.parametrize("sizes", [[], [3]])
def test_a_network_without_a_second_layer_has_nothing_to_compute(sizes):
    assert list(Timeline(dense(sizes), Grain.NEURON)) == [START]


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        (add_neuron(NETWORK, 1, 0), Step(Phase.ACTIVATE, 1, 2)),
        (insert_layer(NETWORK, 1, 4), Step(Phase.ACTIVATE, 2, 1)),
        (remove_neurons(NETWORK, 1, [1]), Step(Phase.ACTIVATE, 1, 0)),
        (remove_layer(NETWORK, 1), Step(Phase.SUM, 1, 0)),
        (remove_layer(NETWORK, 0), START),
    ],
)
def test_a_step_follows_its_neuron_through_a_change_of_shape(edited, expected):
    timeline = Timeline(edited, Grain.NEURON)
    assert timeline[timeline.follow(Step(Phase.ACTIVATE, 1, 1), NETWORK)] == expected
