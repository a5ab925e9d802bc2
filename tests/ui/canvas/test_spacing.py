from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from nnstudio.document.document import Document
from nnstudio.document.examples import load_example
from nnstudio.document.layout import Layout, Note
from nnstudio.network.building import dense
from nnstudio.ui.canvas.geometry import Diagram
from nnstudio.ui.canvas.notes import text_size
from nnstudio.ui.canvas.spots import Role
from nnstudio.ui.figures.diagram import figure_scene


@pytest.mark.parametrize("target", [(), (1.0,)])
@pytest.mark.parametrize("sizes", [[2, 2, 1], [2, 4, 1], [9, 12, 1], [40, 200, 1]])
def test_notes_keep_their_places_among_the_layers_at_any_spacing(qapp, sizes, target):
    notes = (Note("Left", -90, 0), Note("Over", 200, -200), Note("Right", 576, 0))
    document = Document(dense(sizes), layout=Layout(notes=notes), target=target)
    for diagram in (Diagram(document), figure_scene(document)[0].diagram):
        left, over, right = (rect.left() for rect in diagram.notes.values())
        first, middle, last = (box.frame for box in diagram.boxes)
        offsets = (left - first.left(), over - middle.left(), right - last.right())
        assert offsets == pytest.approx((-90, -20, 20))


@pytest.mark.parametrize("sizes", [[2, 2, 1], [3, 7, 3], [3, 10, 3], [4, 12, 12, 2], [40, 200, 1]])
def test_a_note_can_be_read_at_fit_and_is_typed_no_smaller(hand, sizes):
    hand.editor.open(Document(dense(sizes)))
    text = "Softmax turns the scores into probabilities that add up to 1."
    hand.canvas.add("note")
    hand.type(text)
    hand.press("F")
    (rect,) = hand.scene.notes.values()
    assert text_size(text, rect) >= 9
    hand.canvas.stage.zoom_by(1.6, rect.center())
    (rect,) = hand.scene.notes.values()
    hand.double_click(rect.center())
    assert QApplication.focusWidget().font().pixelSize() >= int(text_size(text, rect))
    assert QApplication.focusWidget().toPlainText() == text


def test_a_note_follows_the_pointer_among_spread_layers(hand):
    hand.editor.open(Document(dense([3, 6, 1]), target=(1.0,)))
    place = hand.gap(2)
    hand.drag_in("note", place)
    hand.type("Here")
    (rect,) = hand.scene.notes.values()
    assert (rect.topLeft() - place).manhattanLength() < 3
    by = QPointF(-230, 20)
    hand.drag(rect.center(), rect.center() + by, modifiers=Qt.KeyboardModifier.AltModifier)
    (moved,) = hand.scene.notes.values()
    assert (moved.topLeft() - rect.topLeft() - by).manhattanLength() < 3


@pytest.mark.parametrize("start", [0.2, 0.28, 0.3, 0.36, 0.5])
def test_a_network_drawn_from_left_to_right_does_not_end_against_the_edge(hand, start):
    hand.editor.open(Document())
    area = hand.scene.area
    hand.drag_in("neuron", QPointF(start * area.width(), area.center().y()))
    for _ in range(2):
        hand.drag_in("relu", hand.gap(len(hand.scene.frames)))
    left, right = hand.scene.frames[0].left(), area.right() - hand.scene.frames[-1].right()
    assert len(hand.scene.frames) == 3
    assert right >= left / 2


@pytest.mark.parametrize("example", ["by-hand-1-wide", "by-hand-2-wide", "weather"])
def test_deep_and_tall_examples_open_whole_and_legible(hand, example):
    hand.editor.open(load_example(example))
    QApplication.processEvents()
    scene = hand.scene
    assert all(map(scene.area.contains, scene.frames))
    for each in (*scene.captions, *scene.labels):
        assert "…" not in each.text
        if each.spot.role in (Role.NAME, Role.BIAS, Role.WEIGHT, Role.ACTIVATION):
            assert each.size >= (11 if example == "weather" else 10), each


def test_a_fraction_does_not_move_the_layers_of_a_deep_network(hand):
    hand.editor.open(load_example("by-hand-1-wide"))
    fractional = Diagram(replace(hand.editor.document, case=(0.25,)))
    assert fractional.bounds == hand.scene.diagram.bounds
