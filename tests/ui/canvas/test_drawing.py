import itertools

import pytest
from PySide6.QtCore import QPointF

from nnstudio.document.examples import EXAMPLES, load_example
from nnstudio.network.parts import Neuron
from nnstudio.numerals import format_number
from nnstudio.ui.canvas import neuron_painting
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
