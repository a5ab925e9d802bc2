import itertools
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QGuiApplication

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Dated, Scaled
from nnstudio.data.values import GAP
from nnstudio.document.document import Document
from nnstudio.explain.exercise import Exercise
from nnstudio.explain.formula import Role
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.timeline import Grain, Phase, Step
from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.building import dense
from nnstudio.network.edits import set_activation, set_value
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.naming import Notation
from nnstudio.network.parts import Annotation, Block, Edge, Neuron, value_of
from nnstudio.network.reshaping import add_neuron, remove_layer
from nnstudio.ui.answering import submit
from nnstudio.ui.editor import Editor, on_network
from nnstudio.ui.math.boxes import atom_width
from nnstudio.ui.math.notation_picker import NotationPicker
from nnstudio.ui.math.panel import MathPanel
from nnstudio.ui.widgets.fields import TextField

NETWORK = Network((Layer(2), Layer(2, "relu")), (Connection.of(0, 1, [[1, -2], [3, 4]]),))


@pytest.fixture
def editor(qapp):
    return Editor(Document(NETWORK, "Two sums", "Try <b>this</b>.", case=(5.0, 7.0)))


@pytest.fixture
def panel(qtbot, editor, stepper):
    panel = MathPanel(editor, stepper)
    qtbot.addWidget(panel)
    panel.resize(800, 170)
    panel.show()
    return panel


def written(panel):
    return "".join(box.atom.text for box in panel.boxes)


def test_at_rest_it_shows_the_document_and_its_output(panel):
    assert panel.description.isVisible()
    assert panel.description.text() == "Try <b>this</b>."
    assert "Two sums" in written(panel)
    assert [box.atom.text for box in panel.boxes if box.framed] == ["26", "18"]


def test_a_step_is_written_out_with_its_row_lit_and_follows_an_edit(editor, stepper, panel):
    stepper.seek(3)
    assert not panel.description.isVisible()
    assert "= (−2)·5 + 4·7" in written(panel)
    assert [box.atom.text for box in panel.boxes if box.lit] == ["−2", "4", "5", "7", "18"]
    before = panel.grab().toImage()
    editor.apply("Set", on_network(lambda network: set_value(network, Edge(0, 1, 0, 1), 6)))
    assert "= 58" in written(panel)
    assert panel.grab().toImage() != before


def test_a_result_waits_for_its_animation(qtbot, stepper, panel):
    stepper.first()
    stepper.forward()
    assert "26" not in written(panel)
    qtbot.waitUntil(lambda: "= 26" in written(panel))


@pytest.mark.parametrize("part", [Neuron(1, 0), Edge(0, 1, 1, 0)])
def test_the_selection_is_explained(editor, panel, part):
    editor.select([part])
    assert "z = 1·5 + 3·7 = 26a = max(0, 26) = 26" in written(panel)


def test_an_empty_network_gets_a_hint(editor, panel):
    editor.open(Document())
    assert "Add a layer" in written(panel)


@pytest.mark.parametrize("size", [(640, 150), (800, 170), (1400, 300)])
@pytest.mark.parametrize("shape", [(4, 8, 3), (784, 128, 10)])
@pytest.mark.parametrize("notation", Notation)
def test_nothing_is_clipped_or_overlaps(editor, stepper, panel, size, shape, notation):
    editor.open(Document(dense(shape, "gelu", "softmax"), notation=notation))
    panel.resize(*size)
    for position in {0, 1, 2, stepper.count - 3, stepper.count}:
        stepper.seek(position)
        boxes = [box for box in panel.boxes if box.atom.text]
        assert any(box.bold and box.atom.value is not None for box in boxes)
        assert any(box.framed for box in boxes)
        for box in boxes:
            assert QRectF(panel.rect()).contains(box.rect)
            assert atom_width(box.atom, box.size, box.bold) <= box.rect.width() + 1
            assert box.atom.value is None or "…" not in box.atom.text
        for one, other in itertools.combinations(boxes, 2):
            assert not one.rect.adjusted(0.5, 0.5, -0.5, -0.5).intersects(other.rect)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("notation", Notation)
def test_no_derivative_is_cut_short_in_a_small_window(editor, stepper, panel, activation, notation):
    network = dense([3, 4, 2], activation, activation)
    editor.open(Document(network, case=(0.5, -2, 1.25), target=(1, 0), notation=notation))
    panel.resize(814, 172)
    for layer in (1, 2):
        stepper.seek(stepper.timeline.position_of(Step(Phase.DELTA, layer, 0)))
        assert "…" not in written(panel)
        delta = Quantity(Kind.DELTA, Neuron(layer, 0))
        assert any(box.bold and box.atom.quantity == delta for box in panel.boxes)


def test_the_invitation_is_not_covered_where_there_is_no_description(editor, panel):
    editor.open(Document(NETWORK))
    (hint,) = [box for box in panel.boxes if box.atom.text.startswith("Press Play")]
    assert panel.childAt(hint.rect.center().toPoint()) is None


