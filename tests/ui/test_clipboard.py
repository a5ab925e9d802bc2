import threading

import pytest
from PySide6.QtGui import QGuiApplication

from nnstudio.document.clipping import Clip
from nnstudio.document.document import Document
from nnstudio.document.examples import load_example
from nnstudio.document.file_format.storage import dumps
from nnstudio.network import edits
from nnstudio.network.building import dense
from nnstudio.network.parts import Bias, Edge, Neuron, WholeLayer, value_of
from nnstudio.ui.editor import on_network
from tests.support.gui import answering
from tests.support.hand import Hand
from tests.support.networks import contents


@pytest.fixture
def hand(window):
    window.editor.open(load_example("xor"))
    window.canvas.setFocus()
    return Hand(window)


def test_a_copied_layer_pastes_after_the_selected_one_as_one_step(hand):
    before = dumps(hand.editor.document)
    hand.click(WholeLayer(1))
    hand.press("Ctrl+C")
    hand.press("Ctrl+V")
    assert hand.scene.network.sizes == (2, 2, 2, 1)
    assert hand.editor.selection == (WholeLayer(2),)
    hand.press("Ctrl+Z")
    assert dumps(hand.editor.document) == before


def test_a_cut_network_makes_up_another_document(hand):
    before = contents(hand.editor.network)
    hand.press("Ctrl+A")
    hand.press("Ctrl+X")
    assert not hand.editor.network.layers
    hand.editor.open(Document())
    hand.press("Ctrl+V")
    assert contents(hand.editor.network) == before


def test_duplicate_leaves_the_clipboard_alone(hand):
    QGuiApplication.clipboard().setText("mine")
    hand.click(Neuron(1, 0))
    hand.press("Ctrl+D")
    assert hand.scene.network.sizes == (2, 3, 1)
    assert hand.editor.selection == (Neuron(1, 1),)
    assert QGuiApplication.clipboard().text() == "mine"


def test_a_weight_travels_as_its_exact_number(hand):
    edge, others = Edge(1, 2, 0, 0), [Edge(0, 1, 1, 1), Bias(1, 0)]
    hand.editor.apply("Set", on_network(lambda network: edits.set_value(network, edge, -1 / 3)))
    hand.click(edge)
    hand.press("Ctrl+C")
    assert QGuiApplication.clipboard().text() == "-0.3333333333333333"
    hand.editor.select(others)
    hand.press("Ctrl+V")
    assert [value_of(hand.editor.network, part) for part in others] == [-1 / 3] * 2


def test_the_text_of_a_file_pastes_at_the_end(hand):
    QGuiApplication.clipboard().setText(dumps(load_example("xor")).decode())
    hand.press("Ctrl+V")
    assert hand.editor.network.sizes == (2, 2, 1, 2, 2, 1)


@pytest.mark.parametrize("text", ["hello", "2", "{", '{"format": "nnstudio", "version": 9}'])
def test_other_text_is_refused_and_changes_nothing(hand, qtbot, text):
    QGuiApplication.clipboard().setText(text)
    with qtbot.waitSignal(hand.editor.refused, timeout=1000):
        hand.press("Ctrl+V")
    assert hand.editor.history.undo_label is None


def test_a_cut_that_is_cancelled_deletes_nothing(hand, monkeypatch):
    before, released = hand.editor.document, threading.Event()
    monkeypatch.setattr(Clip, "write", lambda _: released.wait(10) and b"{}")
    QGuiApplication.clipboard().setText("mine")
    hand.press("Ctrl+A")
    with answering("Cancel", progress=True):
        hand.press("Ctrl+X")
    released.set()
    assert hand.editor.document is before
    assert QGuiApplication.clipboard().text() == "mine"


def test_cutting_scattered_layers_joins_each_gap_and_keeps_the_rest(hand):
    network = dense([1, 2, 3, 4, 5, 6, 7, 8])
    hand.editor.open(Document(network))
    hand.editor.select([*map(WholeLayer, (0, 2, 3, 6)), Neuron(7, 0)])
    hand.press("Ctrl+X")
    left = hand.editor.network
    assert left.sizes == (2, 5, 6, 7)
    assert sorted(each.ends for each in left.connections) == [(0, 1), (1, 2), (2, 3)]
    assert (left.connection(1, 2).weights == network.connection(4, 5).weights).all()
