from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from nnstudio import DataSource, load_example
from nnstudio.data.builtin import DATA_SETS
from nnstudio.document.learning import fitting, painting
from nnstudio.training.progress import Progress
from nnstudio.ui.data.importer import Importer
from nnstudio.ui.data.picker import choose_data
from nnstudio.ui.editor import Editor
from nnstudio.ui.theme import theme
from tests.support.cards import pick_card
from tests.support.gui import answering, click, control, type_into


@pytest.fixture
def choose(qtbot):
    """Run the dialog on a document, act in it, accept, and return the new document."""
    qtbot.addWidget(parent := QWidget())

    def run(document, act):
        editor = Editor(document)
        with answering(lambda picker: (act(picker), click(picker, "Use this data"))):
            assert choose_data(parent, editor, Importer(editor, parent))
        return editor.document

    return run


def tick(box):
    QTest.keyClick(box, Qt.Key.Key_Space)


def test_options_reach_the_document_and_the_preview(choose):
    def act(picker):
        pick_card(picker.cards, "moons")
        before = picker.preview.pixmap().toImage()
        type_into(control(picker, "Noise"), "0,4")
        assert picker.isVisible()
        assert picker.preview.pixmap().toImage() != before
        type_into(control(picker, "Test share, %"), "50")
        type_into(control(picker, "Rows"), "60", enter=False)

    document = choose(load_example("iris"), act)
    assert document.data == DataSource("moons", 0.5, noise=0.4, size=60)
    assert document.network.sizes[0] == 2


def test_a_bad_option_is_explained_and_not_taken(choose):
    def act(picker):
        type_into(control(picker, "Rows"), "1")
        assert "from 4 to 100,000" in picker.note.text()

    assert choose(fitting.network_for("moons"), act).data == DataSource("moons")


def test_a_feature_adds_its_neuron_and_keeps_the_weights(choose):
    before = fitting.network_for("circle")
    after = choose(before, lambda picker: tick(picker.options.features["xy"]))
    assert after.network.layers[0].labels == ("x₁", "x₂", "x₁·x₂")
    was, now = (each.network.connections[0].weights for each in (before, after))
    assert np.array_equal(now[:2], was)


def test_target_equals_input_fits_the_output_layer(choose):
    after = choose(load_example("iris"), lambda picker: tick(picker.options.reconstruct))
    assert after.network.layers[-1].labels == after.network.layers[0].labels


def test_looking_around_keeps_a_typed_network_and_the_painting(choose):
    before = painting.add_points(load_example("xor"), [(0.5, 0.5)], "true")

    def act(picker):
        for name in (*DATA_SETS, "xor"):
            pick_card(picker.cards, name)
            assert picker.cards.chosen == name
        picture = picker.preview.pixmap().toImage()
        assert picture.pixelColor(picture.rect().center()) == theme.colours.of_class(1)

    assert choose(before, act) is before


@pytest.mark.parametrize("keeps", [False, True])
def test_a_network_trained_on_other_data_starts_afresh_unless_told(choose, keeps):
    before = fitting.network_for("moons")
    before = replace(before, progress=Progress(before.network, np.array([[5, 0.1, 0.1]])))

    def act(picker):
        assert not picker.fresh.isChecked()
        pick_card(picker.cards, "circle")
        if keeps:
            tick(picker.fresh)

    was, now = (each.network.connections[0].weights for each in (before, choose(before, act)))
    assert np.array_equal(now, was) == keeps
