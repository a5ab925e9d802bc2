import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, given, settings

import nnstudio
from nnstudio.document.document import Document
from nnstudio.document.lessons import practice
from nnstudio.errors import StudioError
from nnstudio.explain.exercise import Exercise
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.slips import hint
from nnstudio.network import reshaping
from nnstudio.network.building import dense
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.parts import Bias, Edge, Neuron, value_of
from tests.support.networks import contents, networks

Z1, A2 = Quantity(Kind.SUM, Neuron(1, 0)), Quantity(Kind.ACTIVATION, Neuron(1, 1))
FORWARD = (Kind.SUM, Kind.ACTIVATION)


@pytest.fixture
def lesson():
    """z = (18, −7), a = (18, 0), and the output is 36. With a target of 30, its δ is 12."""
    layers = (Layer(2), Layer(2, "relu", np.array([1.0, 4.0])), Layer(1))
    weights = (Connection.of(0, 1, [[1, -1], [5, -3]]), Connection.of(1, 2, [[2], [7]]))
    return Document(Network(layers, weights), case=(2.0, 3.0), target=(30.0,))


def test_blanks_come_in_the_order_of_the_arithmetic(lesson):
    veil = practice.begin(lesson, Kind, [Edge(0, 1, 1, 1)]).veil
    blanks = list(veil.blanks())
    values = [veil.marker.truth(each) for each in blanks]
    assert values == [18, 18, -3, 0, 36, 36, 12, 216, 0, 24, 0, 48, 72, 0, 0]
    assert veil.blank_count == len(blanks)
    assert all(map(veil.hides, [*blanks, Quantity(Kind.GRADIENT, Bias(1, 0))]))
    assert list(veil.blanks(blanks[3])) == blanks[4:] + blanks[:4]
    assert list(veil.blanks(blanks[3], -1)) == (blanks[3:] + blanks[:3])[::-1]
    assert veil.hidden_neurons(Kind.SUM, 1).tolist() == [True, False]
    assert not veil.hidden_neurons(Kind.ACTIVATION, 0).any()


def test_an_answer_lasts_until_its_number_changes(lesson):
    wrong = practice.answer(practice.begin(lesson, FORWARD), Z1, 17)
    assert (wrong.veil.hides(Z1), wrong.veil.attempt(Z1)) == (True, 17)
    right = practice.answer(wrong, Z1, 18)
    assert (right.veil.hides(Z1), right.veil.attempt(Z1)) == (False, None)
    assert right.with_input(0, 5.0).veil.hides(Z1)
    assert practice.start_over(right).veil.hides(Z1)


@pytest.mark.parametrize(
    ("quantity", "answer", "words"),
    [
        (Z1, 17, "forget the bias"),
        (Z1, 0, "wrong way round"),
        (Z1, -18, "Check the sign"),
        (Z1, 500, "Multiply each"),
        (A2, -7, "apply ReLU"),
        (Quantity(Kind.SUM, Neuron(2, 0)), -13, "not its sums"),
        (Quantity(Kind.DELTA, Neuron(2, 0)), -12, "not y − a"),
        (Quantity(Kind.DELTA, Neuron(2, 0)), 6, "factor"),
        (Quantity(Kind.DELTA, Neuron(1, 1)), 84, "slope at this"),
        (Quantity(Kind.GRADIENT, Edge(1, 2, 0, 0)), 24, "not by the weight"),
        (Quantity(Kind.WEIGHT, Edge(0, 1, 1, 1)), -9, "That is the product"),
    ],
)
def test_the_usual_slips_are_named(lesson, quantity, answer, words):
    veil = practice.begin(lesson, Kind).veil
    assert not veil.marker.accepts(quantity, answer)
    assert words in hint(veil, lesson.names, quantity, answer)


