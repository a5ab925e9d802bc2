from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QLineEdit

from nnstudio.data.encoding import Encoding
from nnstudio.data.features import OneHot, Scaled
from nnstudio.document.document import Document
from nnstudio.network.building import dense
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.naming import Notation
from nnstudio.network.parts import Edge, Neuron, WholeConnection, WholeLayer, value_of
from nnstudio.ui import operations
from nnstudio.ui.editor import Editor
from nnstudio.ui.inspector.panel import Inspector
from tests.support.gui import click, control, texts, type_into


@pytest.fixture
def editor():
    layers = (Layer(2), Layer(1, "relu", np.array([-20.0])))
    network = Network(layers, (Connection.of(0, 1, [[2], [3]]),))
    return Editor(Document(network, case=(1.0, 4.0)))


@pytest.fixture
def inspector(qtbot, editor):
    panel = Inspector(editor)
    qtbot.addWidget(panel)
    panel.resize(300, 240)
    with qtbot.waitActive(panel):
        panel.show()
        panel.activateWindow()
    return panel


def choose(field, text):
    field.setCurrentText(text)
    field.activated.emit(field.currentIndex())


def test_inputs_are_typed_in_the_units_of_the_data(editor, inspector):
    inputs = (Scaled("height", 170, 10), OneHot("hand", "left"), OneHot("hand", "right"))
    encoding = Encoding(inputs, (Scaled("y"),), {"hand": ("left", "right")})
    editor.open(Document(dense([3, 1]), encoding=encoding))
    type_into(control(inspector, "height"), "190")
    choose(control(inspector, "hand"), "right")
    assert editor.document.current_trace.a[0].tolist() == [[2, 0, 1]]
    editor.select([Neuron(0, 0)])
    assert "Scaled: (value − 170) / 10" in texts(inspector)


def test_a_neuron_follows_edits_without_being_rebuilt(editor, inspector):
    editor.select([Neuron(1, 0)])
    assert control(inspector, "Weighted sum z").text() == "−6"
    assert control(inspector, "Activation a").text() == "0"
    weight = control(inspector, "x₂")
    type_into(weight, "5")
    assert control(inspector, "x₂") is weight
    assert control(inspector, "Activation a").text() == "2"
    editor.undo()
    assert weight.text() == "3"


def test_typing_a_weight_brings_back_a_deleted_edge(editor, inspector):
    edge = Edge(0, 1, 0, 0)
    editor.select([edge])
    assert control(inspector, "Weight").text() == "2"
    click(inspector, "Delete edge")
    assert value_of(editor.network, edge) is None
    editor.select([Neuron(1, 0)])
    type_into(control(inspector, "x₁"), "1/4")
    assert value_of(editor.network, edge) == 0.25


def test_a_layer_takes_every_setting(editor, inspector):
    editor.select([WholeLayer(1)])
    assert "Alpha α" not in texts(inspector)
    choose(control(inspector, "Activation"), "ELU")
    type_into(control(inspector, "Alpha α"), "0.5")
    type_into(control(inspector, "Neurons"), "3")
    type_into(control(inspector, "Name"), "<b>Out")
    choose(control(inspector, "Bias"), "One, shared")
    layer = editor.network.layers[1]
    settings = (layer.activation, layer.alpha, layer.size, layer.name, layer.bias_kind)
    assert settings == ("elu", 0.5, 3, "<b>Out", "shared")


def test_a_refused_size_springs_back(editor, inspector):
    editor.select([WholeLayer(1)])
    type_into(control(inspector, "Neurons"), "5000")
    assert control(inspector, "Neurons").text() == "1"
    assert editor.history.undo_label is None


def test_connections_and_groups_are_counted(editor, inspector):
    editor.select([WholeConnection(0, 1)])
    assert "2 × 1" in texts(inspector)
    editor.select([Neuron(0, 0), Neuron(0, 1), Edge(0, 1, 0, 0)])
    assert "2 neurons, 1 edge" in texts(inspector)


def test_thousands_of_weights_come_a_page_at_a_time(editor, inspector):
    editor.open(Document(dense([4096, 1])))
    editor.select([Neuron(1, 0)])
    assert len(inspector.widget().findChildren(QLineEdit)) < 25
    type_into(control(inspector, "First row shown"), "4096")
    assert control(inspector, "First row shown").hasFocus()
    type_into(control(inspector, "x₄₀₉₆"), "7")
    assert value_of(editor.network, Edge(0, 1, 4095, 0)) == 7
    click(inspector, "Next page")
    assert "x₁" in texts(inspector)


def test_half_typed_text_goes_with_its_neuron(editor, inspector):
    editor.select([Neuron(0, 0)])
    type_into(control(inspector, "Value"), "99", enter=False)
    operations.delete_selection(editor)
    assert control(inspector, "x₁").text() == "4"
    assert editor.document.current_case == (4.0,)


def test_a_neurons_default_name_follows_the_notation(editor, inspector):
    editor.select([Neuron(1, 0)])
    before = control(inspector, "Name").placeholderText()
    editor.apply("Notation", lambda old: replace(old, notation=Notation.INDEXED))
    assert control(inspector, "Name").placeholderText() == editor.document.names.symbol(1, 0)
    assert editor.document.names.symbol(1, 0) != before
