import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import dumps
from nnstudio.network.parts import Bias, Edge, Neuron, WholeLayer, value_of
from nnstudio.ui.canvas.spots import Role, Spot


def weights(hand, source, target):
    return hand.editor.network.connection(source, target).weights.tolist()


def test_a_network_is_dragged_out_of_the_palette(hand):
    hand.editor.open(Document())
    hand.drag_in("neuron", QPoint(300, 200))
    hand.drag_in("neuron", Neuron(0, 0))
    hand.drag_in("tanh", hand.gap(1))
    hand.drag_in("neuron", hand.gap(2))
    network = hand.editor.network
    assert network.sizes == (2, 3, 1)
    assert network.layers[1].activation == "tanh"
    assert (network.weight_count, network.bias_count) == (9, 4)
    assert len(hand.scene.frames) == 3


def test_a_layer_dropped_between_two_replaces_their_connection_alone(hand):
    hand.drag_in("sigmoid", hand.gap(1))
    assert [each.ends for each in hand.editor.network.incoming(2)] == [(1, 2)]
    assert weights(hand, 2, 3) == [[1], [-2]]


def test_a_drop_outside_the_canvas_adds_nothing(hand):
    hand.drag_in("relu", QPoint(-60, 330))
    assert hand.editor.history.undo_label is None


def test_a_weight_is_typed_in_place_and_tab_goes_on(hand):
    hand.double_click(Edge(0, 1, 0, 0))
    hand.type("1/4", "Tab")
    hand.type("-0,5", "Tab")
    hand.type("9", "Esc")
    assert weights(hand, 0, 1) == [[0.25, 1], [-0.5, 1]]
    assert "−0.5" in [label.text for label in hand.scene.labels]


def test_a_bad_number_stays_in_the_field_and_changes_nothing(hand):
    hand.double_click(Edge(0, 1, 0, 0))
    hand.type("two")
    assert hand.canvas.in_place.field.text() == "two"
    hand.click(QPoint(5, 5))
    assert hand.canvas.in_place.field is None
    assert hand.editor.history.undo_label is None


def test_inputs_biases_and_names_are_typed_in_place(hand):
    hand.double_click(Neuron(0, 1))
    hand.type("7")
    hand.double_click(Spot(Role.BIAS, Bias(1, 1)))
    hand.type("3")
    hand.double_click(Spot(Role.NAME, WholeLayer(1)))
    QTest.keyClicks(hand.window.focusWidget(), "<b>f.p")
    hand.click(QPoint(5, 5))
    document = hand.editor.document
    assert document.current_case[1] == 7
    assert document.network.layers[1].bias.tolist() == [0, 3]
    assert "<b>f.p" in [caption.text for caption in hand.scene.captions]


def test_the_size_buttons_stay_under_the_pointer_and_keep_the_weights(hand):
    plus = hand.at(Spot(Role.LARGER, WholeLayer(1)))
    for _ in range(9):
        hand.click(plus)
    assert hand.editor.network.sizes == (2, 11, 1)
    assert weights(hand, 1, 2)[:2] == [[1], [-2]]
    hand.click(Spot(Role.SIZE, WholeLayer(1)))
    hand.type("5000")
    assert hand.editor.network.sizes == (2, 11, 1)
    assert "4,096" in hand.window.status.message.text()


def test_the_activation_is_chosen_on_the_layer(hand):
    hand.click(Spot(Role.ACTIVATION, WholeLayer(1)))
    menu = QApplication.activePopupWidget()
    (tanh,) = [each for each in menu.actions() if each.text() == "Tanh"]
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(tanh).center())
    assert hand.editor.network.layers[1].activation == "tanh"


def test_an_edge_is_deleted_and_drawn_again(hand):
    edge = Edge(1, 2, 1, 0)
    place = hand.at(edge)
    drawn = hand.colour_at(place)
    assert drawn.red() > drawn.blue() + 40  # negative is orange
    hand.click(edge)
    hand.press("Del")
    assert value_of(hand.editor.network, edge) is None
    assert hand.colour_at(place).lightness() > 215
    hand.drag(hand.rim(edge.start), edge.end)
    assert weights(hand, 1, 2) == [[1], [1]]


def test_a_skip_edge_is_drawn_and_a_backward_one_refused(hand):
    hand.drag(hand.rim(Neuron(0, 0)), Neuron(2, 0))
    assert hand.editor.network.connection(0, 2).edge_count == 1
    before = hand.editor.document
    hand.drag(hand.rim(Neuron(1, 0)), Neuron(0, 0))
    assert hand.editor.document is before
    assert "backward" in hand.window.status.message.text()


@pytest.mark.parametrize("part", [Neuron(1, 0), WholeLayer(1)])
def test_moving_changes_the_picture_alone_and_tidy_takes_it_back(hand, part):
    network, start = hand.editor.network, hand.at(part)
    hand.drag(part, start + QPoint(30, -20))
    assert (hand.at(part) - start - QPoint(30, -20)).manhattanLength() <= 3
    assert hand.editor.network is network
    hand.window.actions_by_name["tidy"].trigger()
    assert hand.at(part) == start


def test_escape_cancels_a_drag(hand):
    before = hand.editor.document
    let_go = hand.hold(WholeLayer(1), hand.at(WholeLayer(1)) + QPoint(40, 40))
    assert hand.editor.document is not before
    hand.press("Esc")
    let_go()
    assert hand.editor.document is before


def test_deleting_a_layer_joins_its_neighbours_and_undo_restores_it(hand):
    saved = dumps(hand.editor.document)
    hand.click(WholeLayer(1))
    hand.press("Backspace")
    assert (hand.editor.network.sizes, hand.editor.network.weight_count) == ((2, 1), 2)
    hand.press("Ctrl+Z")
    assert dumps(hand.editor.document) == saved


def test_zoom_is_at_the_pointer_and_fit_returns(hand):
    fitted, start = hand.scene.camera, hand.at(Neuron(1, 0))
    hand.wheel(start, 3, Qt.KeyboardModifier.ControlModifier)
    assert hand.scene.camera.zoom > 1.5 * fitted.zoom
    assert (hand.at(Neuron(1, 0)) - start).manhattanLength() <= 2
    hand.drag(QPointF(10, 10), QPointF(60, 30), button=Qt.MouseButton.MiddleButton)
    assert np.allclose((hand.at(Neuron(1, 0)) - start).toTuple(), (50, 20), atol=2)
    hand.press("F")
    assert hand.scene.camera == fitted
