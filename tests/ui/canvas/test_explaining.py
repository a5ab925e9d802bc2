from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint

from nnstudio.document.examples import load_example
from nnstudio.explain.exercise import Exercise
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.timeline import Phase
from nnstudio.network.parts import Bias, Edge, Neuron, value_of
from nnstudio.ui.canvas.spots import Role, Spot
from tests.support.worked import ANSWERS


def labels(hand):
    return {(each.spot.part, each.text) for each in hand.canvas.stage.emphasis.labels}


def go_to(hand, phase, layer, neuron):
    stepper = hand.window.stepper
    steps = ((each.phase, each.layer, each.neuron) for each in stepper.timeline)
    stepper.seek(list(steps).index((phase, layer, neuron)))


def test_the_backward_pass_shows_the_published_numbers_on_the_diagram(hand):
    (case,) = next(cases for name, cases in ANSWERS.items() if "backprop" in name)
    hand.editor.open(replace(load_example("backprop"), decimals=4, target=tuple(case["target"])))
    assert (Neuron(2, 1), "y 0.99") in labels(hand)
    go_to(hand, Phase.GRADIENT, 2, 0)
    assert {(Neuron(2, 0), "δ 0.1385"), (Edge(1, 2, 0, 0), "∂ 0.0822")} <= labels(hand)
    go_to(hand, Phase.UPDATE, 2, 0)
    assert (Edge(1, 2, 0, 0), f"0.4 → {case['new_weights'][1][0][0]:.4f}") in labels(hand)


def test_a_bias_drawn_as_an_edge_is_edited_on_it(hand):
    hand.editor.open(replace(hand.editor.document, bias_nodes=True))
    assert list(hand.scene.diagram.bias_nodes) == [1]  # the output has no bias
    assert (Bias(1, 1), "−1") in labels(hand)
    hand.double_click(Spot(Role.BIAS, Bias(1, 1)))
    hand.type("4")
    assert value_of(hand.editor.network, Bias(1, 1)) == 4


def test_blanks_are_answered_on_the_canvas_and_tab_goes_on(hand):
    exercise = Exercise(hide=(Kind.ACTIVATION,))
    hand.editor.open(replace(hand.editor.document, case=(1.0, 1.0), exercise=exercise))
    first, second = (Quantity(Kind.ACTIVATION, Neuron(1, index)) for index in (0, 1))
    assert hand.colour_at(hand.at(first.part) + QPoint(12, 20)).name() == "#ffffff"
    hand.click(hand.at(first.part) + QPoint(12, 0))
    hand.type("2", "Tab")
    hand.type("5")
    veil = hand.editor.document.veil
    assert veil.is_solved(first)
    assert veil.attempt(second) == pytest.approx(5)


def test_a_hidden_weight_shows_no_number_and_is_answered_not_changed(hand):
    edge = Edge(1, 2, 1, 0)
    exercise = Exercise(hide=(Kind.WEIGHT,)).hiding([edge])
    hand.editor.open(replace(hand.editor.document, case=(1.0, 1.0), exercise=exercise))
    hand.hover(edge)
    assert (edge, "?") in labels(hand)
    assert "2" not in hand.window.status.message.text()
    hand.double_click(edge)
    assert hand.canvas.in_place.field.text() == ""
    hand.type("7")
    assert value_of(hand.editor.network, edge) == -2
    assert hand.editor.document.veil.attempt(Quantity(Kind.WEIGHT, edge)) == 7
