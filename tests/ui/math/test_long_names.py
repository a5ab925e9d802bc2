from dataclasses import replace

import pytest
from PySide6.QtCore import QRectF

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import Dated, Scaled
from nnstudio.document.document import Document
from nnstudio.explain.formula import Role, atoms
from nnstudio.explain.steps import Room
from nnstudio.explain.timeline import Grain
from nnstudio.network.building import dense
from nnstudio.network.edits import rename_layer, rename_neuron
from nnstudio.network.naming import Notation
from nnstudio.network.parts import Neuron
from nnstudio.numerals import format_number
from nnstudio.ui.editor import Editor
from nnstudio.ui.math.boxes import atom_width
from nnstudio.ui.math.content import content_of, working_of
from nnstudio.ui.math.panel import MathPanel

DATE, CEMENT = "Date of casting (site log)", "Cement content in kilograms per cubic metre"
STRENGTH = "Compressive strength after 28 days (MPa)"
SIZES = [(360, 130), (520, 150), (814, 172)]


def concrete():
    inputs = Dated(DATE, "week"), Dated(DATE, "week", cosine=True), Scaled(CEMENT, 350.5, 61.25)
    encoding = Encoding(inputs, (Scaled(STRENGTH, 52.375, 7.49),))
    network = rename_layer(dense([3, 2, 1], "tanh", "linear"), 1, "What the mixture is like inside")
    for layer, names in ((0, encoding.input_labels), (2, [STRENGTH])):
        for index, name in enumerate(names):
            network = rename_neuron(network, layer, index, name)
    return Document(network, encoding=encoding, case=("2023-03-02", 468.6), target=(65.85,))


def prediction(document):
    return format_number(document.current_trace.a[-1].item() * 7.49 + 52.375, 2)


@pytest.fixture
def editor(qapp):
    return Editor(concrete())


@pytest.fixture
def panel(qtbot, editor, stepper):
    panel = MathPanel(editor, stepper)
    qtbot.addWidget(panel)
    panel.resize(*SIZES[-1])
    panel.show()
    return panel


def assert_results_show(panel, editor, stepper, subject=None):
    document = editor.document
    told = content_of(document, working_of(document), stepper, subject, None).explain(Room(1, 1))
    formulas = (*told.equations, *told.answers[:1])
    results = [atom for each in formulas for atom in atoms(each) if atom.role is Role.RESULT]
    assert results
    shown = [box.atom.text for box in panel.boxes if box.bold]
    assert all(atom.text in shown for atom in results if atom.value is not None), told.title
    for box in panel.boxes:
        assert QRectF(panel.rect()).contains(box.rect.topRight()), told.title
        assert atom_width(box.atom, box.size, box.bold) <= box.rect.width() + 1
        assert box.atom.value is None or "…" not in box.atom.text


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("notation", Notation)
@pytest.mark.parametrize("grain", Grain)
def test_every_step_shows_its_results_whole(editor, stepper, panel, size, notation, grain):
    editor.open(replace(editor.document, notation=notation))
    stepper.grain = grain
    panel.resize(*size)
    assert stepper.timeline[stepper.count].is_backward
    for position in range(stepper.count + 1):
        stepper.seek(position)
        assert_results_show(panel, editor, stepper)


@pytest.mark.parametrize("size", SIZES)
def test_the_prediction_is_in_the_datas_units_at_rest_and_for_its_neuron(
    editor, stepper, panel, size
):
    panel.resize(*size)
    assert prediction(editor.document) in [box.atom.text for box in panel.boxes]
    editor.select([Neuron(2, 0)])
    assert_results_show(panel, editor, stepper, Neuron(2, 0))
    lowest = max(panel.boxes, key=lambda box: (box.bold, box.rect.top(), box.rect.left()))
    assert lowest.atom.text == prediction(editor.document)


def test_a_dates_inputs_can_be_told_apart_and_a_whole_week_has_no_sine(stepper, panel):
    stepper.seek(0)
    endings = [box.atom.text[-8:] for box in panel.boxes if box.atom.text.startswith("Date")]
    assert endings == ["week sin", "week cos"] * 2  # in the equations, and in the table
    assert [box.atom.text for box in panel.boxes if box.lit][:2] == ["0", "1"]
