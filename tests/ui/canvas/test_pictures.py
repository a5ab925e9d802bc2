from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, QPointF

import nnstudio
from nnstudio.network import edits
from nnstudio.network.parts import Edge, Neuron, WholeLayer
from nnstudio.ui.canvas.spots import Role, Spot


def leaning(hand, point):
    """Positive where the canvas is blue, negative where it is orange."""
    colour = hand.colour_at(point)
    return colour.blue() - colour.red()


def test_a_neurons_map_shows_what_it_computes_and_follows_its_weights(hand):
    document = nnstudio.network_for("circle", hidden=[2])
    network = edits.set_activation(document.network, 1, "tanh")
    network = edits.set_value(network, Edge(0, 1, 0, 0), 0)
    for weight in (3, -3):  # the neuron is tanh(weight · x₂), and x₂ points up
        hand.editor.open(
            replace(document, network=edits.set_value(network, Edge(0, 1, 1, 0), weight))
        )
        centre = hand.at(Neuron(1, 0))
        assert leaning(hand, centre - QPoint(0, 15)) * weight > 100
        assert leaning(hand, centre + QPoint(0, 15)) * weight < -100


def test_pointing_at_a_neuron_enlarges_its_map(hand):
    hand.editor.open(nnstudio.network_for("circle", hidden=[3]))
    card = hand.at(Neuron(0, 0)) + QPoint(45, 110)
    before = leaning(hand, card)
    hand.hover(Neuron(0, 0))
    assert leaning(hand, card) > before + 40  # x₁ is positive on the right


def test_drawing_on_the_picture_sets_the_input_live_in_one_undo_step(hand):
    hand.editor.open(nnstudio.network_for("digits", hidden=[8]))
    hand.click(Spot(Role.CLEAR, WholeLayer(0)))
    blank = hand.editor.document
    assert not any(blank.current_case)
    let_go = hand.hold(Neuron(0, 8 + 3), QPointF(hand.at(Neuron(0, 6 * 8 + 3))))
    pixels = np.reshape(hand.editor.document.current_case, (8, 8))
    assert pixels[1:7, 3].tolist() == [16] * 6
    assert not pixels[:, 5:].any()
    assert not np.allclose(hand.editor.document.current_trace.a[-1], blank.current_trace.a[-1])
    let_go()
    assert leaning(hand, Neuron(0, 3 * 8 + 3)) > 100
    hand.press("Ctrl+Z")
    assert not any(hand.editor.document.current_case)