def test_a_small_matrix_gets_tight_cells_rather_than_gaps(editor, panel):
    editor.open(Document(dense([5, 3], "relu", "softmax")))
    panel.resize(790, 170)
    editor.select([Neuron(1, 0)])
    assert sum(box.framed and box.atom.role is Role.WEIGHT for box in panel.boxes) == 15


@pytest.mark.parametrize("part", [Block(0, 1, range(2), range(1)), Annotation(1)])
def test_a_block_or_a_note_leaves_the_overview(editor, panel, part):
    editor.select([part])
    assert "Two sums" in written(panel)


def centre_of(panel, part, *, framed=True):
    box = next(box for box in panel.boxes if box.atom.part == part and box.framed == framed)
    return box.rect.center().toPoint()


def double_click(qtbot, panel, point):
    qtbot.mouseClick(panel, Qt.MouseButton.LeftButton, pos=point)
    qtbot.mouseDClick(panel, Qt.MouseButton.LeftButton, pos=point)


def type_in(qtbot, panel, text, key=Qt.Key.Key_Return):
    (entry,) = [each for each in panel.findChildren(TextField) if each.isVisible()]
    qtbot.keyClicks(entry, text)
    qtbot.keyClick(entry, key)


def copied(panel, form):
    next(each for each in panel.copy_commands() if each.name == f"copy_step_{form}").run()
    return QGuiApplication.clipboard().text()


def test_pointing_at_a_term_lights_its_cell_without_a_new_layout(qtbot, editor, stepper, panel):
    stepper.seek(1)
    edge, boxes = Edge(0, 1, 1, 0), panel.boxes
    cell = next(box.rect.toRect() for box in boxes if box.framed and box.atom.part == edge)
    before = panel.grab(cell).toImage()
    qtbot.mouseMove(panel, QPoint(1, 1))
    qtbot.mouseMove(panel, centre_of(panel, edge, framed=False))
    qtbot.waitUntil(lambda: editor.hover == edge)
    assert panel.grab(cell).toImage() != before
    assert panel.boxes is boxes


@pytest.mark.parametrize("notation", Notation)
def test_an_abridged_matrix_brings_a_hovered_edge_into_view(editor, panel, notation):
    editor.open(Document(dense([784, 128]), notation=notation))
    editor.select([Neuron(1, 5)])
    edge = Edge(0, 1, 300, 77)
    assert edge not in [box.atom.part for box in panel.boxes]
    editor.point_at(edge)
    assert edge in [box.atom.part for box in panel.boxes]


@pytest.mark.parametrize("framed", [True, False])
def test_a_weight_and_an_input_are_typed_in_place(qtbot, editor, stepper, panel, framed):
    stepper.seek(1)
    edge = Edge(0, 1, 1, 0)
    double_click(qtbot, panel, centre_of(panel, edge, framed=framed))
    assert editor.selection == (edge,)
    type_in(qtbot, panel, "1/2")
    double_click(qtbot, panel, centre_of(panel, Neuron(0, 0), framed=framed))
    type_in(qtbot, panel, "2")
    assert "= 1·2 + 0.5·7" in written(panel)
    double_click(qtbot, panel, centre_of(panel, edge, framed=framed))
    type_in(qtbot, panel, "9", Qt.Key.Key_Escape)
    assert value_of(editor.network, edge) == 0.5


@pytest.mark.parametrize(
    ("feature", "cell", "typed", "expected"),
    [(Dated("day"), "2020-01-02", "2021-03-04", "2021-03-04"), (Scaled("mass"), GAP, "1/2", 0.5)],
)
def test_a_date_and_a_gap_are_typed_in_place(
    qtbot, editor, stepper, panel, feature, cell, typed, expected
):
    encoding = Encoding((feature,), (Scaled("y"),))
    editor.open(Document(dense([1, 1]), encoding=encoding, case=(cell,)))
    stepper.first()
    double_click(qtbot, panel, centre_of(panel, Neuron(0, 0)))
    type_in(qtbot, panel, typed)
    assert editor.document.case == (expected,)


def test_a_neuron_is_explained_in_mid_pass_until_the_next_step(qtbot, stepper, panel):
    stepper.seek(1)
    qtbot.mouseClick(panel, Qt.MouseButton.LeftButton, pos=centre_of(panel, Neuron(1, 1)))
    assert "z = (−2)·5 + 4·7 = 18" in written(panel)
    stepper.seek(2)
    assert "max(0, 26)" in written(panel)
    assert panel.sheet.curve.points == ((26, 26),)


def test_a_step_is_copied_as_text_and_latex(stepper, panel):
    stepper.seek(3)
    assert "z = (−2)·5 + 4·7 = 18" in copied(panel, "text")
    assert r"z = (-2)\cdot 5 + 4\cdot 7 = 18" in copied(panel, "latex")


def test_the_picker_turns_the_matrix(qtbot, editor, stepper, panel):
    picker = NotationPicker(editor)
    qtbot.addWidget(picker)
    stepper.seek(1)
    _, row_vector, *_, nodes = picker.menu().actions()
    row_vector.trigger()
    nodes.trigger()
    cells = [box.atom.text for box in panel.boxes if box.framed]
    assert cells[:6] == ["5", "7", "1", "−2", "3", "4"]
    assert picker.text() == "Notation: row vector ▾"
    assert editor.document.bias_nodes


