import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnstudio.document.document import Document
from nnstudio.document.examples import load_example
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.network import bulk
from nnstudio.network.building import dense
from nnstudio.network.parts import Annotation, Bias, Edge, Neuron, WholeLayer, value_of
from nnstudio.ui import operations
from nnstudio.ui.canvas.minimap import minimap_rect
from nnstudio.ui.canvas.palette import Palette
from nnstudio.ui.canvas.spots import Role, Spot

SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_a_box_selects_neurons_layers_or_edges(hand):
    frame = hand.scene.frames[1]
    hand.drag(frame.topLeft() - QPointF(6, 6), frame.bottomRight() + QPointF(12, 6))
    assert hand.editor.selection == (WholeLayer(1),)
    hand.press("Esc")
    hand.drag(frame.topLeft() - QPointF(6, 6), hand.at(Neuron(1, 0)) + QPoint(9, 9))
    assert hand.editor.selection == (Neuron(1, 0),)
    hand.click(Neuron(0, 1), SHIFT)
    assert hand.editor.selection == (Neuron(1, 0), Neuron(0, 1))
    hand.drag(hand.gap(2) + QPointF(-4, 125), hand.gap(2) + QPointF(4, -80))
    assert set(hand.editor.selection) == {Edge(1, 2, 0, 0), Edge(1, 2, 1, 0)}


def test_dragging_a_label_changes_the_weight_live_in_one_undo_step(hand):
    edge = Edge(1, 2, 1, 0)
    label = hand.at(Spot(Role.WEIGHT, edge))
    let_go = hand.hold(label, label + QPoint(30, 0))
    assert value_of(hand.editor.network, edge) == -1.7
    assert "−1.7" in [each.text for each in hand.canvas.stage.emphasis.labels]
    let_go()
    hand.press("Ctrl+Z")
    assert value_of(hand.editor.network, edge) == -2
    assert hand.editor.history.undo_label is None


def test_plus_and_minus_change_all_selected_weights(hand):
    hand.click(Spot(Role.WEIGHT, Edge(1, 2, 0, 0)))
    hand.click(Spot(Role.BIAS, Bias(1, 1)), SHIFT)
    for keys in ("+", "+", "-"):
        hand.press(keys)
    assert value_of(hand.editor.network, Edge(1, 2, 0, 0)) == 1.1
    assert value_of(hand.editor.network, Bias(1, 1)) == -0.9


def test_a_neuron_dropped_on_another_layer_moves_there_with_its_bias(hand):
    hand.editor.open(load_example("by-hand-3-wide"))
    before = hand.editor.network
    let_go = hand.hold(Neuron(1, 1), hand.at(Neuron(2, 2)) + QPoint(0, 12))
    assert hand.editor.network is before
    assert "into layer B" in hand.window.status.message.text()
    let_go()
    after = hand.editor.network
    assert after.sizes == (3, 2, 4, 3, 3)
    assert after.layers[2].bias.tolist() == [0, -1, 0, 3]
    assert np.array_equal(after.connection(0, 1).weights, before.connection(0, 1).weights[:, ::2])
    assert hand.editor.selection == (Neuron(2, 3),)


def test_a_neuron_dropped_in_a_gap_starts_a_layer(hand):
    hand.drag(Neuron(1, 1), hand.gap(2))
    network = hand.editor.network
    assert network.sizes == (2, 1, 1, 1)
    assert (network.layers[2].activation, network.layers[2].bias.tolist()) == ("relu", [-1])


@pytest.mark.parametrize(
    ("layer", "slot", "sizes"), [(1, 3, (2, 4, 3, 5, 1)), (3, 1, (2, 5, 3, 4, 1))]
)
def test_a_layer_dropped_in_a_gap_is_reordered_and_rejoined(hand, layer, slot, sizes):
    hand.editor.open(Document(dense([2, 3, 4, 5, 1])))
    hand.drag(WholeLayer(layer), hand.gap(slot))
    network = hand.editor.network
    assert network.sizes == sizes
    assert sorted(each.ends for each in network.connections) == [(0, 1), (1, 2), (2, 3), (3, 4)]


def test_a_drag_snaps_into_line_and_keys_nudge(hand):
    hand.drag(Neuron(2, 0), QPoint(hand.at(Neuron(2, 0)).x() + 3, hand.at(Neuron(1, 0)).y() + 4))
    boxes = hand.scene.diagram.boxes
    assert boxes[2].centres[0, 1] == boxes[1].centres[0, 1]
    hand.press("Alt+Shift+Down")
    assert hand.scene.diagram.boxes[2].centres[0, 1] == boxes[1].centres[0, 1] + 10


