from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from nnstudio.document.examples import load_example
from nnstudio.document.storage import dumps
from nnstudio.network.parts import Annotation, Bias, Edge, Neuron, WholeConnection, WholeLayer
from nnstudio.ui.canvas.spots import FROZEN, Role, Spot
from nnstudio.ui.canvas.strands import EDGE_BUDGET
from tests.support.monkey import Monkey


def edges_of(network):
    return {
        Edge(*each.ends, int(i), int(j)): each.weights[i, j]
        for each in network.connections
        for i, j in np.argwhere(each.present)
    }


def parts_of(document):
    network = document.network
    parts = {*edges_of(network), *(Annotation(note.key) for note in document.layout.notes)}
    parts |= {WholeConnection(*each.ends) for each in network.connections}
    for at, layer in enumerate(network.layers):
        kinds = (Neuron,) if layer.bias is None else (Neuron, Bias)
        parts |= {WholeLayer(at), *(kind(at, i) for kind in kinds for i in range(layer.size))}
    return parts


def check_shapes(scene, document):
    sizes = document.network.sizes
    assert len(scene.frames) == len(sizes)
    assert tuple(len(box.centres) for box in scene.diagram.boxes) == sizes
    for at, size in enumerate(sizes):
        for index in range(size):
            assert scene.frames[at].contains(scene.neuron_rect(Neuron(at, index)).center())
    assert set(scene.notes) == {note.key for note in document.layout.notes}


def check_edges(scene, network):
    edges, drawn = edges_of(network), set()
    for strand, paths in zip(scene.strands, scene.strand_paths, strict=True):
        for at, path in enumerate(paths):
            edge = strand.edge(at)
            drawn.add(edge)
            assert strand.weights[at] == edges[edge]
            for neuron, point in ((edge.start, path[0]), (edge.end, path[-1])):
                assert scene.neuron_rect(neuron).adjusted(-2, -2, 2, 2).contains(*point)
    if len(edges) <= EDGE_BUDGET:
        in_view = set(scene.visible_layers)
        assert drawn >= {edge for edge in edges if {edge.source, edge.target} & in_view}


def check_captions(captions, document):
    network, edges = document.network, edges_of(document.network)
    for caption in captions:
        role, part, text = caption.spot.role, caption.spot.part, caption.text.removesuffix(FROZEN)
        if role in (Role.WEIGHT, Role.BIAS):
            if role == Role.WEIGHT:
                value = edges[part]
            else:
                layer = network.layers[part.layer]
                value = np.broadcast_to(layer.bias, layer.size)[part.index]
            shown = float(text.split()[-1].replace("−", "-").lstrip("≈"))
            assert shown == pytest.approx(value, rel=0.005, abs=0.51 * 10**-document.decimals)
        elif role == Role.SIZE:
            assert int(text.replace(",", "")) == network.sizes[part.layer]
        elif role == Role.ACTIVATION:
            assert f"{network.layers[part.layer].function.title} ▾".startswith(text.rstrip("…"))
        elif role == Role.NAME:
            layer = network.layers[part.layer]
            given = layer.labels[part.index] if isinstance(part, Neuron) else layer.name
            assert not given or given.startswith(text.rstrip("…"))


def check_canvas(window):
    editor, stage = window.editor, window.canvas.stage
    document, scene = editor.history.document, stage.scene
    assert window.canvas.pointer.gesture is None
    assert editor.document is document, "a preview outlived its gesture"
    assert {*editor.selection, editor.hover} - {None} <= parts_of(document)
    check_shapes(scene, document)
    check_edges(scene, document.network)
    check_captions((*scene.captions, *stage.emphasis.labels), document)
    assert not window.grab().isNull()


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
