from collections import Counter

import pytest
from PySide6.QtCore import QPoint, Qt

from nnstudio.document.examples import load_example
from nnstudio.document.file_format.storage import dumps
from nnstudio.network.parts import Edge, Neuron, WholeLayer
from nnstudio.ui.canvas.spots import Role, Spot
from tests.support.drawn import check_canvas
from tests.support.monkey import Monkey


def play(window, example, seed, gestures):
    """Returns the labels of the steps that were undone at the end."""
    editor = window.editor
    editor.open(load_example(example))
    first, monkey = dumps(editor.document), Monkey(window, seed)
    for _ in range(gestures):
        try:
            monkey.act()
            check_canvas(window)
        except Exception as fault:
            fault.add_note(f"Gesture {len(monkey.log)}, the last of {monkey.log[-8:]}")
            raise
    last, labels = dumps(editor.document), []
    window.canvas.setFocus()
    while label := editor.history.undo_label:
        labels.append(label)
        monkey.hand.press("Ctrl+Z")
        assert len(labels) <= 10 * gestures, "Ctrl+Z does not undo"
    check_canvas(window)
    assert dumps(editor.document) == first
    for _ in labels:
        monkey.hand.press("Ctrl+Y")
    assert dumps(editor.document) == last
    return labels


@pytest.mark.parametrize("seed", [1, 2])
def test_the_scene_follows_random_gestures_and_all_of_them_undo(window, seed):
    edits = Counter(play(window, "xor", seed, 70))
    assert len(edits) >= 5, "the gestures miss what they aim at"


@pytest.mark.parametrize("grabbed", [Neuron(2, 0), Spot(Role.WEIGHT, Edge(1, 2, 0, 0))])
def test_deleting_what_is_being_dragged_ends_the_drag(hand, grabbed):
    hand.click(WholeLayer(2))
    hand.click(grabbed, Qt.KeyboardModifier.ShiftModifier)
    let_go = hand.hold(grabbed, hand.at(grabbed) + QPoint(15, 30))
    hand.press("Del")
    let_go()
    assert hand.editor.network.sizes == (2, 2)
    check_canvas(hand.window)


def test_a_cancelled_box_keeps_the_notes_that_were_selected(hand):
    hand.drag_in("note", QPoint(200, 30))
    hand.type("Look")
    (note,) = hand.editor.selection
    let_go = hand.hold(QPoint(2, 2), QPoint(20, 20), modifiers=Qt.KeyboardModifier.ShiftModifier)
    hand.press("Esc")
    let_go()
    assert hand.editor.selection == (note,)


def test_a_size_button_zoomed_out_of_sight_while_pressed_does_nothing(hand):
    button = hand.at(Spot(Role.LARGER, WholeLayer(1)))
    let_go = hand.hold(button, button)
    hand.wheel(button, -10, Qt.KeyboardModifier.ControlModifier)
    let_go()
    assert hand.editor.network.sizes == (2, 2, 1)