def test_rounded_values_may_be_carried_forward():
    weights = (Connection.of(0, 1, [[1]]), Connection.of(1, 2, [[30]]))
    network = Network((Layer(1), Layer(1, "sigmoid"), Layer(1)), weights)
    marker = practice.begin(Document(network), FORWARD).veil.marker
    answers = (21.88, 21.9, 21.93, 21.95)  # 30 × 0.73 = 21.9, and exactly it is 21.93…
    verdicts = [marker.accepts(Quantity(Kind.SUM, Neuron(2, 0)), each) for each in answers]
    assert verdicts == [False, True, True, False]


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(networks())
def test_what_is_visible_determines_every_hidden_weight(network):
    document = practice.variant(Document(network, exercise=Exercise(FORWARD)), 1)
    assume(document.names.what_is_missing() is None)
    veil = practice.begin(document, (*FORWARD, Kind.WEIGHT)).veil
    network, trace = document.network, document.current_trace
    assert veil.hidden_weights
    a = [np.array(document.case)]
    for at, layer in enumerate(network.layers[1:], 1):
        z = np.array([layer.bias_of(index) or 0.0 for index in range(layer.size)])
        hidden = [edge for edge in veil.hidden_weights if edge.target == at]
        for connection in network.incoming(at):
            visible = connection.weights.copy()
            for edge in hidden:
                if edge.source == connection.source:
                    visible[edge.sender, edge.receiver] = 0
            z += a[connection.source] @ visible
        for edge in hidden:
            assert not veil.hides(Quantity(Kind.SUM, edge.end))
            given_sum = trace.z[at][0, edge.receiver]
            found = (given_sum - z[edge.receiver]) / a[edge.source][edge.sender]
            assert found == pytest.approx(value_of(network, edge))
            z[edge.receiver] = given_sum
        a.append(layer.function(z, layer.effective_alpha))


@pytest.mark.parametrize(
    ("edges", "words"),
    [([Edge(1, 2, 1, 0)], "carries 0"), ([Edge(0, 1, 0, 0), Edge(0, 1, 1, 0)], "only one")],
)
def test_an_undetermined_weight_is_refused(lesson, edges, words):
    with pytest.raises(StudioError, match=words):
        practice.begin(lesson, [Kind.WEIGHT], edges)


def test_gradients_need_a_target(lesson):
    with pytest.raises(StudioError, match="need a target"):
        practice.begin(replace(lesson, target=()), [Kind.DELTA])


@pytest.mark.parametrize("sizes", [[1, 1, 1, 1, 1], [3, 3, 3, 3, 2]])
def test_variants_are_small_alive_and_repeatable(sizes):
    document = Document(dense(sizes), target=(0.0,) * sizes[-1])
    document = practice.begin(document, FORWARD)
    seen = set()
    for seed in range(1, 16):
        variant = practice.variant(document, seed)
        weights = np.concatenate([each.weights.ravel() for each in variant.network.connections])
        assert set(weights) | set(variant.case) <= {-2, -1, 1, 2, 3}
        assert all(a.any() for a in variant.current_trace.a)
        assert all(delta.any() for delta in variant.current_descent.delta[1:])
        seen.add((*weights, *variant.case))
    assert len(seen) > 12
    assert contents(practice.variant(variant, 15).network) == contents(variant.network)


def test_an_exercise_follows_a_change_of_shape(lesson):
    document = practice.begin(lesson, (*FORWARD, Kind.WEIGHT), [Edge(0, 1, 1, 1)])
    document = practice.answer(practice.answer(document, Z1, 18), A2, 0)
    smaller = document.with_network(reshaping.remove_neurons(document.network, 1, [0]))
    assert smaller.veil.hidden_weights == {Edge(0, 1, 1, 0)}
    assert list(smaller.veil.answers) == [Quantity(Kind.ACTIVATION, Neuron(1, 0))]
    assert not document.with_network(Network()).veil.hides_any()


def test_an_exercise_is_saved_with_its_answers(lesson, tmp_path):
    document = practice.show(practice.answer(practice.begin(lesson, Kind), A2, 5), A2)
    document.save(tmp_path / "a.json")
    assert nnstudio.load(tmp_path / "a.json").exercise == document.exercise


@pytest.mark.parametrize(
    ("exercise", "words"),
    [
        ({}, "exercise.hide"),
        ({"hide": ["weight"], "weights": [[0, 1, 9, 0]]}, r"weights\[0\] is not an edge"),
        ({"hide": ["weight"], "weights": [[0, 1, 0, 0], [0, 1, 1, 0]]}, "second hidden"),
        (
            {
                "hide": ["sum"],
                "answers": [{"kind": "sum", "at": [1], "value": 1, "verdict": "right"}],
            },
            r"answers\[0\]",
        ),
    ],
)
def test_an_exercise_that_does_not_fit_is_refused(lesson, tmp_path, exercise, words):
    path = tmp_path / "a.json"
    lesson.save(path)
    path.write_text(json.dumps({**json.loads(path.read_text()), "exercise": exercise}))
    with pytest.raises(StudioError, match=words):
        nnstudio.load(path)