def test_a_note_is_dropped_typed_moved_saved_and_deleted(hand):
    hand.drag_in("note", QPoint(20, 20))
    hand.type("Try <b>x = 2</b>")
    (note,) = hand.editor.document.layout.notes
    assert note.text == "Try <b>x = 2</b>"
    start = hand.scene.rect_of(Annotation(note.key)).center()
    hand.drag(start, start + QPointF(0, 60))
    (saved,) = loads(dumps(hand.editor.document)).layout.notes
    assert (saved.text, saved.x) == (note.text, note.x)
    assert saved.y > note.y
    hand.press("Del")
    assert not hand.scene.notes


def test_the_keyboard_alone_reaches_and_types_a_weight(hand):
    for keys in ("Right", "Right", "Down", "E", "E", "Return"):
        hand.press(keys)
    hand.type("5")
    assert value_of(hand.editor.network, Edge(0, 1, 1, 1)) == 5


def test_pointing_at_a_neuron_brings_out_its_edges_alone(hand):
    other = hand.at(Edge(1, 2, 1, 0))
    before = hand.colour_at(other)
    hand.hover(Neuron(1, 0))
    labelled = {label.spot.part for label in hand.canvas.stage.emphasis.labels}
    assert labelled == {Edge(0, 1, 0, 0), Edge(0, 1, 1, 0), Edge(1, 2, 0, 0)}
    assert hand.colour_at(other).lightness() > before.lightness() + 20


def test_frozen_weights_are_marked(hand):
    network = bulk.freeze(hand.editor.network, [Edge(1, 2, 0, 0)])
    hand.editor.open(Document(network))
    assert ["❄" in label.text for label in hand.scene.labels].count(True) == 1


def test_a_dense_connection_shows_its_strongest_edges_and_says_so(hand):
    hand.editor.open(Document(dense([784, 128, 64, 10])))
    (strand,) = [each for each in hand.scene.strands if each.ends == (0, 1)]
    sizes = np.sort(np.abs(hand.editor.network.connection(0, 1).weights), axis=None)
    assert np.array_equal(np.sort(np.abs(strand.weights)), sizes[-len(strand) :])
    assert f"{len(strand):,} of 100,352 shown" in [each.text for each in hand.scene.captions]
    hand.wheel(Neuron(0, 400), 14, Qt.KeyboardModifier.ControlModifier)
    assert 400 in hand.scene.visible_neurons[0]


def test_the_view_follows_a_deep_pass_and_the_minimap_moves_it(hand, qtbot):
    hand.editor.open(Document(dense([4] + [6] * 100 + [2])))
    assert 101 not in hand.scene.visible_layers
    hand.press("End")
    qtbot.waitUntil(lambda: 101 in hand.scene.visible_layers)
    QTest.mouseClick(
        hand.canvas, Qt.MouseButton.LeftButton, pos=minimap_rect(hand.scene).center().toPoint()
    )
    assert 50 in hand.scene.visible_layers
    hand.press("F")
    assert minimap_rect(hand.scene).isEmpty()


def test_a_note_added_by_a_click_leaves_the_whole_network_in_view(hand):
    for text in ("Work out each weighted sum before you step on", "Due on Friday"):
        hand.canvas.add("note")
        hand.type(text)
    first, second = hand.scene.notes.values()
    assert not first.intersects(second)
    assert all(map(hand.scene.area.contains, (first, second, *hand.scene.frames)))


def test_a_deep_network_that_was_fitted_stays_fitted_when_the_window_changes(hand):
    hand.editor.open(Document(dense([4] + [6] * 100 + [2])))
    hand.press("F")
    hand.window.resize(1400, 760)
    QApplication.processEvents()
    assert len(hand.scene.visible_layers) == 102


def test_another_button_does_not_drop_what_is_dragged_from_the_palette(hand):
    entry = hand.window.findChild(Palette).entries["relu"]
    let_go = hand.hold(None, hand.gap(2), widget=entry)
    QTest.mouseClick(entry, Qt.MouseButton.MiddleButton)
    assert hand.editor.network.sizes == (2, 2, 1)
    let_go()
    assert len(hand.editor.network.sizes) == 4


def test_a_first_name_beside_a_tall_network_comes_into_view(hand):
    hand.editor.open(Document(dense([12, 12, 12, 12])))
    operations.rename(hand.editor, Neuron(0, 0), "rainfall in the last week")
    assert all(hand.scene.area.contains(each.rect) for each in hand.scene.captions)
