import itertools

import pytest
from PySide6.QtCore import QRectF

from nnstudio.document.document import Document
from nnstudio.explain.formula import Role
from nnstudio.network.building import dense
from nnstudio.network.edits import set_value
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.parts import Annotation, Block, Edge, Neuron
from nnstudio.ui.editor import Editor, on_network
from nnstudio.ui.math.boxes import text_width
from nnstudio.ui.math.panel import MathPanel
from nnstudio.ui.stepper import Stepper

NETWORK = Network((Layer(2), Layer(2, "relu")), (Connection.of(0, 1, [[1, -2], [3, 4]]),))


@pytest.fixture
def editor(qapp):
    return Editor(Document(NETWORK, "Two sums", "Try <b>this</b>.", case=(5.0, 7.0)))


@pytest.fixture
def stepper(editor):
    stepper = Stepper(editor, editor)
    yield stepper
    stepper.leave()


@pytest.fixture
def panel(qtbot, editor, stepper):
    panel = MathPanel(editor, stepper)
    qtbot.addWidget(panel)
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
def test_nothing_is_clipped_or_overlaps(editor, stepper, panel, size, shape):
    editor.open(Document(dense(shape, "gelu", "softmax")))
    panel.resize(*size)
    for position in {0, 1, 2, stepper.count - 3, stepper.count}:
        stepper.seek(position)
        boxes = [box for box in panel.boxes if box.atom.text]
        assert any(box.bold and box.atom.value is not None for box in boxes)
        for box in boxes:
            assert QRectF(panel.rect()).contains(box.rect)
            assert text_width(box.atom.text, box.size, box.bold) <= box.rect.width() + 1
            assert box.atom.value is None or "…" not in box.atom.text
        for one, other in itertools.combinations(boxes, 2):
            assert not one.rect.adjusted(0.5, 0.5, -0.5, -0.5).intersects(other.rect)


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
