import itertools
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF

from nnstudio.document.document import Document
from nnstudio.document.examples import load_example
from nnstudio.explain.exercise import Exercise
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.timeline import Phase
from nnstudio.network.building import dense
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.parts import Edge, Neuron, value_of
from nnstudio.ui.canvas import badges, surround
from nnstudio.ui.canvas.spots import Role, Spot
from tests.support.drawn import edges_of

EDGE = Edge(1, 2, 1, 0)
GRADIENT = Quantity(Kind.GRADIENT, EDGE)


def practise(hand, network, *kinds):
    case, target = (1.0,) * network.sizes[0], (3.0,) * network.sizes[-1]
    hand.editor.open(Document(network, case=case, target=target, exercise=Exercise(hide=kinds)))


def labels(hand):
    return hand.canvas.stage.emphasis.labels


def gradient_tags(hand):
    return {each.spot.part: each for each in labels(hand) if each.text.startswith("∂")}


@pytest.mark.parametrize("sizes", [[2, 2, 1], [2, 5, 3]])
def test_a_double_click_on_a_gradient_answers_it_and_the_answer_stays(hand, sizes):
    practise(hand, dense(sizes, seed=1), Kind.GRADIENT)
    network = hand.editor.network
    right = hand.editor.document.current_descent.gradient_of(EDGE)
    hand.click(EDGE.end)
    hand.double_click(Spot.blank(GRADIENT))
    assert EDGE in gradient_tags(hand)
    hand.type(str(right))
    assert hand.editor.network is network
    assert hand.editor.document.veil.is_solved(GRADIENT)
    hand.press("Esc")
    assert float(gradient_tags(hand)[EDGE].text[2:].replace("−", "-")) == pytest.approx(
        right, abs=0.01
    )


def test_a_double_click_edits_what_was_under_its_first_click(hand):
    hand.editor.open(Document(dense([2, 5, 3], seed=1)))
    # These labels move or go as soon as the neuron is no longer selected.
    for edge in (Edge(1, 2, sender, 0) for sender in range(5)):
        hand.click(EDGE.end)
        (label,) = (each for each in labels(hand) if each.spot.part == edge)
        hand.double_click(label.rect.topLeft() + QPointF(3, 2))  # off the edge's own line
        hand.type("7")
        assert value_of(hand.editor.network, edge) == 7


def test_gradient_blanks_stand_on_their_edges_whatever_is_selected(hand):
    practise(hand, hand.editor.network, Kind.DELTA, Kind.GRADIENT)
    at_rest = gradient_tags(hand)
    assert set(at_rest) == set(edges_of(hand.editor.network))
    for part in (EDGE, EDGE.end):
        hand.editor.select([part])
        assert gradient_tags(hand)[EDGE] == at_rest[EDGE]


def test_enter_on_an_edge_answers_its_gradient_and_its_label_still_edits_the_weight(hand):
    practise(hand, hand.editor.network, Kind.GRADIENT)
    hand.editor.select([EDGE])
    hand.press("Return")
    hand.type("99")
    assert hand.editor.document.veil.attempt(GRADIENT) == 99
    hand.double_click(Spot(Role.WEIGHT, EDGE))
    hand.type("4")
    assert value_of(hand.editor.network, EDGE) == 4


def test_the_field_for_an_activation_leaves_the_sum_in_view(hand):
    practise(hand, hand.editor.network, Kind.ACTIVATION)
    rect = hand.scene.neuron_rect(Neuron(1, 0))
    hand.click(rect.center() + QPointF(12, 0))
    assert QRectF(hand.canvas.in_place.field.geometry()).left() >= rect.center().x() - 2


@pytest.mark.parametrize("sizes", [[2, 2, 1], [2, 3, 2]])
def test_every_backward_step_labels_the_weights_that_it_uses(hand, sizes):
    network = dense(sizes, seed=1)
    hand.editor.open(Document(network, case=(0.5, -0.8), target=(1.0,) * sizes[-1]))
    stepper, seen = hand.window.stepper, set()
    for position, step in enumerate(stepper.timeline):
        if step.phase not in (Phase.DELTA, Phase.GRADIENT, Phase.UPDATE):
            continue
        stepper.seek(position)
        seen.add(step.phase)
        neuron = Neuron(step.layer, step.neuron)
        for edge, weight in edges_of(network).items():
            if neuron == (edge.start if step.phase is Phase.DELTA else edge.end):
                texts = [each.text for each in labels(hand) if each.spot.part == edge]
                assert len(texts) == 1 + (step.phase is Phase.GRADIENT), (step, edge)
                old, *new = texts[0].replace("−", "-").split(" → ")
                assert float(old) == pytest.approx(weight, abs=0.005)
                assert len(new) == (step.phase is Phase.UPDATE)
        for one, other in itertools.combinations(labels(hand), 2):
            assert not one.rect.intersects(other.rect)
    assert len(seen) == 3


def test_errors_and_gradients_look_different_and_the_legend_names_them(hand, monkeypatch):
    written = []
    monkeypatch.setattr(surround, "draw_centred", lambda _, __, text, *___: written.append(text))
    hand.editor.open(replace(load_example("xor"), target=()))
    hand.canvas.grab()
    assert not any("∂" in text for text in written)
    practise(hand, hand.editor.network, Kind.DELTA, Kind.GRADIENT)
    fills = {
        each.text[0]: hand.colour_at(QPointF(each.rect.left() + 3, each.rect.center().y()))
        for each in labels(hand)
    }
    assert fills["∂"].lightness() > fills["δ"].lightness() + 50
    assert {"error ∂L/∂z", "gradient ∂L/∂w"} <= set(written)


def test_the_target_stays_in_view_while_an_outputs_error_is_asked_for(hand):
    practise(hand, hand.editor.network, Kind.DELTA)
    output = Neuron(2, 0)
    target, blank = (each for each in labels(hand) if each.spot.part == output)
    assert (target.text, blank.text) == ("y 3", "δ ?")
    assert target.rect.right() < blank.rect.left() < blank.rect.right() < hand.canvas.width()
    hand.click(blank.spot)
    hand.type(str(hand.editor.document.current_descent.delta[2][0, 0]))
    assert hand.editor.document.veil.is_solved(Quantity(Kind.DELTA, output))
    assert "y 3" in [each.text for each in labels(hand)]


def test_errors_that_cancel_leave_0_on_the_tags(hand):
    layers = (Layer(1), Layer(1), Layer(3, "softmax", np.array([0.0, 1.0, -1.0])))
    network = Network(layers, (Connection.of(0, 1, [[0]]), Connection.of(1, 2, [[-2, -2, -2]])))
    hand.editor.open(Document(network, case=(1.0,), target=(0.0, 1.0, 0.0)))
    assert 0 < abs(hand.editor.document.current_descent.delta[1][0, 0]) < 1e-15
    scene, first = hand.scene, hand.scene.strands[0]
    assert "δ 0" in [each.text for each in badges.beside_neurons(scene, (0, 1, 3))]
    tags = badges.gradients(scene, first) + badges.new_weights(scene, first)
    assert [text for _, text in tags] == ["∂ 0", "0 → 0"]