def test_linear_layers_get_a_hint_and_their_one_matrix(editor, panel):
    layers = (Layer(2), Layer(2), Layer(1))
    editor.open(Document(Network(layers, (*NETWORK.connections, Connection.of(1, 2, [[1], [2]])))))
    assert "one 1×2 matrix" in panel.description.text()
    assert [box.atom.text for box in panel.boxes if box.framed] == ["−3", "11"]
    editor.apply("Set", on_network(lambda network: set_activation(network, 1, "relu")))
    assert not panel.description.text()


def test_a_selected_edge_shows_its_gradient_in_the_backward_pass(editor, stepper, panel):
    editor.open(Document(NETWORK, case=(5.0, 7.0), target=(0.0, 0.0)))
    stepper.seek(stepper.timeline.position_of(Step(Phase.GRADIENT, 1, 0)))
    editor.select([Edge(0, 1, 1, 1)])
    assert "Gradient of the edge x₂ → a₂" in written(panel)


@pytest.mark.parametrize("activation", ["relu", "softmax"])
@pytest.mark.parametrize("grain", Grain)
def test_nothing_gives_a_hidden_number_away(editor, stepper, panel, activation, grain):
    exercise = Exercise(hide=(Kind.SUM, Kind.ACTIVATION))
    network = set_activation(NETWORK, 1, activation)
    editor.open(Document(network, case=(5.0, 7.0), exercise=exercise))
    stepper.grain = grain
    for position in range(stepper.count + 1):
        stepper.seek(position)
        assert {box.atom.value for box in panel.boxes} <= {None, 5, 7, 1, -2, 3, 4}
        assert not (panel.sheet.curve and panel.sheet.curve.points)
        for text in (written(panel), copied(panel, "text"), copied(panel, "latex")):
            assert "26" not in text
            assert "18" not in text


def test_a_click_on_a_blank_takes_an_answer(qtbot, editor, stepper, panel):
    editor.open(replace(editor.document, exercise=Exercise(hide=(Kind.SUM,))))
    stepper.seek(1)
    qtbot.mouseClick(panel, Qt.MouseButton.LeftButton, pos=centre_of(panel, Neuron(1, 0)))
    type_in(qtbot, panel, "26")
    assert not editor.document.veil.hides(Quantity(Kind.SUM, Neuron(1, 0)))
    assert "= 26" in written(panel)


def test_a_step_takes_the_outline_from_the_selection(panel, editor, stepper):
    stepper.last()
    unselected = panel.grab().toImage()
    stepper.leave()
    editor.select([Neuron(1, 0)])
    stepper.last()
    assert panel.grab().toImage() == unselected


def test_an_exercise_is_explained_backward_once_it_has_come_so_far(editor, panel):
    exercise = Exercise((Kind.SUM, Kind.DELTA, Kind.GRADIENT))
    editor.open(replace(editor.document, target=(20.0, 20.0), exercise=exercise))
    editor.select([Neuron(1, 0)])
    assert "Layer A, neuron 1" in written(panel)
    submit(editor, Quantity(Kind.DELTA, Neuron(1, 0)), 99)
    assert "Error δ" in written(panel)
    submit(editor, Quantity(Kind.SUM, Neuron(1, 0)), 26)
    assert "Layer A, neuron 1" in written(panel)
    submit(editor, Quantity(Kind.SUM, Neuron(1, 1)), 18)
    assert "(26 − 20) / 2 = ?" in written(panel)
    editor.select([Edge(0, 1, 0, 0)])
    assert "Gradient of the edge" in written(panel)


def test_a_crowded_step_moves_its_outlook_up_rather_than_shrink(editor, stepper, panel):
    editor.open(Document(dense([2, 3, 2]), target=(1.0, 0.0)))
    panel.resize(1000, 150)
    stepper.seek(stepper.timeline.position_of(Step(Phase.GRADIENT, 2, 0)))
    sizes = [box.size for box in panel.boxes if box.atom.role is Role.RESULT]
    assert len(sizes) == 4
    assert min(sizes) == 15
    assert "Next: the gradients into b₂" in written(panel)


def test_a_worded_sign_keeps_clear_of_the_cells(editor, panel):
    editor.open(Document(dense([4, 5, 3], output="softmax")))
    editor.select([Neuron(2, 1)])
    (sign,) = [box for box in panel.boxes if box.atom.text == "Softmax →"]
    assert sign.rect.width() - atom_width(sign.atom, sign.size) > 11


def test_an_edit_that_ends_the_stepping_renumbers_the_selection_once(editor, stepper, panel):
    editor.select([Neuron(0, 1)])
    stepper.seek(1)
    editor.apply("Edit", on_network(lambda network: add_neuron(remove_layer(network, 1), 0, 0)))
    assert stepper.step is None
    assert editor.selection == (Neuron(0, 2),)
    editor.undo()
    shown = written(panel)
    editor.select([])
    editor.select([Neuron(0, 1)])
    assert written(panel) == shown
