import itertools
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF

from nnstudio.document.document import Document
from nnstudio.document.examples import EXAMPLES, load_example
from nnstudio.network.building import dense
from nnstudio.network.parts import Edge, Neuron
from nnstudio.numerals import format_number
from nnstudio.ui.canvas import neuron_painting
from nnstudio.ui.canvas.spots import Role
from tests.support.worked import FORWARD_CASES


@pytest.fixture
def written_in(hand, monkeypatch):
    """The texts that the canvas paints inside a neuron, left to right."""
    drawn, draw = [], neuron_painting.draw_centred

    def spy(painter, centre, text, *style):
        drawn.append((centre, text))
        draw(painter, centre, text, *style)

    monkeypatch.setattr(neuron_painting, "draw_centred", spy)

    def read(neuron):
        drawn.clear()
        hand.canvas.stage.steer(hand.scene.camera.panned(QPointF(0.01, 0)))  # outdates the cache
        hand.canvas.grab()
        return [text for centre, text in drawn if hand.scene.neuron_rect(neuron).contains(centre)]

    return read


@pytest.mark.parametrize(("example", "case"), FORWARD_CASES)
def test_typed_inputs_give_the_published_values(hand, written_in, example, case):
    hand.editor.open(load_example(example.removesuffix(".json")))
    hand.double_click(Neuron(0, 0))
    for value in case["input"]:
        hand.type(str(value), "Tab")
    hand.press("Esc")
    for layer, values in enumerate(case["activations"], start=1):
        for index, value in enumerate(values):
            shown = written_in(Neuron(layer, index))[-1]
            assert shown == format_number(value, hand.editor.document.decimals)


def test_a_neuron_shows_its_sum_and_then_its_activation(hand, written_in):
    hand.editor.open(load_example("by-hand-3-wide"))
    seen = []
    for position in range(3):
        hand.window.stepper.seek(position)
        seen.append(written_in(Neuron(1, 0)))
    assert seen == [["z", "a"], ["3", "a"], ["3", "3"]]


@pytest.mark.parametrize("example", EXAMPLES)
def test_no_two_texts_overlap_whatever_is_pointed_at(hand, example):
    hand.editor.open(load_example(example))
    sizes = hand.editor.network.sizes
    for neuron in [None, *(Neuron(at, size - 1) for at, size in enumerate(sizes))]:
        hand.editor.point_at(neuron)
        texts = [*hand.canvas.stage.emphasis.labels, *hand.scene.captions]
        for one, other in itertools.combinations(texts, 2):
            assert not one.rect.adjusted(1, 2, -1, -2).intersects(other.rect), (one, other)


def captions(hand, role):
    return [each for each in hand.scene.captions if each.spot.role is role]


def test_the_first_screen_fills_the_view_under_one_line_of_titles(hand):
    hand.editor.open(load_example("iris"))
    first, *_, last = hand.scene.frames
    assert last.right() - first.left() > 0.85 * hand.canvas.width()
    titles = [each for each in captions(hand, Role.NAME) if each.bold] + captions(hand, Role.SHAPE)
    assert len(titles) == 5
    assert len({round(each.rect.center().y()) for each in titles}) == 1


def test_a_bias_gets_smaller_before_it_loses_its_word(hand):
    hand.editor.open(Document(dense([3, 10, 3])))
    biases = captions(hand, Role.BIAS)
    assert [each.text for each in biases] == ["bias 0"] * 13
    assert min(each.size for each in biases) >= 10


def test_if_one_bias_has_no_room_for_its_word_all_are_signed_numbers(hand):
    network = dense([3, 10, 3])
    last = replace(network.layers[-1], bias=np.full(3, -123.45))
    hand.editor.open(Document(replace(network, layers=(*network.layers[:-1], last))))
    assert {each.text for each in captions(hand, Role.BIAS)} == {"+0", "−123.45"}


def test_only_a_connection_with_missing_edges_counts_its_weights(hand):
    hand.click(Edge(0, 1, 0, 0))
    hand.press("Del")
    assert [each.text for each in captions(hand, Role.SHAPE) if "weight" in each.text] == [
        "3 weights"
    ]


def test_moving_a_neuron_out_of_a_widened_diagram_moves_nothing_else(hand):
    hand.editor.open(load_example("iris"))
    before = hand.scene.frames
    hand.drag(Neuron(2, 0), hand.at(Neuron(2, 0)) + QPoint(25, -40))
    assert hand.editor.document.layout.offsets
    assert hand.scene.frames[:2] == before[:2]
