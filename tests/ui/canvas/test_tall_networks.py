import itertools
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from nnstudio.document.document import Document
from nnstudio.document.examples import load_example
from nnstudio.network.building import dense
from nnstudio.network.parts import Bias, Edge, Neuron, WholeLayer, value_of
from nnstudio.ui import operations
from nnstudio.ui.canvas.emphasis import Emphasis
from nnstudio.ui.canvas.spots import Role, Spot
from nnstudio.ui.canvas.strands import made_of
from tests.support.gui import answering

COLUMNS = ["flipper_length_mm", *(f"measure_{at}" for at in range(6))]
ISLANDS, BIRDS = ["Biscoe", "Dream", "Torgersen"], ["Adelie", "Chinstrap", "Gentoo"]


@pytest.fixture
def birds(hand, tmp_path):
    """A 10-8-3 classifier, made by importing a table."""
    rows = [
        [ISLANDS[at // 3 % 3], *(f"{at % 3 + at * k % 7 / 10}" for k in range(7)), BIRDS[at % 3]]
        for at in range(60)
    ]
    path = tmp_path / "birds.csv"
    path.write_text("\n".join(map(",".join, [["island", *COLUMNS, "species"], *rows])))
    hand.editor.open(Document())
    with answering("Use this table"):
        assert hand.window.importer.open(path)
    QApplication.processEvents()
    assert hand.editor.network.sizes == (10, 8, 3)
    return hand


def neuron_captions(hand):
    return [each for each in hand.scene.captions if isinstance(each.spot.part, Neuron | Bias)]


def step_through(hand):
    """After each press of the forward key, whether every output is known."""
    stepper, sizes = hand.window.stepper, hand.editor.network.sizes
    stepper.speed = 1000
    while stepper.step is None or stepper.position < stepper.count:
        hand.press(".")
        while stepper.travel < 1:
            yield False
            QApplication.processEvents()
        yield stepper.position == stepper.count
    assert stepper.known(len(sizes) - 1) == (sizes[-1], sizes[-1])


def test_the_predicted_class_is_marked_only_once_the_outputs_are_known(birds):
    def marked():
        return [each.text for each in neuron_captions(birds) if each.bold]

    answer = [BIRDS[birds.editor.document.current_trace.a[-1].argmax()]]
    assert marked() == answer
    for is_known in step_through(birds):
        assert marked() == (answer if is_known else [])
    birds.press(",")
    assert marked() == []


def test_a_picture_is_read_only_once_the_outputs_are_known(hand):
    hand.editor.open(load_example("digits"))
    for is_known in step_through(hand):
        assert any(each.text.startswith("Read as") for each in hand.scene.captions) == is_known


def test_an_imported_table_is_drawn_with_whole_names_and_nothing_between_its_rows(birds):
    scene, captions = birds.scene, neuron_captions(birds)
    assert {*COLUMNS, *BIRDS, "island: Torgersen"} <= {each.text for each in captions}
    assert sum(each.spot.role is Role.BIAS for each in captions) == 11
    for each in captions:
        neuron = scene.rect_of(each.spot.part)
        assert each.size >= 11
        assert scene.area.contains(each.rect)
        assert neuron.top() < each.rect.top() < each.rect.bottom() < neuron.bottom()
        assert not neuron.intersects(each.rect)


def test_a_long_name_takes_the_free_width_and_keeps_both_ends(birds):
    name = "first " + "and then some more " * 4 + "last"
    operations.rename(birds.editor, Neuron(0, 0), name)
    (shown,) = (each for each in neuron_captions(birds) if "…" in each.text)
    assert shown.text.startswith("first and")
    assert shown.text.endswith("more last")
    assert 0 <= shown.rect.left() < 30


def test_a_tab_makes_room_for_a_hidden_neurons_name(birds):
    operations.rename(birds.editor, Neuron(1, 0), "long bill")
    assert "long bill" in [each.text for each in neuron_captions(birds)]


def test_edges_end_on_a_tab_and_its_bias_is_edited_there(hand):
    hand.editor.open(Document(dense([12, 12, 12], seed=1)))
    (strand,) = made_of(hand.editor.network, [Edge(0, 1, 0, 11)])
    end = QPointF(*hand.scene.paths(strand)[0, -1])
    assert end.x() < hand.at(Spot(Role.NAME, Neuron(1, 11))).x()
    hand.click(end + QPointF(2, 0))
    assert hand.editor.selection == (Neuron(1, 11),)
    hand.double_click(Spot(Role.BIAS, Bias(1, 11)))
    hand.type("4")
    assert value_of(hand.editor.network, Bias(1, 11)) == 4


@pytest.mark.parametrize("sizes", [[3, 12, 2], [3, 10, 3, 3, 2]])
@pytest.mark.parametrize("by_button", [True, False])
def test_a_shrinking_layer_keeps_its_heading_clear_of_its_captions(hand, sizes, by_button):
    hand.editor.open(Document(dense(sizes, seed=1)))
    button = hand.at(Spot(Role.SMALLER, WholeLayer(1)))
    for size in range(sizes[1] - 1, 2, -1):
        hand.click(button if by_button else Neuron(1, size))
        if not by_button:
            hand.press("Del")
        assert hand.editor.network.sizes[1] == size
        rects = {each.spot: each.rect for each in hand.scene.captions}
        lines = (Role.NAME, WholeLayer(1)), (Role.ACTIVATION, WholeLayer(1))
        title, heading = (rects[Spot(*each)] for each in lines)
        assert heading.center().y() - title.center().y() >= 12
        assert rects[Spot(Role.NAME, Neuron(1, 0))].top() - heading.bottom() >= 2, size


def test_names_targets_and_errors_share_the_room_beside_the_outputs(birds):
    birds.editor.open(replace(birds.editor.document, target=(1.0, 0.0, 0.0)))
    QApplication.processEvents()
    birds.press("End")
    texts = [*birds.canvas.stage.emphasis.labels, *neuron_captions(birds)]
    beside = [each for each in texts if each.rect.left() > birds.scene.frames[-1].right()]
    assert sorted(each.text[0] for each in beside) == sorted("ACGyyyδδδ")
    assert all(birds.scene.area.contains(each.rect) for each in beside)
    assert not any(a.rect.intersects(b.rect) for a, b in itertools.combinations(beside, 2))


def test_every_weight_of_the_selected_output_is_labelled_in_a_narrow_gap(hand):
    hand.editor.open(Document(dense([14, 4, 1])))
    QApplication.processEvents()
    labelled = {each.spot.part for each in Emphasis(hand.scene, (Neuron(2, 0),)).labels}
    assert labelled == {Edge(1, 2, sender, 0) for sender in range(4)}
